#include "tocsin/parallel/partition.hpp"

#include <algorithm>
#include <numeric>

#include "tocsin/core/hash.hpp"

namespace tocsin::parallel {

Partition Partition::even(std::uint64_t count, int rank_count) {
    Partition partition;
    for (int rank = 1; rank <= rank_count; ++rank) {
        partition.bounds_.push_back(count * rank / rank_count);
    }
    return partition;
}

Partition Partition::by_work(std::span<const std::int64_t> work, int rank_count) {
    Partition partition;
    std::int64_t left = std::reduce(work.begin(), work.end());
    std::size_t next = 0;
    // Each rank aims at its part of what is left, so one huge piece does not starve the next ranks.
    for (int ranks_left = rank_count; ranks_left > 1; --ranks_left) {
        const std::int64_t aim = left / ranks_left;
        std::int64_t taken = 0;
        while (next < work.size() && (taken == 0 || taken + work[next] / 2 < aim)) {
            taken += work[next++];
        }
        left -= taken;
        partition.bounds_.push_back(next);
    }
    partition.bounds_.push_back(work.size());
    return partition;
}

std::vector<std::uint32_t> Partition::numbers_of(int rank) const {
    std::vector<std::uint32_t> numbers(end(rank) - begin(rank));
    std::iota(numbers.begin(), numbers.end(), begin(rank));
    return numbers;
}

int Partition::owner(std::uint64_t number) const {
    return static_cast<int>(std::ranges::upper_bound(bounds_, number) - bounds_.begin() - 1);
}

WeightedRows spread_rows(const Communicator& ranks, WeightedRows rows) {
    if (ranks.is_alone()) return rows;
    const auto picks = group_into_lists<RowId>(ranks.size(), [&](const auto& emit) {
        for (RowId row = 0; row < rows.size(); ++row) {
            emit(rank_of_hash(stable_hash(rows.sets[row]), ranks.size()), row);
        }
    });
    Ragged<Weight> weights{picks.offsets, {}};
    for (const RowId row : picks.values) weights.values.push_back(rows.weights[row]);
    const Ragged<Item> sets = exchange_lists(ranks, rows.sets, picks);
    return merge_equal_sets(sets, ranks.exchange(std::move(weights)).values);
}

WeightedRows all_gather_rows(const Communicator& ranks, const WeightedRows& rows) {
    return {all_gather_lists(ranks, rows.sets), ranks.all_gather(rows.weights).values};
}

}  // namespace tocsin::parallel
