#include "tocsin/codetable/pattern_index.hpp"

namespace tocsin::codetable {

PatternIndex::PatternIndex(std::size_t item_count, const Ragged<Item>& patterns)
    : by_rarest_item_(item_count) {
    for (Item item = 0; item < item_count; ++item) add_entry({&item, 1}, last_place);
    std::vector<EntryId> order;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        const EntryId pattern = add_entry(patterns[i], removed);
        if (!patterns[i].empty()) order.push_back(pattern);
    }
    set_order(std::move(order));
}

void PatternIndex::set_order(std::vector<EntryId> order) {
    for (const EntryId pattern : order_) {
        places_[pattern] = removed;
        by_rarest_item_[items(pattern).back()].clear();
    }
    order_ = std::move(order);
    spread_places();
    std::for_each(order_.rbegin(), order_.rend(), [&](EntryId pattern) { list(pattern); });
}

Ragged<Item> PatternIndex::in_order() const {
    Ragged<Item> patterns;
    for (const EntryId pattern : order_) patterns.push_back(items(pattern));
    return patterns;
}

EntryId PatternIndex::add_entry(ItemSpan items, Place place) {
    items_.push_back(items);
    masks_.push_back(ItemMask::of(items));
    places_.push_back(place);
    return id_count() - 1;
}

void PatternIndex::list(EntryId pattern) {
    const ItemSpan own = items(pattern);
    const auto from_end = [&](std::size_t count) {
        return own[own.size() - std::min(count, own.size())];
    };
    std::vector<Listed>& listed = by_rarest_item_[own.back()];
    const auto earlier = std::ranges::partition_point(
        listed, [&](const Listed& other) { return places_[other.id] > places_[pattern]; });
    listed.insert(earlier, {pattern, {from_end(2), from_end(3), from_end(4)}});
}

void PatternIndex::spread_places() {
    const auto gap = static_cast<Place>(last_place / (order_.size() + 2));
    Place place = removed;
    for (const EntryId pattern : order_) places_[pattern] = place += gap;
}

std::size_t PatternIndex::position(Place place) const {
    const auto place_of = [&](EntryId pattern) { return places_[pattern]; };
    return std::ranges::lower_bound(order_, place, {}, place_of) - order_.begin();
}

EntryId PatternIndex::find(ItemSpan items) const {
    if (items.size() == 1) return items.front();
    const ItemMask mask = ItemMask::of(items);
    for (const Listed& pattern : by_rarest_item_[items.back()]) {
        if (masks_[pattern.id] == mask && std::ranges::equal(items_[pattern.id], items))
            return pattern.id;
    }
    return no_entry;
}

EntryId PatternIndex::insert(ItemSpan items, EntryId before) {
    const Place next = place_or_last(before);
    const std::size_t index = position(next);
    const Place previous = index > 0 ? places_[order_[index - 1]] : removed;
    const EntryId pattern = add_entry(items, previous + (next - previous) / 2);
    order_.insert(order_.begin() + static_cast<std::ptrdiff_t>(index), pattern);
    if (places_[pattern] == previous) spread_places();
    list(pattern);
    return pattern;
}

void PatternIndex::remove(EntryId pattern) {
    order_.erase(order_.begin() + static_cast<std::ptrdiff_t>(position(places_[pattern])));
    std::erase_if(by_rarest_item_[items(pattern).back()],
                  [&](const Listed& listed) { return listed.id == pattern; });
    places_[pattern] = removed;
}

void PatternIndex::find_within(ItemSpan set, std::vector<EntryId>& found) const {
    found.clear();
    const ItemMask mask = ItemMask::of(set);
    for (const Item item : set) {
        for (const Listed& pattern : by_rarest_item_[item]) {
            const ItemMask own = masks_[pattern.id];
            if (own.within(mask) &&
                (!own.has_rare() || std::ranges::includes(set, items_[pattern.id])))
                found.push_back(pattern.id);
        }
    }
    std::ranges::sort(found, {}, [&](EntryId pattern) { return places_[pattern]; });
}

void PatternIndex::cover(ItemSpan set, std::vector<EntryId>& used) const {
    find_within(set, used);
    keep_greedy_cover(
        set, [&](EntryId pattern) { return items_[pattern]; }, used);
}

}  // namespace tocsin::codetable
