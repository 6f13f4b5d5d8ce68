#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tocsin/core/itemset_table.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::parallel {

/// A split of the numbers 0 .. n - 1 into one run of consecutive numbers for each rank.
class Partition {
public:
    /// Runs of nearly equal length.
    [[nodiscard]] static Partition even(std::uint64_t count, int rank_count);
    /// Runs of nearly equal total work.
    [[nodiscard]] static Partition by_work(std::span<const std::int64_t> work, int rank_count);

    [[nodiscard]] std::uint64_t begin(int rank) const { return bounds_[rank]; }
    [[nodiscard]] std::uint64_t end(int rank) const { return bounds_[rank + 1]; }
    [[nodiscard]] std::vector<std::uint32_t> numbers_of(int rank) const;
    [[nodiscard]] int owner(std::uint64_t number) const;

private:
    std::vector<std::uint64_t> bounds_{0};
};

/// The rank that a well-mixed hash belongs to.
[[nodiscard]] constexpr int rank_of_hash(std::uint64_t hash, int rank_count) {
    return static_cast<int>(((hash >> 32) * static_cast<std::uint64_t>(rank_count)) >> 32);
}

/// Sends each row to the rank of its hash, where equal rows from all ranks become one.
[[nodiscard]] WeightedRows spread_rows(const Communicator& ranks, WeightedRows rows);

/// The rows of all ranks, on every rank.
[[nodiscard]] WeightedRows all_gather_rows(const Communicator& ranks, const WeightedRows& rows);

/// The lists of all ranks one after another, on every rank.
template <typename T>
[[nodiscard]] Ragged<T> all_gather_lists(const Communicator& ranks, const Ragged<T>& mine) {
    const auto all_lengths = ranks.all_gather(mine.lengths()).values;
    return Ragged<T>::from_lengths(all_lengths, ranks.all_gather(mine.values).values);
}

/// The lists of all ranks one after another, on the root.
template <typename T>
[[nodiscard]] Ragged<T> gather_lists(const Communicator& ranks, const Ragged<T>& mine) {
    const auto all_lengths = ranks.gather(mine.lengths()).values;
    return Ragged<T>::from_lengths(all_lengths, ranks.gather(mine.values).values);
}

/// Sends the lists `picks[r]` of `lists` to rank r. Returns those received, in rank order.
template <typename T>
[[nodiscard]] Ragged<T> exchange_lists(const Communicator& ranks, const Ragged<T>& lists,
                                       const Ragged<std::uint32_t>& picks) {
    Ragged<std::uint32_t> lengths{picks.offsets, {}};
    Ragged<T> values;
    for (std::size_t rank = 0; rank < picks.size(); ++rank) {
        for (const std::uint32_t pick : picks[rank]) {
            const auto list = lists[pick];
            lengths.values.push_back(static_cast<std::uint32_t>(list.size()));
            values.values.insert(values.values.end(), list.begin(), list.end());
        }
        values.close_list();
    }
    const auto all_lengths = ranks.exchange(std::move(lengths)).values;
    return Ragged<T>::from_lengths(all_lengths, ranks.exchange(std::move(values)).values);
}

}  // namespace tocsin::parallel
