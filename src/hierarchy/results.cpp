#include "tocsin/hierarchy/results.hpp"

#include <absl/strings/str_cat.h>

#include "tocsin/output/json.hpp"

namespace tocsin::hierarchy {

SymbolWriter::SymbolWriter(std::span<const std::string> item_names, std::size_t token_count) {
    add_items(item_names);
    for (std::size_t token = 0; token < token_count; ++token) {
        spellings_.push_back(absl::StrCat(token, ", "));
    }
}

void SymbolWriter::add_items(std::span<const std::string> names) {
    for (const std::string& name : names) spellings_.push_back(output::json_string(name) + ", ");
}

void SymbolWriter::append_array(std::string& text, ItemSpan symbols) const {
    text += '[';
    for (const Symbol symbol : symbols) {
        text.append(spellings_[symbol].data(), spellings_[symbol].size());
    }
    if (!symbols.empty()) text.resize(text.size() - 2);
    text += ']';
}

std::string SymbolWriter::lines(const SharedSets& sets) const {
    std::string distinct;
    std::vector<std::size_t> starts{0};
    starts.reserve(sets.distinct.size() + 1);
    for (std::size_t row = 0; row < sets.distinct.size(); ++row) {
        append_array(distinct, sets.distinct[row]);
        distinct += '\n';
        starts.push_back(distinct.size());
    }
    std::size_t size = 0;
    for (const RowId row : sets.ids) size += starts[row + 1] - starts[row];
    std::string text;
    text.reserve(size);
    for (const RowId row : sets.ids) {
        text.append(&distinct[starts[row]], starts[row + 1] - starts[row]);
    }
    return text;
}

std::string merge_lines(const Tokens& tokens, const SymbolWriter& writer, std::size_t first,
                        std::size_t end) {
    std::string text;
    for (std::size_t token = first; token < end; ++token) {
        const auto& [pair, count] = tokens.merges()[token];
        absl::StrAppend(&text, R"({"token": )", token, R"(, "pair": )");
        writer.append_array(text, std::array{pair.older, pair.newer});
        absl::StrAppend(&text, R"(, "count": )", count, "}\n");
    }
    return text;
}

std::string token_lines(const Tokens& tokens, const SymbolWriter& writer, std::size_t first,
                        std::size_t end) {
    std::string text;
    for (std::size_t token = first; token < end; ++token) {
        const ItemSpan members = tokens.members(tokens.item_count() + token);
        if (members.empty()) continue;
        absl::StrAppend(&text, R"({"token": )", token, R"(, "members": )");
        writer.append_array(text, members);
        text += "}\n";
    }
    return text;
}

}  // namespace tocsin::hierarchy
