#include "union_queue.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "tocsin/core/hash.hpp"

namespace tocsin::codetable {
namespace {

constexpr std::size_t unions_per_entry = 64;
constexpr EntryId pairs_per_exchange = 1 << 21;
constexpr std::size_t recounts_per_collective = 4;
/// A count stays fresh while its entries' usages change by less than one part of it in this many.
constexpr Weight drift_parts = 50;

struct PairCount {
    EntryId entry;
    EntryId partner;
    Weight together;
};

/// A total order, so the heap's arrangement never shows.
constexpr auto promises_less = [](const Union& a, const Union& b) {
    return std::tie(a.promise, b.first, b.second, a.together, a.first_usage, a.second_usage) <
           std::tie(b.promise, a.first, a.second, b.together, b.first_usage, b.second_usage);
};

}  // namespace

Bits UnionQueue::allowance(EntryId first, EntryId second, Weight together) const {
    if (together < 2 * unit_weight) return 0;
    const CodeSize& size = engine_.size();
    return static_cast<Bits>(temper_.allowance * (size.spelling(first) + size.spelling(second)) *
                             one_bit);
}

std::optional<Union> UnionQueue::estimate(EntryId first, EntryId second, Weight together) const {
    if (together == 0 || together < engine_.least_usage()) return std::nullopt;
    const CodeSize& size = engine_.size();
    const Weight first_usage = size.usage(first);
    const Weight second_usage = size.usage(second);
    // Most pairs take little from either entry and meet about as often as by chance.
    if (2 * together <= std::min(first_usage, second_usage)) {
        const double count = to_real(together);
        const double lift =
            count * to_real(size.usage_sum()) / (to_real(first_usage) * to_real(second_usage));
        const double cost =
            (size.spelling(first) + size.spelling(second)) * (1 - temper_.allowance);
        if (count * stable_log2(lift) < std::min(count, 1.0) * cost) return std::nullopt;
    }
    const Bits promise =
        size.gain_of_union(first, second, together) + allowance(first, second, together);
    if (promise <= 0) return std::nullopt;
    const double luck =
        static_cast<double>(stable_hash(temper_.seed ^ (std::uint64_t{first} << 32 | second)) >>
                            11) *
        0x1p-53;
    return Union{promise - static_cast<Bits>(static_cast<double>(promise) * luck * temper_.blur),
                 together,
                 first_usage,
                 second_usage,
                 first,
                 second};
}

bool UnionQueue::is_commoner(EntryId partner, EntryId entry) const {
    const CodeSize& size = engine_.size();
    return std::pair(size.usage(partner), partner) > std::pair(size.usage(entry), entry);
}

bool UnionQueue::is_fresh(const Union& candidate) const {
    const CodeSize& size = engine_.size();
    const Weight drift = std::abs(size.usage(candidate.first) - candidate.first_usage) +
                         std::abs(size.usage(candidate.second) - candidate.second_usage);
    return drift * drift_parts <= candidate.together;
}

void UnionQueue::count_partners(EntryId entry) {
    RowCovers& covers = engine_.covers();
    partners_.grow(engine_.patterns().id_count());
    const std::span<const RowId> users = covers.users(entry);
    if (4 * users.size() < engine_.patterns().id_count()) {
        for (const RowId row : users) {
            partners_.update(covers.cover(row),
                             [weight = covers.weight(row)](Weight& sum) { sum += weight; });
        }
        return;
    }
    partners_.fill_densely([&](const auto& sum_of) {
        for (const RowId row : users) {
            const Weight weight = covers.weight(row);
            for (const EntryId partner : covers.cover(row)) sum_of(partner) += weight;
        }
    });
}

void UnionQueue::keep_best_of_tally(EntryId entry, bool only_commoner, std::vector<Union>& found) {
    const auto start = static_cast<std::ptrdiff_t>(found.size());
    partners_.drain([&](EntryId partner, Weight together) {
        if (partner == entry || (only_commoner && !is_commoner(partner, entry))) return;
        if (const auto candidate = estimate(entry, partner, together)) found.push_back(*candidate);
    });
    if (found.size() - start <= unions_per_entry) return;
    const auto end = found.begin() + start + unions_per_entry;
    std::nth_element(found.begin() + start, end, found.end(),
                     [](const Union& a, const Union& b) { return promises_less(b, a); });
    found.erase(end, found.end());
}

bool UnionQueue::is_usable(EntryId entry) const {
    return engine_.size().usage(entry) >= std::max<Weight>(engine_.least_usage(), 1);
}

// A pair belongs to the less used of its entries, so that a common entry's many good partners are
// not cut off.
void UnionQueue::refill() {
    const parallel::Communicator& ranks = engine_.ranks();
    heap_ =
        ranks.is_alone() ? best_of_all_entries() : ranks.all_gather(best_of_my_entries()).values;
    std::ranges::make_heap(heap_, promises_less);
}

std::vector<Union> UnionQueue::best_of_all_entries() {
    std::vector<Union> found;
    for (EntryId entry = 0; entry < engine_.patterns().id_count(); ++entry) {
        if (!is_usable(entry)) continue;
        count_partners(entry);
        keep_best_of_tally(entry, true, found);
    }
    return found;
}

// In batches, since one long row has as many pairs as its length squared.
std::vector<Union> UnionQueue::best_of_my_entries() {
    const EntryId id_count = engine_.patterns().id_count();
    const EntryId batch = std::max<EntryId>(engine_.ranks().size(), pairs_per_exchange / id_count);
    partners_.grow(id_count);
    std::vector<Union> found;
    for (EntryId begin = 0; begin < id_count; begin += batch)
        keep_best_of_my_entries(begin, std::min(begin + batch, id_count), found);
    return found;
}

void UnionQueue::keep_best_of_my_entries(EntryId begin, EntryId end, std::vector<Union>& found) {
    const parallel::Communicator& ranks = engine_.ranks();
    Ragged<PairCount> outgoing;
    for (int owner = 0; owner < ranks.size(); ++owner) {
        for (EntryId entry = begin + owner; entry < end; entry += ranks.size()) {
            if (!is_usable(entry)) continue;
            count_partners(entry);
            partners_.drain([&](EntryId partner, Weight together) {
                if (is_commoner(partner, entry))
                    outgoing.values.push_back({entry, partner, together});
            });
        }
        outgoing.close_list();
    }
    const Ragged<PairCount> incoming = ranks.exchange(std::move(outgoing));
    std::vector<std::span<const PairCount>> unread(incoming.size());
    for (std::size_t sender = 0; sender < unread.size(); ++sender)
        unread[sender] = incoming[sender];
    for (EntryId entry = begin + ranks.rank(); entry < end; entry += ranks.size()) {
        for (auto& counts : unread) {
            for (; !counts.empty() && counts.front().entry == entry; counts = counts.subspan(1)) {
                partners_[counts.front().partner] += counts.front().together;
            }
        }
        keep_best_of_tally(entry, true, found);
    }
}

void UnionQueue::add_unions_of(EntryId entry) {
    count_partners(entry);
    if (!engine_.ranks().is_alone()) {
        std::vector<parallel::KeyedSum> counts;
        partners_.drain([&](EntryId partner, Weight together) {
            counts.push_back({partner, together});
        });
        engine_.ranks().sum_sparse(counts);
        for (const auto& [partner, together] : counts)
            partners_[static_cast<EntryId>(partner)] = together;
    }
    std::vector<Union> found;
    keep_best_of_tally(entry, false, found);
    for (const Union& candidate : found) push(candidate);
}

void UnionQueue::push(const Union& candidate) {
    heap_.push_back(candidate);
    std::ranges::push_heap(heap_, promises_less);
}

void UnionQueue::recount(std::span<const Union> stale) {
    std::array<Weight, recounts_per_collective> counts{};
    for (std::size_t i = 0; i < stale.size(); ++i) {
        counts[i] = engine_.covers().co_usage(stale[i].first, stale[i].second);
    }
    engine_.ranks().sum_each(counts);
    for (std::size_t i = 0; i < stale.size(); ++i) {
        if (const auto fresh = estimate(stale[i].first, stale[i].second, counts[i])) push(*fresh);
    }
}

std::optional<Union> UnionQueue::pop() {
    const CodeSize& size = engine_.size();
    std::vector<Union> stale;
    while (!heap_.empty() || !stale.empty()) {
        if (stale.size() == recounts_per_collective ||
            (!stale.empty() && (heap_.empty() || is_fresh(heap_.front())))) {
            recount(stale);
            stale.clear();
            continue;
        }
        std::ranges::pop_heap(heap_, promises_less);
        Union top = heap_.back();
        heap_.pop_back();
        if (is_fresh(top)) return top;
        // The new usages alone often show that it is not worth counting yet.
        const auto bound =
            estimate(top.first, top.second,
                     std::min({top.together, size.usage(top.first), size.usage(top.second)}));
        if (!bound) continue;
        if (!heap_.empty() && bound->promise < heap_.front().promise) {
            top.promise = bound->promise;
            top.together = bound->together;
            push(top);
        } else {
            stale.push_back(top);
        }
    }
    return std::nullopt;
}

void UnionQueue::save(store::Arrays& state) const {
    std::vector<std::int64_t> fields;
    for (const Union& u : heap_) {
        fields.insert(fields.end(),
                      {u.promise, u.together, u.first_usage, u.second_usage, u.first, u.second});
    }
    state.put("queue", std::move(fields));
    state.put_value("allowance", temper_.allowance);
    state.put_value("blur", temper_.blur);
    state.put_value("seed", temper_.seed);
}

void UnionQueue::restore(const store::Arrays& state) {
    temper_ = {state.get_value<double>("allowance"), state.get_value<double>("blur"),
               state.get_value<std::uint64_t>("seed")};
    const auto& fields = state.get<std::int64_t>("queue");
    for (auto f = fields.begin(); fields.end() - f >= 6; f += 6) {
        push({f[0], f[1], f[2], f[3], static_cast<EntryId>(f[4]), static_cast<EntryId>(f[5])});
    }
}

}  // namespace tocsin::codetable
