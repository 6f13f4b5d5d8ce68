#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "tocsin/codetable/pattern_index.hpp"
#include "tocsin/core/log2.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::codetable {

/// A size in fixed point. Each entry's term is rounded by itself, so a total depends on the usages
/// alone and not on the steps that led to them.
using Bits = std::int64_t;
inline constexpr Bits one_bit = Bits{1} << 20;

constexpr double real_bits(Bits bits) { return static_cast<double>(bits) / one_bit; }

/// The key is an entry, and the value what its usage gains.
using UsageChange = parallel::KeyedSum;

/// The size of the data and its code table. With u an entry's usage, m = min(u, 1), S the sum of
/// all u, and st the cost of spelling the entry out in the standard code:
///
///     bits = Σ (u + m) log2(S / u) + m st = (S + Σ m) log2 S + Σ (m st - (u + m) log2 u)
///
/// In the second form a change of usages touches only its own terms.
class CodeSize {
public:
    /// Starts with the single items alone, each used as often as it occurs.
    explicit CodeSize(std::span<const Weight> item_supports);

    [[nodiscard]] Bits total() const { return totals_.bits; }
    [[nodiscard]] Weight usage_sum() const { return totals_.usage; }
    [[nodiscard]] Weight usage(EntryId entry) const { return entries_[entry].usage; }
    [[nodiscard]] double spelling(EntryId entry) const { return entries_[entry].spelling; }
    [[nodiscard]] double spelling(ItemSpan items) const;

    /// Gives the next id to an entry that is not used yet.
    void add_entry(ItemSpan items);

    /// How far the total would fall. A change may name the next id, which then has `new_items`.
    [[nodiscard]] Bits gain(std::span<const UsageChange> changes, ItemSpan new_items) const;
    /// The gain if `together` uses of both entries became uses of their union.
    [[nodiscard]] Bits gain_of_union(EntryId first, EntryId second, Weight together) const;
    void apply(std::span<const UsageChange> changes);

private:
    struct Entry {
        Weight usage;
        double spelling;
        Bits term;
    };
    struct Totals {
        Weight usage = 0;
        Weight presence = 0;
        Bits terms = 0;
        Bits bits = 0;

        /// Returns the entry with its usage changed, and accounts for that.
        Entry change(const Entry& entry, Weight by);
        Bits settle();
    };

    std::vector<Entry> entries_;
    Totals totals_;
};

}  // namespace tocsin::codetable
