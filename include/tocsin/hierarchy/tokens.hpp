#pragma once

#include <cstdint>
#include <vector>

#include "tocsin/hierarchy/merges.hpp"

namespace tocsin::hierarchy {

/// The hierarchy that a list of merges leaves. A token that is used only once, inside another, is
/// inlined: its members take its place. Tokens may nest thousands deep, so nothing here recurses.
class Tokens {
public:
    Tokens(Item item_count, Merges merges);

    [[nodiscard]] Item item_count() const { return item_count_; }
    [[nodiscard]] Symbol symbol_count() const { return static_cast<Symbol>(members_.size()); }
    [[nodiscard]] const Merges& merges() const { return merges_; }
    [[nodiscard]] bool is_item(Symbol symbol) const { return symbol < item_count_; }
    /// The number that users see.
    [[nodiscard]] std::uint32_t number(Symbol token) const { return token - item_count_; }

    /// The tokens that are not inlined, in rising order.
    [[nodiscard]] const std::vector<Symbol>& kept() const { return kept_; }
    /// In rising order, so items come first. Empty for an item or an inlined token.
    [[nodiscard]] ItemSpan members(Symbol symbol) const { return members_[symbol]; }
    [[nodiscard]] std::size_t member_count() const { return members_.values.size(); }

    /// How many items the symbol stands for.
    [[nodiscard]] std::int64_t size(Symbol symbol) const { return sizes_[symbol]; }
    /// The sets that hold the token, at any depth.
    [[nodiscard]] Count count(Symbol token) const { return merges_[number(token)].count; }
    /// The sets that hold the token outside any other.
    [[nodiscard]] Count uses(Symbol token) const { return uses_[number(token)]; }

    /// Replaces the inlined tokens among `symbols` by their members, and sorts the result.
    void inline_tokens(std::vector<Symbol>& symbols) const;

    /// At most `most` of the tokens that shorten the sets most, best first.
    [[nodiscard]] std::vector<Symbol> top(std::size_t most) const;

private:
    Item item_count_;
    Merges merges_;
    std::vector<Count> uses_;
    std::vector<std::int64_t> sizes_;
    std::vector<bool> is_inlined_;
    std::vector<Symbol> kept_;
    Ragged<Symbol> members_;
};

}  // namespace tocsin::hierarchy
