#include "vocabulary.hpp"

#include <algorithm>

#include "cell_text.hpp"
#include "vocabulary_text.hpp"

namespace tocsin::input {
namespace {

std::vector<VocabularyEntry> parse_vocabulary(std::string_view text) {
    std::vector<VocabularyEntry> entries;
    for (const std::string& line : split_at('\n', text)) {
        if (line.starts_with('#')) continue;
        const std::size_t colon = line.find(':');
        if (colon != std::string::npos) entries.push_back({line.substr(0, colon), {}});
        for (const std::string& word : split_at(',', line.substr(colon + 1))) {
            if (!word.empty()) entries.back().keys.push_back(key_of(word));
        }
    }
    return entries;
}

const std::vector<VocabularyEntry>& known_words() {
    static const auto entries = parse_vocabulary(cell_words_text);
    return entries;
}

const VocabularyEntry* entry_with(const std::vector<VocabularyEntry>& entries,
                                  std::string_view kind, std::string_view text) {
    const std::string key = key_of(text);
    const auto found = std::ranges::find_if(entries, [&](const VocabularyEntry& entry) {
        return entry.meaning.starts_with(kind) && entry.has(key);
    });
    return found != entries.end() ? &*found : nullptr;
}

}  // namespace

bool VocabularyEntry::has(std::string_view key) const {
    return std::ranges::find(keys, key) != keys.end();
}

const std::vector<VocabularyEntry>& known_columns() {
    static const auto entries = parse_vocabulary(column_names_text);
    return entries;
}

bool is_column_name(std::string_view role, std::string_view text) {
    return entry_with(known_columns(), role, text) != nullptr;
}

std::optional<std::size_t> column_for(std::string_view role, const Header& header) {
    for (const VocabularyEntry& entry : known_columns()) {
        if (!entry.meaning.starts_with(role)) continue;
        const auto found = std::ranges::find_if(
            header.columns, [&](const std::string& name) { return entry.has(key_of(name)); });
        if (found != header.columns.end()) return found - header.columns.begin();
    }
    return std::nullopt;
}

std::string_view meaning_of(std::string_view kind, std::string_view text) {
    const VocabularyEntry* entry = entry_with(known_words(), kind, text);
    return entry != nullptr ? std::string_view(entry->meaning).substr(kind.size() + 1) : "";
}

bool is_placeholder(std::string_view text) {
    return text.find_first_not_of("-?. ") == std::string_view::npos || text == "\\N" ||
           text == "\u2013" || text == "\u2014" ||
           entry_with(known_words(), "blank", text) != nullptr;
}

bool is_footer_word(std::string_view text) {
    return entry_with(known_words(), "footer", text) != nullptr;
}

}  // namespace tocsin::input
