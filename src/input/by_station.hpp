#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "tocsin/core/ids.hpp"
#include "tocsin/parallel/partition.hpp"

namespace tocsin::input {

/// Collective. Gives each rank a run of stations with about as many rows as any other's.
[[nodiscard]] inline parallel::Partition homes_of(const parallel::Communicator& ranks,
                                                  std::span<const StationId> stations,
                                                  std::size_t station_count) {
    std::vector<std::int64_t> rows_at(station_count);
    for (const StationId station : stations) ++rows_at[station];
    ranks.sum_each(rows_at);
    return parallel::Partition::by_work(rows_at, ranks.size());
}

/// Collective. From a list for every station to one for each station that is at home on this rank.
template <typename Row>
[[nodiscard]] Ragged<Row> send_home(const parallel::Communicator& ranks, Ragged<Row> by_station,
                                    const parallel::Partition& homes) {
    if (ranks.is_alone()) return by_station;
    Ragged<Row> by_rank{{0}, std::move(by_station.values)};
    for (int rank = 0; rank < ranks.size(); ++rank) {
        by_rank.offsets.push_back(by_station.offsets[homes.end(rank)]);
    }
    const Ragged<Row> received = ranks.exchange(std::move(by_rank));
    const std::uint64_t first = homes.begin(ranks.rank());
    return group_into_lists<Row>(homes.end(ranks.rank()) - first, [&](const auto& emit) {
        for (const Row& row : received.values) emit(row.station - first, row);
    });
}

}  // namespace tocsin::input
