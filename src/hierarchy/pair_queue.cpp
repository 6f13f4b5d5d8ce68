#include "pair_queue.hpp"

#include <algorithm>

namespace tocsin::hierarchy {

void PairQueue::list(Symbol symbol, std::span<CountedPair> pairs, std::size_t most) {
    if (const auto old = horizon_of_.extract(symbol)) horizons_.erase(old.mapped());
    if (pairs.size() > most) {
        std::ranges::nth_element(pairs, pairs.begin() + std::ptrdiff_t(most), MergedEarlier());
        horizons_.insert(pairs[most]);
        horizon_of_[symbol] = pairs[most];
        pairs = pairs.first(most);
    }
    for (const CountedPair& counted : pairs) counts_.prefetch(counted.pair);
    for (const CountedPair& counted : pairs) {
        if (counts_.insert(counted)) file(counted.pair, counted.count);
    }
}

void PairQueue::file(Pair pair, Count count) {
    if (count == 0) return;
    if (count == current_count_) return current_.push(pair);
    const auto [bucket, is_new] = waiting_.try_emplace(count);
    if (is_new) waiting_counts_.push(count);
    bucket->second.push_back(pair);
}

void PairQueue::refile(std::span<const Pair> pairs) {
    constexpr std::size_t ahead = 16;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (i + ahead < pairs.size()) counts_.prefetch(pairs[i + ahead]);
        file(pairs[i], counts_[pairs[i]]);
    }
}

bool PairQueue::confirm(Pair pair, Count count) {
    const Count actual = counts_[pair];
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
