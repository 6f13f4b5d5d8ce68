#include "tocsin/apply/encoded_text.hpp"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "tocsin/hierarchy/results.hpp"
#include "tocsin/input/times.hpp"
#include "tocsin/output/json.hpp"

namespace tocsin::apply {
namespace {

hierarchy::SymbolWriter symbol_writer(const Encoder& encoder, const Names& names) {
    const std::span<const std::string> all(names);
    hierarchy::SymbolWriter writer(all.first(encoder.item_count()),
                                   encoder.first_unknown() - encoder.item_count());
    writer.add_items(all.subspan(encoder.item_count()));
    return writer;
}

}  // namespace

std::string as_json_lines(const Encoder& encoder, const Names& names, const Ragged<Symbol>& sets) {
    const hierarchy::SymbolWriter writer = symbol_writer(encoder, names);
    std::string text;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        writer.append_array(text, sets[set]);
        text += '\n';
    }
    return text;
}

std::string as_svmlight(const Columns& columns, const Ragged<Symbol>& sets) {
    std::string text;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        text += '0';
        for (const Symbol symbol : sets[set])
            absl::StrAppend(&text, " ", columns.column(symbol), ":1");
        text += '\n';
    }
    return text;
}

std::string column_names(const Encoder& encoder, const Names& names) {
    const hierarchy::SymbolWriter writer = symbol_writer(encoder, names);
    const Columns columns(encoder);
    const std::size_t count = columns.known_count() + names.size() - encoder.item_count();
    const std::string word(encoder.composite_word());
    std::string text;
    std::vector<Symbol> items;
    for (std::size_t column = 1; column <= count; ++column) {
        const Symbol symbol = columns.symbol(column);
        absl::StrAppend(&text, R"({"column": )", column);
        if (encoder.is_composite(symbol)) {
            absl::StrAppend(&text, ", \"", word, "\": ", symbol - encoder.item_count());
        }
        items = {symbol};
        encoder.expand(items);
        std::ranges::sort(items);
        text += R"(, "items": )";
        writer.append_array(text, items);
        text += "}\n";
    }
    return text;
}

std::string row_names(const input::Transactions& log) {
    const output::JsonNames stations(log.station_names);
    std::string text;
    for (std::size_t set = 0; set < log.sets.size(); ++set) {
        const std::string start = input::format_time(log.starts[set]);
        absl::StrAppend(&text, R"({"station": )", stations[log.stations[set]], R"(, "start": ")",
                        start, "\"}\n");
    }
    return text;
}

}  // namespace tocsin::apply
