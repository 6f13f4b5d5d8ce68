#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "cell_text.hpp"
#include "nearest.hpp"
#include "station_table.hpp"
#include "tocsin/core/error.hpp"
#include "vocabulary.hpp"

namespace tocsin::input {
namespace {

struct CoordinateColumns {
    std::size_t first;
    std::size_t second;
    bool is_geographic;
};

std::optional<CoordinateColumns> coordinate_columns(const Header& header) {
    for (const bool is_geographic : {true, false}) {
        const auto first = column_for(is_geographic ? "latitude" : "x", header);
        const auto second = column_for(is_geographic ? "longitude" : "y", header);
        if (first && second) return CoordinateColumns{*first, *second, is_geographic};
    }
    return std::nullopt;
}

std::optional<Position> position_in(const Record& row, const CoordinateColumns& columns) {
    const auto coordinate = [&](std::size_t column, double most_degrees) -> std::optional<double> {
        const auto number = number_in(row[column]);
        if (number && std::abs(*number) <= (columns.is_geographic ? most_degrees : 1e15))
            return number;
        if (is_placeholder(row[column])) return std::nullopt;
        throw bad_input("{} is no coordinate{}", in_quotes(row[column]),
                        columns.is_geographic ? " in decimal degrees" : "");
    };
    const auto first = coordinate(columns.first, 90);
    const auto second = coordinate(columns.second, 360);
    if (!first || !second) return std::nullopt;
    if (!columns.is_geographic) return Position{*first, *second, 0};
    // Inventories write 0, 0 for a place that they do not know.
    if (*first == 0 && *second == 0) return std::nullopt;
    return position_on_earth(*first, *second);
}

std::size_t name_column(const Table& table, const Linking& linking, const Names& logged,
                        const StationNamer& namer) {
    const Header& header = table.header();
    if (!linking.name_column.empty()) {
        return header.require(linking.name_column, "--stations-column", table.name());
    }
    // An inventory may have both the names and the ids; the log tells which it uses.
    const std::vector<std::size_t> matching = columns_naming(logged, table, namer);
    const auto best_named = column_for("station", header);
    if (best_named && (matching.empty() || std::ranges::count(matching, *best_named) > 0)) {
        return *best_named;
    }
    if (matching.size() == 1) return matching.front();
    for (const std::size_t column : matching) {
        const std::string& name = header.columns[column];
        if (is_column_name("station", name) || key_of(name) == "id") return column;
    }
    throw bad_input("{}:{}: found no station column among {}; name it with --stations-column",
                    table.name(), header.lines_before + 1, quoted_list(header.columns));
}

/// Without a choice and without coordinates: those of known names or, if there are none, all.
std::vector<std::size_t> attribute_columns(const Table& table, const Linking& linking,
                                           std::size_t station_column, bool has_coordinates) {
    const Header& header = table.header();
    std::vector<std::size_t> columns;
    for (const std::string& name : linking.attributes) {
        columns.push_back(header.require(name, "--link-by", table.name()));
    }
    if (!columns.empty() || has_coordinates) return columns;
    columns = indices<std::size_t>(header.columns.size());
    std::erase(columns, station_column);
    const auto is_unknown = [&](std::size_t column) {
        return !is_column_name("attribute", header.columns[column]);
    };
    if (!std::ranges::all_of(columns, is_unknown)) std::erase_if(columns, is_unknown);
    return columns;
}

/// All rows of one station, such as those of its cells.
struct Properties {
    std::optional<Position> position;
    std::set<std::pair<std::size_t, std::string>> attributes;
};

using PropertiesByName = std::map<std::string, Properties>;

/// Returns how many stations have a position.
std::size_t link_by_position(const parallel::Communicator& ranks, const PropertiesByName& stations,
                             int neighbours, NamedGraph& graph) {
    std::vector<Position> positions;
    std::vector<std::uint32_t> station_of;
    for (std::uint32_t station = 0; const auto& [name, properties] : stations) {
        if (properties.position) {
            positions.push_back(*properties.position);
            station_of.push_back(station);
        }
        ++station;
    }
    for (const Link& link : link_nearest(ranks, positions, neighbours)) {
        graph.links.push_back({station_of[link.a], station_of[link.b], link.weight});
    }
    return positions.size();
}

void link_by_attributes(const PropertiesByName& stations, NamedGraph& graph) {
    std::map<std::pair<std::size_t, std::string>, std::vector<std::uint32_t>> sharers;
    for (std::uint32_t station = 0; const auto& [name, properties] : stations) {
        for (const auto& attribute : properties.attributes) sharers[attribute].push_back(station);
        ++station;
    }
    for (const auto& [attribute, members] : sharers) {
        if (members.size() < 2) continue;
        const auto vertex = static_cast<std::uint32_t>(stations.size() + graph.shared_count++);
        for (const std::uint32_t station : members) graph.links.push_back({station, vertex, 1});
    }
}

}  // namespace

NamedGraph read_properties(const parallel::Communicator& ranks, const InputOptions& options,
                           const Names& logged, const Findings& findings) {
    const Linking& linking = options.linking;
    const Table table(ranks, options.stations, options.encoding, [&](std::string_view name) {
        const auto is_named = [&](std::string_view role) { return is_column_name(role, name); };
        const auto roles = {"station", "latitude", "longitude", "x", "y", "attribute"};
        return std::ranges::any_of(roles, is_named) && !find_name(logged, name);
    });
    const StationNamer namer(options.naming);
    const std::size_t station_column = name_column(table, linking, logged, namer);
    const auto coordinates =
        linking.neighbours > 0 ? coordinate_columns(table.header()) : std::nullopt;
    const auto attributes =
        attribute_columns(table, linking, station_column, coordinates.has_value());

    PropertiesByName stations;
    table.for_each_row([&](const Record& row) {
        const std::string name = namer(row[station_column]);
        if (name.empty()) throw bad_input("the station is missing");
        Properties& properties = stations[name];
        // The larger of several, so that the order of the rows does not count.
        if (coordinates)
            properties.position = std::max(properties.position, position_in(row, *coordinates));
        for (const std::size_t column : attributes) {
            if (!is_placeholder(row[column]))
                properties.attributes.emplace(column, clean_name(row[column]));
        }
    });

    NamedGraph graph{table.name(), {}, 0, {}};
    for (const auto& [name, properties] : stations) graph.stations.push_back(name);
    if (coordinates) {
        const std::size_t placed = link_by_position(ranks, stations, linking.neighbours, graph);
        findings(fmt::format("{}: {} stations with coordinates, each linked to its {} nearest",
                             table.name(), placed, linking.neighbours));
    }
    if (!attributes.empty()) {
        link_by_attributes(stations, graph);
        Names names;
        for (const std::size_t column : attributes) names.push_back(table.header().columns[column]);
        findings(fmt::format("{}: stations share {} values of {}", table.name(), graph.shared_count,
                             quoted_list(names)));
    }
    if (graph.links.empty()) {
        throw bad_input(
            "{} links no stations: it needs latitude and longitude, x and y, or a column with "
            "shared values (--link-by), and has {}",
            table.name(), quoted_list(table.header().columns));
    }
    return graph;
}

}  // namespace tocsin::input
