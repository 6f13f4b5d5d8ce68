#pragma once

#include <cstdint>
#include <functional>

#include "tocsin/core/itemset_table.hpp"
#include "tocsin/counting/candidate_band.hpp"
#include "tocsin/counting/vertical_index.hpp"

namespace tocsin::counting {

/// The frequent, or the closed frequent, itemsets of two or more items in some rows.
struct FrequentSets {
    const WeightedRows& rows;
    const VerticalIndex& index;
    Weight min_support;
    bool closed_only;
};

/// One of `count` disjoint parts of the search tree.
struct TreeShare {
    int index = 0;
    int count = 1;
};

/// Fills `band` with the share's first itemsets in standard order, as many as it holds.
/// `heartbeat` is called many times a second, and may throw.
void mine_band(const FrequentSets& sets, TreeShare share, CandidateBand& band,
               const std::function<void()>& heartbeat);

/// About how many there are, in a small part of the time that mining takes. For closed sets it
/// counts their minimal generators, which are at least as many. It stops at `enough`.
[[nodiscard]] double estimate_count(const FrequentSets& sets, double enough);

/// By that estimate.
[[nodiscard]] bool is_count_at_most(const FrequentSets& sets, double limit);

/// A whole support, no lower than that of `sets`, at which the estimate is at most `limit`.
[[nodiscard]] Weight support_for_count(const FrequentSets& sets, double limit);

}  // namespace tocsin::counting
