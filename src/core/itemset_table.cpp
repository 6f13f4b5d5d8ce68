#include "tocsin/core/itemset_table.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "tocsin/core/hash.hpp"
#include "tocsin/core/item_mask.hpp"

namespace tocsin {

/// The hash set holds only ids, and finds their items in `sets`.
struct ItemsetTable::Index {
    struct ByItems {
        using is_transparent = void;
        const Ragged<Item>* sets;

        std::size_t operator()(ItemSpan items) const { return stable_hash(items); }
        std::size_t operator()(std::uint32_t id) const { return stable_hash((*sets)[id]); }
        bool operator()(std::uint32_t id, std::uint32_t other) const { return id == other; }
        bool operator()(std::uint32_t id, ItemSpan items) const {
            return std::ranges::equal((*sets)[id], items);
        }
    };

    Ragged<Item> sets;
    absl::flat_hash_set<std::uint32_t, ByItems, ByItems> ids{0, ByItems{&sets}, ByItems{&sets}};
};

ItemsetTable::ItemsetTable() : index_(std::make_unique<Index>()) {}
ItemsetTable::ItemsetTable(ItemsetTable&&) noexcept = default;
ItemsetTable& ItemsetTable::operator=(ItemsetTable&&) noexcept = default;
ItemsetTable::~ItemsetTable() = default;

std::uint32_t ItemsetTable::intern(ItemSpan items) {
    return *index_->ids.lazy_emplace(items, [&](const auto& construct) {
        construct(static_cast<std::uint32_t>(index_->sets.size()));
        index_->sets.push_back(items);
    });
}

const Ragged<Item>& ItemsetTable::sets() const { return index_->sets; }

Ragged<Item> ItemsetTable::release() && { return std::move(index_->sets); }

WeightedRows merge_equal_sets(const Ragged<Item>& sets, std::span<const Weight> weights) {
    ItemsetTable distinct;
    std::vector<Weight> totals;
    for (std::size_t i = 0; i < sets.size(); ++i) {
        const std::uint32_t id = distinct.intern(sets[i]);
        if (id == totals.size()) totals.push_back(0);
        totals[id] += weights.empty() ? unit_weight : weights[i];
    }
    return {std::move(distinct).release(), std::move(totals)};
}

WeightedRows with_alike_rows_together(const WeightedRows& rows) {
    std::vector<std::pair<std::uint64_t, RowId>> keyed;
    keyed.reserve(rows.size());
    for (RowId row = 0; row < rows.size(); ++row) {
        keyed.emplace_back(bitmap::reversed(ItemMask::of(rows.sets[row]).low), row);
    }
    std::ranges::sort(keyed);
    WeightedRows sorted;
    sorted.sets.values.reserve(rows.sets.values.size());
    for (const auto& [key, row] : keyed) sorted.push_back(rows.sets[row], rows.weights[row]);
    return sorted;
}

}  // namespace tocsin
