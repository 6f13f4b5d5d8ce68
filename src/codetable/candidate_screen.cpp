#include "candidate_screen.hpp"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cmath>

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
      terms_(rows.size()),
      takers_(rows.size() + 1) {}

void CandidateScreen::forget() {
    ++stamp_;
    drop_bound();
    bitmaps_.clear();
    work_without_bitmaps_ = 0;
}

void CandidateScreen::drop_bound() {
    bound_.reset();
    work_without_bound_ = 0;
}

void CandidateScreen::aim(Weight support, Place place) {
    if (place != scope_.place) forget();
    scope_.place = place;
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

const CandidateScreen::RowTerms& CandidateScreen::refresh(RowId row) {
    const PatternIndex& patterns = engine_.patterns();
    RowTerms& terms = terms_[row] = {{}, rows_.weights[row], 0, stamp_};
    double savings = 0;
    for (const EntryId entry : engine_.covers().cover(row)) {
        if (patterns.place(entry) < scope_.place) {
            terms.covered_earlier |= patterns.mask(entry);
        } else if (bound_) {
            savings += bound_->savings(entry);
        }
    }
    savings *= to_real(terms.weight);
    // Raised by more than the conversion can lose.
    terms.savings = static_cast<float>(savings + std::abs(savings) * 1e-6);
    return terms;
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
