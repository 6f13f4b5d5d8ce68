#include "small_trial.hpp"

#include <algorithm>
#include <array>

namespace tocsin::codetable {
namespace {

constexpr std::size_t most_takers = 32;
/// With more new patterns than this, searching the table is quicker than looking at each.
constexpr EntryId most_new_patterns = 1024;

}  // namespace

const SmallTrial::Known& SmallTrial::update(RowId row) {
    const PatternIndex& patterns = engine_.patterns();
    Known& known = known_[row];
    if (known.next_id == 0) known.items = ItemMask::of(rows_.sets[row]);
    if (known.next_id == 0 || patterns.id_count() - known.next_id > most_new_patterns) {
        patterns.find_within(rows_.sets[row], known.patterns);
    } else {
        for (EntryId id = known.next_id; id < patterns.id_count(); ++id) {
            if (!patterns.mask(id).within(known.items)) continue;
            const auto is_later = [&](EntryId other) {
                return patterns.place(other) > patterns.place(id);
            };
            known.patterns.insert(std::ranges::find_if(known.patterns, is_later), id);
            std::erase_if(known.patterns,
                          [&](EntryId other) { return patterns.is_removed(other); });
        }
    }
    known.next_id = patterns.id_count();
    return known;
}

std::optional<Bits> SmallTrial::gain(const Move& move, std::span<const RowId> takers) {
    const auto has_rare = [&](RowId row) { return update(row).items.has_rare(); };
    if (takers.size() > most_takers || std::ranges::any_of(takers, has_rare)) return std::nullopt;
    const PatternIndex& patterns = engine_.patterns();
    const Place from = patterns.place_or_last(move.before);
    const ItemMask added = ItemMask::of(move.add);
    by_entry_.grow(patterns.id_count() + 1);
    for (const RowId row : takers) {
        const Weight weight = rows_.weights[row];
        ItemMask free;
        for (const EntryId entry : engine_.covers().cover(row)) {
            if (patterns.place(entry) < from) continue;
            free |= patterns.mask(entry);
            by_entry_[entry] -= weight;
        }
        free = free - added;
        by_entry_[patterns.id_count()] += weight;
        for (const EntryId pattern : known_[row].patterns) {
            // A removed pattern's place is before every other.
            if (!patterns.mask(pattern).within(free) || patterns.place(pattern) < from) continue;
            free = free - patterns.mask(pattern);
            by_entry_[pattern] += weight;
        }
        bitmap::for_each_bit(std::array{free.low, free.high},
                             [&](Item item) { by_entry_[item] += weight; });
    }
    changes_.clear();
    by_entry_.drain([&](EntryId entry, Weight change) {
        if (change != 0) changes_.push_back({entry, change});
    });
    return engine_.size().gain(changes_, move.add);
}

}  // namespace tocsin::codetable
