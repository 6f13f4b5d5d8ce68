#include <algorithm>
#include <map>
#include <tuple>

#include "name_table.hpp"
#include "readers.hpp"
#include "station_table.hpp"
#include "tocsin/core/log.hpp"
#include "tocsin/input/limits.hpp"

namespace tocsin::input {
namespace {

/// The name without case, spaces, punctuation and leading zeros.
std::string loose_name(std::string_view name) {
    const std::string key = key_of(name.ends_with(".0") ? name.substr(0, name.size() - 2) : name);
    std::string loose;
    for (const char character : key) {
        if (character != '0' || (!loose.empty() && is_digit(loose.back()))) loose += character;
    }
    return loose;
}

/// "; near misses: 'site-7' and 'SITE-07'", or nothing.
std::string near_misses(const Names& missing, const Names& listed) {
    constexpr std::size_t most_shown = 3;
    if (missing.empty()) return "";
    std::map<std::string, std::string_view> by_loose_name;
    for (const std::string& name : listed) by_loose_name.emplace(loose_name(name), name);
    std::string examples;
    std::size_t count = 0;
    for (const std::string& name : missing) {
        const auto near = by_loose_name.find(loose_name(name));
        if (near == by_loose_name.end() || ++count > most_shown) continue;
        examples += fmt::format("{} {} and {}", count > 1 ? "," : "", in_quotes(name),
                                in_quotes(near->second));
    }
    if (count == 0) return "";
    return fmt::format("; {} near misses differ only in case, spaces or leading zeros:{}", count,
                       examples);
}

void check_match(const NamedGraph& graph, const Names& logged, const Linking& linking,
                 const Findings& findings) {
    std::vector<bool> is_listed(logged.size());
    Names without_alarms;
    for (const std::string& name : graph.stations) {
        const auto station = find_name(logged, name);
        if (station) is_listed[*station] = true;
        if (!station) without_alarms.push_back(name);
    }
    Names missing;
    for (std::size_t station = 0; station < logged.size(); ++station) {
        if (!is_listed[station]) missing.push_back(logged[station]);
    }
    const std::size_t matched = logged.size() - missing.size();
    const std::string share =
        fmt::format("{} matches {} of the log's {} stations ({}%)", graph.file, matched,
                    logged.size(), 100 * matched / logged.size());
    const std::string near = near_misses(missing, without_alarms);
    if (2 * matched < logged.size() && !linking.allow_unmatched) {
        throw bad_input(
            "{}; it lacks {} among others{}; mend the names, cut them with --station-pattern, or "
            "give --allow-unmatched",
            share, in_quotes(missing.front()), near);
    }
    if (near.empty()) {
        findings(share + (missing.empty() ? "" : "; the others get no links from it"));
    } else {
        log::warning("{}{}", share, near);
    }
}

void add_links(const NamedGraph& named, const Names& stations, Graph& graph) {
    std::vector<std::uint32_t> vertices;
    for (const std::string& name : named.stations) vertices.push_back(*find_name(stations, name));
    for (std::uint32_t i = 0; i < named.shared_count; ++i)
        vertices.push_back(graph.vertex_count + i);
    for (const Link& link : named.links) {
        const std::uint32_t a = vertices[link.a];
        const std::uint32_t b = vertices[link.b];
        if (a != b) graph.links.push_back({std::min(a, b), std::max(a, b), link.weight});
    }
    graph.vertex_count += named.shared_count;
}

/// A link that is listed again, as from its other end, keeps its greatest weight.
void drop_repeated_links(std::vector<Link>& links) {
    std::ranges::sort(links, {},
                      [](const Link& link) { return std::tuple(link.a, link.b, -link.weight); });
    const auto repeats =
        std::ranges::unique(links, {}, [](const Link& link) { return std::pair(link.a, link.b); });
    links.erase(repeats.begin(), repeats.end());
}

}  // namespace

void link_stations(const parallel::Communicator& ranks, const InputOptions& options,
                   const Findings& findings, ParsedInput& input) {
    Names& stations = input.station_names;
    std::vector<NamedGraph> graphs;
    if (!options.topology.empty())
        graphs.push_back(read_topology(ranks, options, stations, findings));
    if (!options.stations.empty())
        graphs.push_back(read_properties(ranks, options, stations, findings));
    for (const NamedGraph& graph : graphs) check_match(graph, stations, options.linking, findings);
    for (const NamedGraph& graph : graphs) {
        add_names(stations, graph.stations, input.alarms.station);
        if (stations.size() <= limits::stations) continue;
        throw bad_input("{} has more than the limit of {} stations", graph.file, limits::stations);
    }

    input.graph.vertex_count = static_cast<std::uint32_t>(stations.size());
    for (const NamedGraph& graph : graphs) add_links(graph, stations, input.graph);
    drop_repeated_links(input.graph.links);
}

}  // namespace tocsin::input
