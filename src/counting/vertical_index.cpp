#include "tocsin/counting/vertical_index.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>

namespace tocsin::counting {
namespace {

/// A list is filtered when it is this much shorter than a bitmap is in bits.
constexpr std::size_t sparse_ratio = 128;

}  // namespace

VerticalIndex::VerticalIndex(const Ragged<Item>& rows, std::size_t item_count)
    : rows_(rows), lists_(group_into_lists<RowId>(item_count, [&](const auto& emit) {
          for (RowId row = 0; row < rows.size(); ++row) {
              for (const Item item : rows[row]) emit(item, row);
          }
      })) {
    row_masks_.reserve(rows.size());
    for (RowId row = 0; row < rows.size(); ++row) row_masks_.push_back(ItemMask::of(rows[row]));
    for (Item item = 0; item < item_count; ++item) {
        const bool dense = lists_[item].size() * sparse_ratio >= rows.size();
        bitmaps_.offsets.push_back(bitmaps_.offsets.back() +
                                   (dense ? bitmap::words_for(rows.size()) : 0));
    }
    bitmaps_.values.resize(bitmaps_.offsets.back());
    for (Item item = 0; item < item_count; ++item) {
        if (bitmaps_[item].empty()) continue;
        for (const RowId row : lists_[item]) bitmap::set(bitmaps_[item].data(), row);
    }
}

Item VerticalIndex::rarest(ItemSpan items) const {
    return std::ranges::min(items, {}, [&](Item item) { return lists_[item].size(); });
}

void VerticalIndex::find(ItemSpan items, std::vector<RowId>& found) const {
    const Item rare = rarest(items);
    if (bitmaps_[rare].empty()) return filter(items, lists_[rare], found);
    absl::InlinedVector<const bitmap::Word*, 48> columns;
    for (const Item item : items) columns.push_back(bitmaps_[item].data());
    found.clear();
    bitmap::append_common_bits(columns, bitmaps_[rare].size(), found);
}

void VerticalIndex::find_among(ItemSpan items, std::span<const RowId> suspects,
                               std::vector<RowId>& found) const {
    if (lists_[rarest(items)].size() < suspects.size()) return find(items, found);
    filter(items, suspects, found);
}

void VerticalIndex::filter(ItemSpan items, std::span<const RowId> suspects,
                           std::vector<RowId>& found) const {
    const ItemMask mask = ItemMask::of(items);
    found.resize(suspects.size());
    std::size_t kept = 0;
    for (const RowId row : suspects) {
        found[kept] = row;
        kept += mask.within(row_masks_[row]) ? 1 : 0;
    }
    found.resize(kept);
    if (!mask.has_rare()) return;
    std::erase_if(found, [&](RowId row) { return !std::ranges::includes(rows_[row], items); });
}

}  // namespace tocsin::counting
