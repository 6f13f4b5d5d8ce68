#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tocsin/core/ids.hpp"
#include "tocsin/core/ragged.hpp"

namespace tocsin {

/// Distinct itemsets, each with how many transactions it stands for.
struct WeightedRows {
    Ragged<Item> sets;
    std::vector<Weight> weights;

    [[nodiscard]] std::size_t size() const { return weights.size(); }

    void push_back(ItemSpan items, Weight weight) {
        sets.push_back(items);
        weights.push_back(weight);
    }
};

/// Numbers distinct itemsets in the order in which they are first seen.
class ItemsetTable {
public:
    ItemsetTable();
    ItemsetTable(ItemsetTable&&) noexcept;
    ItemsetTable& operator=(ItemsetTable&&) noexcept;
    ~ItemsetTable();

    std::uint32_t intern(ItemSpan items);

    [[nodiscard]] std::size_t size() const { return sets().size(); }
    [[nodiscard]] const Ragged<Item>& sets() const;
    [[nodiscard]] Ragged<Item> release() &&;

private:
    struct Index;
    std::unique_ptr<Index> index_;
};

/// One row for each distinct set. Without `weights`, every set is one transaction.
[[nodiscard]] WeightedRows merge_equal_sets(const Ragged<Item>& sets,
                                            std::span<const Weight> weights = {});

/// The same rows, with those that share their frequent items side by side.
[[nodiscard]] WeightedRows with_alike_rows_together(const WeightedRows& rows);

}  // namespace tocsin
