#pragma once

#include <vector>

#include "tocsin/core/bitmap.hpp"
#include "tocsin/core/ids.hpp"
#include "tocsin/core/item_mask.hpp"
#include "tocsin/core/ragged.hpp"

namespace tocsin::counting {

/// Finds the rows that hold an itemset. Every item has a list of its rows, and a frequent one also
/// a bitmap, so memory stays in proportion to the ones in the data.
class VerticalIndex {
public:
    /// `rows` must outlive the index.
    VerticalIndex(const Ragged<Item>& rows, std::size_t item_count);

    [[nodiscard]] std::size_t item_count() const { return lists_.size(); }

    /// Replaces `found`.
    void find(ItemSpan items, std::vector<RowId>& found) const;
    /// Likewise, when the rows that matter are known to be among `suspects`. It may find others.
    void find_among(ItemSpan items, std::span<const RowId> suspects,
                    std::vector<RowId>& found) const;

private:
    [[nodiscard]] Item rarest(ItemSpan items) const;
    void filter(ItemSpan items, std::span<const RowId> suspects, std::vector<RowId>& found) const;

    const Ragged<Item>& rows_;
    std::vector<ItemMask> row_masks_;
    Ragged<RowId> lists_;
    /// Empty for an item with few rows.
    Ragged<bitmap::Word> bitmaps_;
};

}  // namespace tocsin::counting
