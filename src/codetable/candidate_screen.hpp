#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "gain_bound.hpp"

namespace tocsin::codetable {

/// Rejects most of Krimp's candidates of one length without covering anything. It needs an engine
/// that holds all rows.
///
/// It keeps what each row has covered before the candidates' place. The rest of what it knows holds
/// only until the table changes, so the bound and the bitmaps are each made once as much work has
/// been done without them as making them takes.
class CandidateScreen {
public:
    CandidateScreen(Engine& engine, const WeightedRows& rows, std::size_t length);

    /// The table has changed, and with it the covers of these rows.
    void forget(std::span<const RowId> edited_rows);
    /// The candidates to come have this support, and go just before this pattern.
    void aim(Weight support, EntryId successor);

    /// `candidate` has no rare items. `for_each_holder(visit)` visits the rows that hold it, or
    /// returns false if it does not know them.
    template <typename ForEachHolder>
    bool may_gain(ItemMask candidate, const ForEachHolder& for_each_holder) {
        RowId* next = takers_.data();
        const auto add = [&next, candidate, covered = covered_earlier_.data()](RowId row) {
            if ((covered[row] & candidate).empty()) *next++ = row;
        };
        if (!for_each_holder(add)) std::ranges::for_each(find_holders(candidate), add);
        taker_count_ = next - takers_.data();
        return taker_count_ > 0 && may_gain_from_takers(candidate);
    }

    /// The rows that would take the last candidate.
    [[nodiscard]] std::span<const RowId> takers() const { return {takers_.data(), taker_count_}; }

private:
    struct RowSavings {
        float bits = 0;
        /// Of the bound that they are for.
        std::uint32_t stamp = 0;
    };

    void refresh_covered_earlier(RowId row);
    [[nodiscard]] bool may_gain_from_takers(ItemMask candidate);
    [[nodiscard]] float savings_of(RowId row);
    std::span<const RowId> find_holders(ItemMask candidate);
    void make_bitmaps();
    void count_trial();
    void drop_bound();
    void drop_aids();

    Engine& engine_;
    const WeightedRows& rows_;
    Weight least_usage_;
    GainBound::Scope scope_;
    std::vector<ItemMask> covered_earlier_;
    /// If the place is after exactly the patterns of the length or more, `covered_earlier_`
    /// outlasts changes of the table in all but the edited rows.
    bool ends_length_ = false;
    std::vector<RowId> edited_rows_;
    std::vector<RowSavings> savings_;
    std::uint32_t stamp_ = 0;

    std::optional<GainBound> bound_;
    std::size_t work_without_bound_ = 0;
    /// For each common item, the rows that have it and do not cover it before the place.
    std::vector<bitmap::Word> bitmaps_;
    std::size_t work_without_bitmaps_ = 0;

    std::vector<RowId> takers_;
    std::size_t taker_count_ = 0;
    Itemset items_;
    std::vector<RowId> holders_;
};

}  // namespace tocsin::codetable
