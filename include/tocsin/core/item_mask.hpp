#pragma once

#include <algorithm>
#include <cstdint>

#include "tocsin/core/bitmap.hpp"
#include "tocsin/core/ids.hpp"

namespace tocsin {

/// An itemset in 128 bits. Items are numbered by falling support, so the 127 most frequent have a
/// bit each, and the last bit stands for any of the rest. Only where that bit is set must the
/// items themselves be compared.
struct ItemMask {
    static constexpr Item first_rare = 127;

    std::uint64_t low = 0;
    std::uint64_t high = 0;

    [[nodiscard]] static constexpr ItemMask of(Item item) {
        const Item bit = std::min(item, first_rare);
        const std::uint64_t one = std::uint64_t{1} << (bit % 64);
        return {bit < 64 ? one : 0, bit < 64 ? 0 : one};
    }

    [[nodiscard]] static constexpr ItemMask of(ItemSpan items) {
        ItemMask mask;
        for (const Item item : items) mask |= of(item);
        return mask;
    }

    constexpr ItemMask& operator|=(ItemMask other) { return *this = *this | other; }
    constexpr ItemMask operator|(ItemMask other) const {
        return {low | other.low, high | other.high};
    }
    constexpr ItemMask operator&(ItemMask other) const {
        return {low & other.low, high & other.high};
    }
    constexpr ItemMask operator-(ItemMask other) const {
        return {low & ~other.low, high & ~other.high};
    }
    bool operator==(const ItemMask&) const = default;

    [[nodiscard]] constexpr bool empty() const { return (low | high) == 0; }
    [[nodiscard]] constexpr bool has_rare() const { return (high >> 63) != 0; }
    /// Appends the items that have a bit of their own, in order.
    void append_common_items(Itemset& items) const {
        bitmap::for_each_bit(low, [&](Item item) { items.push_back(item); });
        bitmap::for_each_bit(high << 1 >> 1, [&](Item item) { items.push_back(item + 64); });
    }

    [[nodiscard]] constexpr bool within(ItemMask other) const { return (*this - other).empty(); }
};

}  // namespace tocsin
