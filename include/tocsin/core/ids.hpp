#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tocsin {

/// An alarm type, or an item of a .dat file.
using Item = std::uint32_t;
using StationId = std::uint32_t;
/// A row among those that one rank holds.
using RowId = std::uint32_t;
/// Milliseconds, since 1970 where it is a point in time.
using Millis = std::int64_t;

/// Distinct items in rising order.
using Itemset = std::vector<Item>;
using ItemSpan = std::span<const Item>;

/// A number of transactions in fixed point, so that a sum does not depend on its order.
using Weight = std::int64_t;
inline constexpr int weight_fraction_bits = 16;
inline constexpr Weight unit_weight = Weight{1} << weight_fraction_bits;

constexpr double to_real(Weight weight) { return static_cast<double>(weight) / unit_weight; }

/// The weight nearest to a number that is not negative.
constexpr Weight to_weight(double transactions) {
    return (static_cast<Weight>(transactions * 2 * unit_weight) + 1) / 2;
}

}  // namespace tocsin
