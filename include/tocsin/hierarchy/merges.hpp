#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "tocsin/core/ids.hpp"
#include "tocsin/store/arrays.hpp"

namespace tocsin::hierarchy {

/// An item or a token. With n items, token t is the symbol n + t.
using Symbol = Item;
/// A number of sets.
using Count = std::int32_t;

/// Of two pairs that are equally frequent, the lesser is merged first. So a merge never makes a
/// pair that overtakes one of its own count, which lets the ranks settle all of those together.
struct Pair {
    Symbol older;
    Symbol newer;

    [[nodiscard]] static constexpr Pair of(Symbol a, Symbol b) {
        return {a < b ? a : b, a < b ? b : a};
    }
    [[nodiscard]] constexpr std::uint64_t key() const { return std::uint64_t{newer} << 32 | older; }
    /// How many pairs the symbols below `end` form, and how many pairs come before this one.
    [[nodiscard]] static constexpr std::uint64_t count_below(std::uint64_t end) {
        return end * (end - 1) / 2;
    }
    [[nodiscard]] constexpr std::uint64_t index() const { return count_below(newer) + older; }

    constexpr bool operator==(const Pair& other) const { return key() == other.key(); }
    constexpr auto operator<=>(const Pair& other) const { return key() <=> other.key(); }
};

struct CountedPair {
    Pair pair;
    Count count;

    bool operator==(const CountedPair&) const = default;
};

/// Element t is the pair that token t replaced, and in how many sets.
using Merges = std::vector<CountedPair>;

/// As a checkpoint and a model hold them.
[[nodiscard]] store::Arrays save_merges(const Merges& merges);
/// Refuses a merge of symbols that do not exist yet.
[[nodiscard]] Merges load_merges(const store::Arrays& arrays, Item item_count);

}  // namespace tocsin::hierarchy
