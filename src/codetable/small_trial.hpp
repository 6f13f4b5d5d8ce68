#pragma once

#include <optional>
#include <vector>

#include "tocsin/codetable/engine.hpp"

namespace tocsin::codetable {

/// The exact gain of a pattern that only a few rows take, as most of Krimp's candidates are. The
/// engine's blocks of 64 rows have a fixed cost; here each row remembers the patterns within it,
/// and is covered from that short list. It needs an engine that holds all rows.
class SmallTrial {
public:
    SmallTrial(Engine& engine, const WeightedRows& rows)
        : engine_(engine), rows_(rows), known_(rows.size()) {}

    /// `takers` are exactly the rows that would use the pattern. Nothing if they are too many, or
    /// have rare items.
    [[nodiscard]] std::optional<Bits> gain(const Move& move, std::span<const RowId> takers);

private:
    struct Known {
        ItemMask items;
        /// In cover order. Some may have been removed since.
        std::vector<EntryId> patterns;
        /// The patterns from this id on are not looked at yet.
        EntryId next_id = 0;
    };

    const Known& update(RowId row);

    Engine& engine_;
    const WeightedRows& rows_;
    std::vector<Known> known_;
    Tally<Weight> by_entry_;
    std::vector<UsageChange> changes_;
};

}  // namespace tocsin::codetable
