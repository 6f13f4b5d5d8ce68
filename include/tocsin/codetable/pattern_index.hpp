#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <vector>

#include "tocsin/core/ids.hpp"
#include "tocsin/core/item_mask.hpp"
#include "tocsin/core/ragged.hpp"

namespace tocsin::codetable {

/// An entry of a code table. The first ids are the single items; patterns follow as they are added,
/// and the id of a removed one is not given to another.
using EntryId = std::uint32_t;
inline constexpr EntryId no_entry = std::numeric_limits<EntryId>::max();

/// Rises along the cover order. Only comparisons mean anything, and only until the next insertion.
using Place = std::uint32_t;
/// The place of every single item.
inline constexpr Place last_place = std::numeric_limits<Place>::max();

/// The entries of a code table in cover order, indexed so that those within a set are found without
/// looking at the others.
class PatternIndex {
public:
    /// Pattern i gets the id item_count + i. The order is that of the list, and an empty pattern
    /// counts as removed.
    explicit PatternIndex(std::size_t item_count, const Ragged<Item>& patterns = {});

    [[nodiscard]] std::size_t item_count() const { return by_rarest_item_.size(); }
    /// One more than the highest id so far, and so the id of the next pattern.
    [[nodiscard]] EntryId id_count() const { return static_cast<EntryId>(items_.size()); }
    /// The patterns in the table.
    [[nodiscard]] const std::vector<EntryId>& order() const { return order_; }

    [[nodiscard]] bool is_pattern(EntryId entry) const { return entry >= item_count(); }
    [[nodiscard]] bool is_removed(EntryId entry) const { return places_[entry] == removed; }
    [[nodiscard]] ItemSpan items(EntryId entry) const { return items_[entry]; }
    [[nodiscard]] ItemMask mask(EntryId entry) const { return masks_[entry]; }
    [[nodiscard]] Place place(EntryId entry) const { return places_[entry]; }
    /// The place of `entry`, where `no_entry` is the end of the patterns.
    [[nodiscard]] Place place_or_last(EntryId entry) const {
        return entry == no_entry ? last_place : places_[entry];
    }
    /// The index in `order()` of the first pattern at or after a place.
    [[nodiscard]] std::size_t position(Place place) const;
    /// The pattern at an index of `order()`, or `no_entry` past its end.
    [[nodiscard]] EntryId at(std::size_t index) const {
        return index < order_.size() ? order_[index] : no_entry;
    }
    /// The patterns' items, in cover order.
    [[nodiscard]] Ragged<Item> in_order() const;
    /// The entry with exactly these items, or `no_entry`.
    [[nodiscard]] EntryId find(ItemSpan items) const;

    /// Puts a pattern just before `before`; a single item or `no_entry` means after all patterns.
    EntryId insert(ItemSpan items, EntryId before);
    void remove(EntryId pattern);
    /// Makes these the patterns in the table. Removed ones may come back.
    void set_order(std::vector<EntryId> order);

    /// For up to 64 sets at once. `holders(item)` is a bitmap of the sets that have an item, and
    /// `items` are those that any has. Visits each pattern from a place on whose four rarest
    /// items some set has.
    template <typename Holders, typename Visit>
    void for_each_suspect(ItemSpan items, Place from, const Holders& holders,
                          const Visit& visit) const {
        for (const Item item : items) {
            const bitmap::Word of_item = holders(item);
            if (of_item == 0) continue;
            for (const auto& [pattern, next] : by_rarest_item_[item]) {
                if (places_[pattern] < from) break;
                if ((of_item & holders(next[0]) & holders(next[1]) & holders(next[2])) != 0)
                    visit(pattern);
            }
        }
    }

    /// Replaces `found` by the patterns within a set, in cover order.
    void find_within(ItemSpan set, std::vector<EntryId>& found) const;
    /// Replaces `used` by the greedy cover of a set: its patterns in order, then its single items.
    void cover(ItemSpan set, std::vector<EntryId>& used) const;

private:
    static constexpr Place removed = 0;

    struct Listed {
        EntryId id;
        /// A short pattern repeats its first item.
        std::array<Item, 3> next_rarest;
    };

    EntryId add_entry(ItemSpan items, Place place);
    void list(EntryId pattern);
    void spread_places();

    Ragged<Item> items_;
    std::vector<ItemMask> masks_;
    std::vector<Place> places_;
    std::vector<EntryId> order_;
    /// Each list is against the cover order.
    std::vector<std::vector<Listed>> by_rarest_item_;
};

/// Turns `entries`, patterns within `set` in cover order, into the set's greedy cover: it keeps
/// those that overlap no earlier one, and appends the single items that are left.
template <typename ItemsOf>
void keep_greedy_cover(ItemSpan set, const ItemsOf& items_of, std::vector<EntryId>& entries) {
    const auto patterns = entries.size();
    entries.insert(entries.end(), set.begin(), set.end());
    auto kept = entries.begin();
    const auto free_begin = entries.begin() + static_cast<std::ptrdiff_t>(patterns);
    auto free_end = entries.end();
    for (auto pattern = entries.begin(); pattern != free_begin; ++pattern) {
        const ItemSpan items = items_of(*pattern);
        if (!std::includes(free_begin, free_end, items.begin(), items.end())) continue;
        free_end = std::remove_if(free_begin, free_end, [&](Item item) {
            return std::ranges::binary_search(items, item);
        });
        *kept++ = *pattern;
    }
    entries.erase(free_end, entries.end());
    entries.erase(kept, free_begin);
}

}  // namespace tocsin::codetable
