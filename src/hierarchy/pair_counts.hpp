#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <vector>

#include "tocsin/hierarchy/merges.hpp"

namespace tocsin::hierarchy {

/// The counts of the pairs that one rank lists. A count never rises once both symbols exist, so a
/// pair that falls below the minimum is forgotten.
class PairCounts {
public:
    /// The pairs of the first `matrix_items` items, which change most often, need no hashing.
    PairCounts(Count min_count, Item matrix_items)
        : min_count_(min_count),
          matrix_items_(matrix_items),
          matrix_(Pair::count_below(matrix_items)) {}

    /// 0 for a pair that is not listed.
    [[nodiscard]] Count operator[](Pair pair) const;
    /// Starts to fetch the count.
    void prefetch(Pair pair) const;

    /// False if the pair is listed already.
    bool insert(const CountedPair& counted);
    /// Adds the negative counts of `losses` to those pairs that are listed.
    void lower(std::span<const CountedPair> losses);

private:
    struct HashPair {
        std::size_t operator()(Pair pair) const { return absl::Hash<std::uint64_t>()(pair.key()); }
    };

    [[nodiscard]] bool is_in_matrix(Pair pair) const { return pair.newer < matrix_items_; }

    Count min_count_;
    Item matrix_items_;
    /// A cell below the minimum is that of no listed pair.
    std::vector<Count> matrix_;
    absl::flat_hash_map<Pair, Count, HashPair> others_;
};

}  // namespace tocsin::hierarchy
