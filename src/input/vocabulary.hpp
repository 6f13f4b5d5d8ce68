#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tocsin/core/names.hpp"
#include "tocsin/input/header.hpp"

// What column_names.txt and cell_words.txt say. The build puts both into the program.
namespace tocsin::input {

struct VocabularyEntry {
    std::string meaning;
    Names keys;

    [[nodiscard]] bool has(std::string_view key) const;
};

[[nodiscard]] const std::vector<VocabularyEntry>& known_columns();

/// Whether an entry whose meaning starts with `role` has this name. An empty role stands for any.
[[nodiscard]] bool is_column_name(std::string_view role, std::string_view text);

/// The column with the best name for `role`, by names alone.
[[nodiscard]] std::optional<std::size_t> column_for(std::string_view role, const Header& header);

/// "major" for the kind "severity" and the text "MAJ"; empty for a word that is not known.
[[nodiscard]] std::string_view meaning_of(std::string_view kind, std::string_view text);

/// Empty, a dash, "NULL" and the like.
[[nodiscard]] bool is_placeholder(std::string_view text);
[[nodiscard]] bool is_footer_word(std::string_view text);

}  // namespace tocsin::input
