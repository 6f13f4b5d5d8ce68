#include "pair_queue.hpp"

#include <algorithm>
#include <array>

namespace tocsin::hierarchy {
namespace {

/// As many lookups as are fetched together.
constexpr std::size_t block_size = 64;

template <typename T>
std::span<T> take_block(std::span<T>& rest) {
    const std::span<T> block = rest.first(std::min(block_size, rest.size()));
    rest = rest.subspan(block.size());
    return block;
}

}  // namespace

// GCC drops a call that does nothing but prefetch, unless `flatten` inlines it first.
[[gnu::flatten]] void PairQueue::list(Symbol symbol, std::span<CountedPair> pairs,
                                      std::size_t most) {
    if (const auto old = horizon_of_.extract(symbol)) horizons_.erase(old.mapped());
    if (pairs.size() > most) {
        std::ranges::nth_element(pairs, pairs.begin() + std::ptrdiff_t(most), MergedEarlier());
        horizons_.insert(pairs[most]);
        horizon_of_[symbol] = pairs[most];
        pairs = pairs.first(most);
    }
    for (const auto& [pair, count] : pairs) counts_.prefetch(pair);
    for (const auto& [pair, count] : pairs) {
        if (counts_.try_emplace(pair, count).second) file(pair, count);
    }
}

[[gnu::flatten]] void PairQueue::lower(std::span<const CountedPair> losses) {
    // Erasing waits, since a branch on each count would keep the lookups from overlapping.
    std::array<Pair, block_size> fallen;
    while (!losses.empty()) {
        const auto block = take_block(losses);
        for (const auto& [pair, loss] : block) counts_.prefetch(pair);
        std::size_t fallen_count = 0;
        for (const auto& [pair, loss] : block) {
            const auto entry = counts_.find(pair);
            if (entry == counts_.end()) continue;
            fallen[fallen_count] = pair;
            fallen_count += (entry->second += loss) < min_count_ ? 1 : 0;
        }
        for (const Pair pair : std::span(fallen).first(fallen_count)) counts_.erase(pair);
    }
}

Count PairQueue::count_of(Pair pair) const {
    const auto entry = counts_.find(pair);
    return entry != counts_.end() ? entry->second : 0;
}

void PairQueue::file(Pair pair, Count count) {
    if (count == 0) return;
    if (count == current_count_) return current_.push(pair);
    const auto [bucket, is_new] = waiting_.try_emplace(count);
    if (is_new) waiting_counts_.push(count);
    bucket->second.push_back(pair);
}

[[gnu::flatten]] void PairQueue::refile(std::span<const Pair> pairs) {
    std::array<Count, block_size> counts{};
    while (!pairs.empty()) {
        const auto block = take_block(pairs);
        for (const Pair pair : block) counts_.prefetch(pair);
        std::ranges::transform(block, counts.begin(), [&](Pair pair) { return count_of(pair); });
        for (std::size_t i = 0; i < block.size(); ++i) file(block[i], counts[i]);
    }
}

bool PairQueue::confirm(Pair pair, Count count) {
    const Count actual = count_of(pair);
    if (actual != count) file(pair, actual);
    return actual == count;
}

bool PairQueue::settle_current() {
    while (!current_.empty() && !confirm(current_.top(), current_count_)) current_.pop();
    return !current_.empty();
}

Count PairQueue::highest_listed() {
    refile(proposed_);
    proposed_.clear();
    if (settle_current()) return current_count_;
    for (; !waiting_counts_.empty(); waiting_counts_.pop()) {
        const Count count = waiting_counts_.top();
        // Filing may move the buckets, so this one is taken out meanwhile.
        std::vector<Pair> pairs = std::move(waiting_.extract(count).mapped());
        while (!pairs.empty() && !confirm(pairs.back(), count)) pairs.pop_back();
        if (pairs.empty()) continue;
        waiting_[count] = std::move(pairs);
        return count;
    }
    return 0;
}

Count PairQueue::highest_count() {
    return std::max(highest_listed(), horizons_.empty() ? 0 : horizons_.begin()->count);
}

void PairQueue::make_current(Count count) {
    if (std::exchange(current_count_, count) == count || !waiting_.contains(count)) return;
    waiting_counts_.pop();
    refile(waiting_.extract(count).mapped());
}

std::vector<Pair> PairQueue::propose(Count count, std::size_t most) {
    make_current(count);
    const bool meets_horizon = !horizons_.empty() && horizons_.begin()->count == count;
    Pair end = meets_horizon ? horizons_.begin()->pair : no_pair;
    for (; settle_current() && current_.top() < end; current_.pop()) {
        if (proposed_.size() == most) {
            end = current_.top();
            break;
        }
        proposed_.push_back(current_.top());
    }
    std::vector<Pair> proposal = proposed_;
    proposal.push_back(end);
    return proposal;
}

std::vector<Symbol> PairQueue::at_horizon(Count count, std::size_t most) const {
    std::vector<Symbol> symbols;
    for (const CountedPair& horizon : horizons_) {
        if (horizon.count != count || symbols.size() == most) break;
        symbols.push_back(horizon.pair.newer);
    }
    return symbols;
}

}  // namespace tocsin::hierarchy
