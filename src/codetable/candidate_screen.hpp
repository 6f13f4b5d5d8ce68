#pragma once

#include <optional>
#include <vector>

#include "gain_bound.hpp"

namespace tocsin::codetable {

/// Rejects most of Krimp's candidates of one length without covering anything. It needs an engine
/// that holds all rows.
///
/// What it knows holds only until the table changes, so each aid is made once as much work has been
/// done without it as making it takes: first a row's terms, then the bound and the bitmaps.
class CandidateScreen {
public:
    CandidateScreen(Engine& engine, const WeightedRows& rows, std::size_t length);

    /// The table has changed.
    void forget();
    /// The candidates to come have this support, and go to this place.
    void aim(Weight support, Place place);

    /// `candidate` has no rare items. `for_each_holder(visit)` visits the rows that hold it, or
    /// returns false if it does not know them.
    template <typename ForEachHolder>
    bool may_gain(ItemMask candidate, const ForEachHolder& for_each_holder) {
        RowId* next = takers_.data();
        Weight usage = 0;
        double savings = 0;
        const auto add = [&](RowId row) {
            const RowTerms& terms = terms_[row].stamp == stamp_ ? terms_[row] : refresh(row);
            const int takes = (terms.covered_earlier & candidate).empty() ? 1 : 0;
            *next = row;
            next += takes;
            usage += takes * terms.weight;
            savings += static_cast<float>(takes) * terms.savings;
        };
        if (!for_each_holder(add)) {
            for (const RowId row : find_holders(candidate)) add(row);
        }
        taker_count_ = next - takers_.data();
        if (usage < least_usage_ || (bound_ && !bound_->may_gain(candidate, usage, savings)))
            return false;
        if (!bound_) count_trial();
        return true;
    }

    /// The rows that would take the last candidate.
    [[nodiscard]] std::span<const RowId> takers() const { return {takers_.data(), taker_count_}; }

private:
    struct RowTerms {
        ItemMask covered_earlier;
        Weight weight = 0;
        float savings = 0;
        std::uint32_t stamp = 0;
    };

    const RowTerms& refresh(RowId row);
    std::span<const RowId> find_holders(ItemMask candidate);
    void make_bitmaps();
    void count_trial();
    void drop_bound();

    Engine& engine_;
    const WeightedRows& rows_;
    Weight least_usage_;
    GainBound::Scope scope_;
    std::vector<RowTerms> terms_;
    std::uint32_t stamp_ = 1;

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
