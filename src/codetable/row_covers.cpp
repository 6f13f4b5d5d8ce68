#include "tocsin/codetable/row_covers.hpp"

#include <algorithm>

#include "tocsin/core/error.hpp"

namespace tocsin::codetable {
namespace {

using bitmap::all_if;

/// Where the items of an entry lie, relative to an added pattern.
struct Overlap {
    bool some_inside;
    bool some_outside;
};

Overlap overlap(ItemSpan entry, ItemSpan added) {
    const auto is_added = [&](Item item) { return std::ranges::binary_search(added, item); };
    const auto inside = static_cast<std::size_t>(std::ranges::count_if(entry, is_added));
    return {inside > 0, inside < entry.size()};
}

}  // namespace

RowCovers::RowCovers(const WeightedRows& rows, const PatternIndex& patterns)
    : patterns_(patterns),
      cells_(rows.sets.values),
      users_(patterns.item_count()),
      marks_(rows.size()),
      free_(patterns.item_count()) {
    if (cells_.size() > std::numeric_limits<std::uint32_t>::max()) {
        throw failure("one rank holds more than 2^32 items in distinct rows; use more ranks");
    }
    std::vector<std::uint32_t> supports(patterns.item_count());
    for (const Item item : cells_) ++supports[item];
    for (Item item = 0; item < supports.size(); ++item) users_[item].joined.reserve(supports[item]);
    rows_.reserve(rows.size());
    for (RowId row = 0; row < rows.size(); ++row) {
        rows_.push_back({rows.weights[row], static_cast<std::uint32_t>(rows.sets.offsets[row]),
                         static_cast<std::uint32_t>(rows.sets[row].size())});
        for (const Item item : rows.sets[row]) users_[item].joined.push_back(row);
    }
    begin_trial();
}

std::span<const RowId> RowCovers::users(EntryId entry) {
    drop_departed(users_[entry]);
    return users_[entry].joined;
}

void RowCovers::drop_departed(Users& users) {
    if (users.left.empty()) return;
    for (const RowId row : users.left) ++marks_[row];
    users.left.clear();
    std::size_t kept = 0;
    for (const RowId row : users.joined) {
        const std::uint32_t gone = marks_[row] > 0 ? 1 : 0;
        marks_[row] -= gone;
        users.joined[kept] = row;
        kept += 1 - gone;
    }
    users.joined.resize(kept);
}

void RowCovers::begin_trial() {
    changed_rows_.clear();
    arrivals_.clear();
    removals_.clear();
    const std::size_t ids = patterns_.id_count() + 1;
    released_.grow(ids);
    changes_.grow(ids);
    if (users_.size() < ids) users_.resize(ids);
}

Weight RowCovers::co_usage(EntryId first, EntryId second) {
    if (users(first).size() > users(second).size()) std::swap(first, second);
    const std::span<const RowId> fewer = users(first);
    const std::span<const RowId> more = users(second);
    Weight total = 0;
    // Looking through a cover costs about as much as looking at this many marks.
    constexpr std::size_t marks_per_cover = 16;
    if (fewer.size() * marks_per_cover < more.size()) {
        for (const RowId row : fewer) total += weight(row) * std::ranges::count(cover(row), second);
        return total;
    }
    for (const RowId row : fewer) marks_[row] = 1;
    for (const RowId row : more) total += weight(row) * marks_[row];
    for (const RowId row : fewer) marks_[row] = 0;
    return total;
}

void RowCovers::try_all_patterns() { cover_again(indices(rows_.size()), {}, 0); }

void RowCovers::try_move(const Move& move, std::span<const RowId> holders) {
    if (move.add.empty()) return cover_again(users(move.drop), move, patterns_.place(move.drop));
    cover_again(holders, move, patterns_.place_or_last(move.before));
}

void RowCovers::cover_again(std::span<const RowId> rows, const Move& move, Place from) {
    begin_trial();
    changed_rows_.assign(rows.begin(), rows.end());
    for (block_start_ = 0; block_start_ < rows.size(); block_start_ += bitmap::word_bits) {
        Word bit = 1;
        for (const RowId row :
             rows.subspan(block_start_)
                 .first(std::min(bitmap::word_bits, rows.size() - block_start_))) {
            released_.update(cover(row), [bit](Word& users) { users |= bit; });
            bit <<= 1;
        }
        if (move.add.empty()) {
            keep_released_from(from);
        } else {
            keep_displaced(move.add, from);
        }
        cover_block(move, from);
    }
}

void RowCovers::keep_released_from(Place from) {
    for (const EntryId entry : released_.ids()) {
        released_.touched_value(entry) &= all_if(patterns_.place(entry) >= from);
    }
}

// A row takes the added pattern unless an earlier entry of its cover overlaps it. If the entries
// that it displaces lie wholly within it, no item comes free and the rest of the cover stands.
void RowCovers::keep_displaced(ItemSpan added, Place from) {
    const ItemMask added_mask = ItemMask::of(added);
    const auto overlap_of = [&](EntryId entry) -> Overlap {
        const ItemMask mask = patterns_.mask(entry);
        if ((mask & added_mask).has_rare()) return overlap(patterns_.items(entry), added);
        return {!(mask & added_mask).empty(), !mask.within(added_mask)};
    };
    Word blocked = 0;
    Word unsettled = 0;
    for (const EntryId entry : released_.ids()) {
        const Overlap found = overlap_of(entry);
        const Word hit = released_.peek(entry) & all_if(found.some_inside);
        blocked |= hit & all_if(patterns_.place(entry) < from);
        unsettled |= hit & all_if(found.some_outside);
    }
    for (const EntryId entry : released_.ids()) {
        const Word later = unsettled & all_if(patterns_.place(entry) >= from);
        released_.touched_value(entry) &=
            ~blocked & (later | all_if(overlap_of(entry).some_inside));
    }
}

void RowCovers::cover_block(const Move& move, Place from) {
    for (const EntryId entry : released_.ids()) {
        const Word rows = released_.peek(entry);
        if (rows != 0) free_.update(patterns_.items(entry), [rows](Word& free) { free |= rows; });
    }
    if (!move.add.empty()) use_where_free(patterns_.id_count(), move.add);

    fitting_.clear();
    const auto free_rows_of = [this](Item item) { return free_.peek(item); };
    patterns_.for_each_suspect(free_.ids(), from, free_rows_of, [&](EntryId pattern) {
        if (pattern == move.drop || free_rows(patterns_.items(pattern)) == 0) return;
        fitting_.push_back(std::uint64_t{patterns_.place(pattern)} << 32 | pattern);
    });
    std::ranges::sort(fitting_);
    for (const std::uint64_t place_and_id : fitting_) {
        const auto pattern = static_cast<EntryId>(place_and_id);
        use_where_free(pattern, patterns_.items(pattern));
    }
    free_.drain([&](Item item, Word rows) { use(item, rows); });
    released_.drain([&](EntryId entry, Word rows) {
        if (rows != 0) removals_.push_back({rows, block_start_, entry});
    });
}

RowCovers::Word RowCovers::free_rows(ItemSpan items) const {
    Word rows = ~Word{0};
    for (const Item item : items) rows &= free_.peek(item);
    return rows;
}

void RowCovers::use_where_free(EntryId entry, ItemSpan items) {
    const Word rows = free_rows(items);
    if (rows == 0) return;
    for (const Item item : items) free_.touched_value(item) &= ~rows;
    use(entry, rows);
}

void RowCovers::use(EntryId entry, Word rows) {
    Word& released = released_.touched_value(entry);
    if ((rows & ~released) != 0) arrivals_.push_back({rows & ~released, block_start_, entry});
    released &= ~rows;
}

Weight RowCovers::weigh(const Edit& edit) const {
    Weight total = 0;
    bitmap::for_each_bit(edit.rows,
                         [&](auto bit) { total += weight(changed_rows_[edit.block + bit]); });
    return total;
}

void RowCovers::append_changes(std::vector<UsageChange>& changes) {
    for (const Edit& edit : arrivals_) changes_[edit.entry] += weigh(edit);
    for (const Edit& edit : removals_) changes_[edit.entry] -= weigh(edit);
    changes_.drain([&](EntryId entry, Weight change) {
        if (change != 0) changes.push_back({entry, change});
    });
}

std::vector<RowId> RowCovers::take_edited_rows() {
    std::vector<RowId> rows(edited_->ids().begin(), edited_->ids().end());
    edited_->clear();
    return rows;
}

void RowCovers::commit() {
    for (const Edit& edit : removals_) {
        Users& users = users_[edit.entry];
        bitmap::for_each_bit(edit.rows, [&](auto bit) {
            const RowId row = changed_rows_[edit.block + bit];
            EntryId* cells = &cells_[rows_[row].first_cell];
            const std::uint32_t last = --rows_[row].cover_size;
            *std::find(cells, cells + last, edit.entry) = cells[last];
            users.left.push_back(row);
        });
        if (2 * users.left.size() > users.joined.size()) drop_departed(users);
    }
    for (const Edit& edit : arrivals_) {
        bitmap::for_each_bit(edit.rows, [&](auto bit) {
            const RowId row = changed_rows_[edit.block + bit];
            cells_[rows_[row].first_cell + rows_[row].cover_size++] = edit.entry;
            users_[edit.entry].joined.push_back(row);
            if (edited_) (*edited_)[row] = true;
        });
    }
    begin_trial();
}

}  // namespace tocsin::codetable
