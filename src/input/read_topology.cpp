#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "cell_text.hpp"
#include "station_table.hpp"
#include "tocsin/core/error.hpp"
#include "tocsin/core/log.hpp"
#include "vocabulary.hpp"

namespace tocsin::input {
namespace {

struct LinkColumns {
    std::size_t start;
    std::size_t end;
    std::optional<std::size_t> weight;
};

LinkColumns chosen_link_columns(const Table& table, const Names& names) {
    if (names.size() != 2 && names.size() != 3) {
        throw bad_input("--link-columns: expected two or three names, as in from,to,weight");
    }
    const auto column = [&](std::size_t index) {
        return table.header().require(names[index], "--link-columns", table.name());
    };
    return {column(0), column(1), names.size() == 3 ? std::optional(column(2)) : std::nullopt};
}

std::vector<std::size_t> named_columns(const Header& header) {
    auto columns = indices<std::size_t>(header.columns.size());
    std::erase_if(columns, [&](std::size_t column) { return header.columns[column].empty(); });
    return columns;
}

/// A first row that holds a station, or only numbers, is a link.
bool lacks_header(const Header& header, const Names& logged, const StationNamer& namer) {
    return std::ranges::any_of(header.columns, [&](const std::string& cell) {
        return find_name(logged, namer(cell)) || number_in(cell);
    });
}

LinkColumns find_link_columns(Table& table, const Names& logged, const StationNamer& namer) {
    const Header& header = table.header();
    const auto start = column_for("link start", header);
    const auto end = column_for("link end", header);
    const auto weight = column_for("weight", header);
    if (start && end) return {*start, *end, weight};

    std::vector<std::size_t> columns = named_columns(header);
    if (lacks_header(header, logged, namer)) {
        table.treat_header_as_data();
        if (columns.size() == 2) return {columns[0], columns[1], std::nullopt};
        if (columns.size() == 3 && number_in(header.columns[columns[2]])) {
            return {columns[0], columns[1], columns[2]};
        }
    } else if (weight) {
        std::erase(columns, *weight);
    }
    if (columns.size() > 2) columns = columns_naming(logged, table, namer);
    if (columns.size() == 2) return {columns[0], columns[1], weight};
    throw bad_input(
        "{}:{}: cannot tell which two of the columns {} hold the linked stations; separate them by "
        "commas, semicolons, tabs or bars, and name them with --link-columns",
        table.name(), header.lines_before + 1, quoted_list(header.columns));
}

double weight_in(std::string_view cell) {
    if (cell.empty()) return 1;
    const auto weight = number_in(cell);
    if (!weight || *weight < 0 || *weight > 1e15) {
        throw bad_input("the weight {} is no number from 0 to 1e15", in_quotes(cell));
    }
    const std::size_t comma = cell.find(',');
    if (comma <= 3 && comma + 4 == cell.size() && cell.front() != '0') {
        throw bad_input("the weight {} is ambiguous; write it without a comma", in_quotes(cell));
    }
    return *weight;
}

}  // namespace

NamedGraph read_topology(const parallel::Communicator& ranks, const InputOptions& options,
                         const Names& logged, const Findings& findings) {
    const std::string& choice = options.linking.link_columns;
    const Names chosen = choice.empty() ? Names() : split_at(',', choice);
    Table table(ranks, options.topology, options.encoding, [&](std::string_view name) {
        return std::ranges::count(chosen, key_of(name), key_of) > 0 ||
               ((is_column_name("link", name) || is_column_name("weight", name)) &&
                !find_name(logged, name));
    });
    const StationNamer namer(options.naming);
    const LinkColumns columns = chosen.empty() ? find_link_columns(table, logged, namer)
                                               : chosen_link_columns(table, chosen);
    // Stations may be called a and b, as the columns are.
    const Names& names = table.header().columns;
    if (find_name(logged, names[columns.start]) && find_name(logged, names[columns.end])) {
        table.keep_repeats_of_header();
    }

    NamedGraph graph{table.name(), {}, 0, {}};
    absl::flat_hash_map<std::string, std::optional<std::uint32_t>> ids;
    const auto id_of = [&](std::string_view cell) {
        const auto [entry, is_new] = ids.try_emplace(namer(cell));
        if (is_new && (!is_placeholder(entry->first) || find_name(logged, entry->first))) {
            entry->second = graph.stations.size();
            graph.stations.push_back(entry->first);
        }
        return entry->second;
    };
    table.for_each_row([&](const Record& row) {
        table.header().check_width(row, std::max(columns.start, columns.end) + 1);
        const double weight = columns.weight ? weight_in(row[*columns.weight]) : 1;
        const auto start = id_of(row[columns.start]);
        const auto end = id_of(row[columns.end]);
        if (start && end && weight > 0) graph.links.push_back({*start, *end, weight});
    });
    if (graph.links.empty()) {
        log::warning("{} holds no links, so stations learn nothing from neighbours", table.name());
    }
    findings(fmt::format("{}: {} links between columns {} and {}, {}", table.name(),
                         graph.links.size(), columns.start + 1, columns.end + 1,
                         columns.weight ? fmt::format("weighted by column {}", *columns.weight + 1)
                                        : "without weights"));
    return graph;
}

}  // namespace tocsin::input
