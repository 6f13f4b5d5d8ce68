#include "tocsin/codetable/code_size.hpp"

#include <numeric>

namespace tocsin::codetable {
namespace {

Weight presence_of(Weight usage) { return std::min(usage, unit_weight); }

Bits to_bits(double bits) { return static_cast<Bits>(bits * one_bit); }

}  // namespace

inline CodeSize::Entry CodeSize::Totals::change(const Entry& entry, Weight by) {
    Entry changed{entry.usage + by, entry.spelling, 0};
    if (changed.usage > 0) {
        const double u = to_real(changed.usage);
        const double m = to_real(presence_of(changed.usage));
        changed.term = to_bits(m * entry.spelling - (u + m) * stable_log2(u));
    }
    usage += by;
    presence += presence_of(changed.usage) - presence_of(entry.usage);
    terms += changed.term - entry.term;
    return changed;
}

inline Bits CodeSize::Totals::settle() {
    bits = usage > 0 ? to_bits(to_real(usage + presence) * stable_log2(to_real(usage))) + terms : 0;
    return bits;
}

CodeSize::CodeSize(std::span<const Weight> item_supports) {
    const double occurrences = to_real(std::reduce(item_supports.begin(), item_supports.end()));
    for (const Weight support : item_supports) {
        const double spelling = support > 0 ? stable_log2(occurrences / to_real(support)) : 0;
        entries_.push_back(totals_.change({0, spelling, 0}, support));
    }
    totals_.settle();
}

double CodeSize::spelling(ItemSpan items) const {
    double bits = 0;
    for (const Item item : items) bits += entries_[item].spelling;
    return bits;
}

void CodeSize::add_entry(ItemSpan items) { entries_.push_back({0, spelling(items), 0}); }

Bits CodeSize::gain(std::span<const UsageChange> changes, ItemSpan new_items) const {
    Totals after = totals_;
    for (const auto& [entry, by] : changes) {
        after.change(entry < entries_.size() ? entries_[entry] : Entry{0, spelling(new_items), 0},
                     by);
    }
    return total() - after.settle();
}

Bits CodeSize::gain_of_union(EntryId first, EntryId second, Weight together) const {
    Totals after = totals_;
    after.change(entries_[first], -together);
    after.change(entries_[second], -together);
    after.change({0, spelling(first) + spelling(second), 0}, together);
    return total() - after.settle();
}

void CodeSize::apply(std::span<const UsageChange> changes) {
    for (const auto& [entry, by] : changes) entries_[entry] = totals_.change(entries_[entry], by);
    totals_.settle();
}

}  // namespace tocsin::codetable
