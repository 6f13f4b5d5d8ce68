#include "candidate_screen.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tocsin::codetable {
namespace {

/// A trial costs about as much as this many more rows in it, and as pricing as many entries.
constexpr std::size_t rows_per_trial = 20;

}  // namespace

CandidateScreen::CandidateScreen(Engine& engine, const WeightedRows& rows, std::size_t length)
    : engine_(engine),
      rows_(rows),
      least_usage_(std::max<Weight>(engine.least_usage(), 1)),
      scope_{0, last_place, length, std::ranges::max(rows.sets.lengths())},
      covered_earlier_(rows.size()),
      savings_(rows.size()),
      takers_(rows.size()) {}

void CandidateScreen::forget(std::span<const RowId> edited_rows) {
    drop_aids();
    edited_rows_.insert(edited_rows_.end(), edited_rows.begin(), edited_rows.end());
    if (edited_rows_.size() < rows_.size()) return;
    edited_rows_.clear();
    ends_length_ = false;
}

void CandidateScreen::drop_aids() {
    drop_bound();
    bitmaps_.clear();
    work_without_bitmaps_ = 0;
}

void CandidateScreen::drop_bound() {
    bound_.reset();
    work_without_bound_ = 0;
}

void CandidateScreen::aim(Weight support, EntryId successor) {
    const PatternIndex& patterns = engine_.patterns();
    const bool ends_length =
        successor == no_entry || patterns.items(successor).size() < scope_.length;
    const Place place = patterns.place_or_last(successor);
    if (std::exchange(scope_.place, place) != place) drop_aids();
    if (!std::exchange(ends_length_, ends_length) || !ends_length)
        edited_rows_ = indices(rows_.size());
    for (const RowId row : edited_rows_) refresh_covered_earlier(row);
    edited_rows_.clear();
    // A bound for a higher support holds, but grows loose.
    if (support > scope_.most_usage || 5 * support < 4 * scope_.most_usage) drop_bound();
    if (!bound_) scope_.most_usage = support;
}

void CandidateScreen::count_trial() {
    work_without_bound_ += taker_count_ + rows_per_trial;
    const PatternIndex& patterns = engine_.patterns();
    if (work_without_bound_ < patterns.item_count() + patterns.order().size()) return;
    if (!GainBound::exists(engine_, scope_)) return;
    bound_.emplace(engine_, scope_);
    ++stamp_;
}

void CandidateScreen::refresh_covered_earlier(RowId row) {
    const PatternIndex& patterns = engine_.patterns();
    ItemMask covered;
    for (const EntryId entry : engine_.covers().cover(row)) {
        const bitmap::Word earlier = bitmap::all_if(patterns.place(entry) < scope_.place);
        covered |= patterns.mask(entry) & ItemMask{earlier, earlier};
    }
    covered_earlier_[row] = covered;
}

float CandidateScreen::savings_of(RowId row) {
    if (savings_[row].stamp == stamp_) return savings_[row].bits;
    double bits = 0;
    for (const EntryId entry : engine_.covers().cover(row)) bits += bound_->savings(entry);
    bits *= to_real(rows_.weights[row]);
    // Raised by more than the conversion can lose.
    savings_[row] = {static_cast<float>(bits + std::abs(bits) * 1e-6), stamp_};
    return savings_[row].bits;
}

bool CandidateScreen::may_gain_from_takers(ItemMask candidate) {
    Weight usage = 0;
    double savings = 0;
    for (const RowId row : takers()) {
        usage += rows_.weights[row];
        if (bound_) savings += savings_of(row);
    }
    if (usage < least_usage_) return false;
    if (bound_) return bound_->may_gain(candidate, usage, savings);
    count_trial();
    return true;
}

std::span<const RowId> CandidateScreen::find_holders(ItemMask candidate) {
    items_.clear();
    candidate.append_common_items(items_);
    if (bitmaps_.empty() && work_without_bitmaps_ > rows_.sets.values.size()) make_bitmaps();
    if (bitmaps_.empty()) {
        engine_.index().find(items_, holders_);
        work_without_bitmaps_ += holders_.size();
        return holders_;
    }
    const std::size_t words = bitmap::words_for(rows_.size());
    absl::InlinedVector<const bitmap::Word*, 48> columns;
    for (const Item item : items_) columns.push_back(&bitmaps_[item * words]);
    holders_.clear();
    bitmap::append_common_bits(columns, words, holders_);
    return holders_;
}

void CandidateScreen::make_bitmaps() {
    const PatternIndex& patterns = engine_.patterns();
    const std::size_t words = bitmap::words_for(rows_.size());
    bitmaps_.assign(ItemMask::first_rare * words, 0);
    for (RowId row = 0; row < rows_.size(); ++row) {
        for (const EntryId entry : engine_.covers().cover(row)) {
            if (patterns.place(entry) < scope_.place) continue;
            for (const Item item : patterns.items(entry)) {
                if (item < ItemMask::first_rare) bitmap::set(&bitmaps_[item * words], row);
            }
        }
    }
}

}  // namespace tocsin::codetable
