#pragma once

#include <vector>

#include "tocsin/core/itemset_table.hpp"

// Code tables by their definition, with nothing kept between calls.
namespace tocsin::test {

/// The patterns that a set uses, as indices, and then what is left of it.
struct NaiveCover {
    std::vector<std::size_t> patterns;
    Itemset rest;
};
[[nodiscard]] NaiveCover naive_cover(const std::vector<Itemset>& patterns, ItemSpan set);

struct NaiveSize {
    /// The single items, and then the patterns.
    std::vector<Weight> usages;
    double bits;
};
[[nodiscard]] NaiveSize naive_size(const WeightedRows& rows, std::size_t item_count,
                                   const std::vector<Itemset>& patterns);

struct SupportedSet {
    Itemset items;
    Weight support;

    bool operator==(const SupportedSet&) const = default;
};

/// Of two or more items, in Krimp's standard order.
[[nodiscard]] std::vector<SupportedSet> naive_frequent_sets(const WeightedRows& rows,
                                                            Weight min_support, bool closed_only);

[[nodiscard]] std::vector<Itemset> as_vectors(const Ragged<Item>& sets);

}  // namespace tocsin::test
