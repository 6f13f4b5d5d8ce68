#pragma once

#include <span>
#include <string>

#include "tocsin/hierarchy/search.hpp"
#include "tocsin/hierarchy/tokens.hpp"

namespace tocsin::hierarchy {

/// Writes symbols as JSON: an item as its name, and a token as its number.
class SymbolWriter {
public:
    SymbolWriter(std::span<const std::string> item_names, std::size_t token_count);

    /// Gives them the next symbols.
    void add_items(std::span<const std::string> names);

    /// Appends ["name", 3, ...].
    void append_array(std::string& text, ItemSpan symbols) const;

    /// One array a line.
    [[nodiscard]] std::string lines(const SharedSets& sets) const;

private:
    /// Each symbol followed by a comma and a space.
    Ragged<char> spellings_;
};

/// Of merges.jsonl and tokens.jsonl, the lines for the tokens from number `first` up to `end`.
[[nodiscard]] std::string merge_lines(const Tokens& tokens, const SymbolWriter& writer,
                                      std::size_t first, std::size_t end);
[[nodiscard]] std::string token_lines(const Tokens& tokens, const SymbolWriter& writer,
                                      std::size_t first, std::size_t end);

}  // namespace tocsin::hierarchy
