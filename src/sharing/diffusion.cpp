#include "tocsin/sharing/diffusion.hpp"

#include <algorithm>

#include "patch.hpp"

namespace tocsin::sharing {
namespace {

struct RawEntry {
    StationId station;
    Scaled value;
};

struct Diagonal {
    StationId station;
    std::uint32_t bandwidth;
    Scaled value;
};

/// Normalising needs k(u,u) of every station u in a row, and each takes a patch of its own. So
/// ranks share those that they have, and split the work for those that none has.
class Diagonals {
public:
    Diagonals(std::size_t station_count, std::size_t bandwidth_count)
        : bandwidth_count_(bandwidth_count), values_(station_count * bandwidth_count) {}

    void note(StationId station, const std::vector<Column>& columns) {
        for (std::uint32_t b = 0; b < columns.size(); ++b) {
            unshared_.push_back({station, b, {columns[b].values.front(), columns[b].exponent}});
        }
    }

    void share(const parallel::Communicator& ranks) {
        for (const Diagonal& diagonal : ranks.all_gather(unshared_).values) {
            values_[diagonal.station * bandwidth_count_ + diagonal.bandwidth] = diagonal.value;
        }
        unshared_.clear();
    }

    [[nodiscard]] Scaled of(StationId station, std::size_t bandwidth) const {
        return values_[station * bandwidth_count_ + bandwidth];
    }

private:
    std::size_t bandwidth_count_;
    std::vector<Scaled> values_;
    std::vector<Diagonal> unshared_;
};

/// Leaves out what cannot reach a row, with a wide margin for the unknown diagonals. No margin is
/// wide enough for a hub, so the source's own neighbours stay.
void append_strongest(const Column& column, std::span<const std::uint32_t> vertices,
                      const Adjacency& graph, Ragged<RawEntry>& rows) {
    const double least = column.values.front() * least_closeness / 16;
    std::vector<RawEntry> found;
    for (std::size_t place = 1; place < vertices.size(); ++place) {
        const bool may_reach =
            place <= graph.arcs(vertices.front()).size() || column.values[place] >= least;
        if (vertices[place] < graph.station_count() && may_reach) {
            found.push_back({vertices[place], {column.values[place], column.exponent}});
        }
    }
    if (found.size() > 2 * row_size) {
        std::ranges::nth_element(
            found, found.begin() + 2 * row_size, {},
            [](const RawEntry& entry) { return std::pair(-entry.value.value, entry.station); });
        found.resize(2 * row_size);
    }
    rows.push_back(found);
}

}  // namespace

Adjacency::Adjacency(const Graph& graph, std::size_t station_count)
    : station_count_(station_count) {
    double mean = 0;
    for (const Link& link : graph.links)
        mean += link.weight / static_cast<double>(graph.links.size());
    arcs_ = group_into_lists<Arc>(std::max<std::size_t>(graph.vertex_count, station_count),
                                  [&](const auto& emit) {
                                      for (const Link& link : graph.links)
                                          emit(link.b, {link.a, link.weight / mean});
                                      for (const Link& link : graph.links)
                                          emit(link.a, {link.b, link.weight / mean});
                                  });
    degrees_.resize(vertex_count());
    squares_.resize(vertex_count());
    for (std::uint32_t vertex = 0; vertex < vertex_count(); ++vertex) {
        for (const Arc& arc : arcs(vertex)) {
            degrees_[vertex] += arc.weight;
            squares_[vertex] += arc.weight * arc.weight;
        }
    }
}

void keep_closest(std::vector<Neighbour>& neighbours, std::size_t count) {
    if (neighbours.size() > count) {
        std::ranges::nth_element(
            neighbours, neighbours.begin() + static_cast<std::ptrdiff_t>(count), {},
            [](const Neighbour& other) { return std::pair(-other.closeness, other.station); });
        neighbours.resize(count);
    }
    std::ranges::sort(neighbours, {}, &Neighbour::station);
}

std::vector<Ragged<Neighbour>> diffusion_rows(const parallel::Communicator& ranks,
                                              const Adjacency& graph, Walk walk,
                                              std::span<const double> bandwidths,
                                              std::span<const StationId> stations) {
    Patch patch(graph, walk);
    Diagonals diagonals(graph.station_count(), bandwidths.size());
    const auto columns_of = [&](StationId station) {
        patch.grow_from(station);
        std::vector<Column> columns = patch.columns(0, bandwidths);
        diagonals.note(station, columns);
        return columns;
    };
    Ragged<RawEntry> raw;
    for (const StationId station : stations) {
        for (const Column& column : columns_of(station)) {
            append_strongest(column, patch.vertices(), graph, raw);
        }
    }
    diagonals.share(ranks);

    std::vector<std::int64_t> is_missing(graph.station_count());
    for (const RawEntry& entry : raw.values)
        is_missing[entry.station] = diagonals.of(entry.station, 0).value == 0 ? 1 : 0;
    ranks.max_each(is_missing);
    for (StationId station = 0, turn = 0; station < is_missing.size(); ++station) {
        if (is_missing[station] != 0 && static_cast<int>(turn++ % ranks.size()) == ranks.rank())
            columns_of(station);
    }
    diagonals.share(ranks);

    std::vector<Ragged<Neighbour>> rows(bandwidths.size());
    std::vector<Neighbour> row;
    for (std::size_t b = 0; b < rows.size(); ++b) {
        for (std::size_t i = 0; i < stations.size(); ++i) {
            row.clear();
            for (const RawEntry& entry : raw[i * rows.size() + b]) {
                const double closeness = normalise(entry.value, diagonals.of(stations[i], b),
                                                   diagonals.of(entry.station, b));
                if (closeness >= least_closeness)
                    row.push_back({entry.station, static_cast<float>(closeness)});
            }
            keep_closest(row, row_size);
            rows[b].pad_to(stations[i]);
            rows[b].push_back(row);
        }
        rows[b].pad_to(graph.station_count());
    }
    return rows;
}

}  // namespace tocsin::sharing
