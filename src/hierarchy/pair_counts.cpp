#include "pair_counts.hpp"

#include <algorithm>
#include <array>

namespace tocsin::hierarchy {

Count PairCounts::operator[](Pair pair) const {
    if (is_in_matrix(pair)) return matrix_[pair.index()] >= min_count_ ? matrix_[pair.index()] : 0;
    const auto entry = others_.find(pair);
    return entry != others_.end() ? entry->second : 0;
}

// GCC drops a call that does nothing but prefetch, unless `flatten` inlines it first.
[[gnu::flatten]] void PairCounts::prefetch(Pair pair) const {
    if (is_in_matrix(pair)) return __builtin_prefetch(&matrix_[pair.index()]);
    others_.prefetch(pair);
}

bool PairCounts::insert(const CountedPair& counted) {
    if (!is_in_matrix(counted.pair)) return others_.try_emplace(counted.pair, counted.count).second;
    return std::exchange(matrix_[counted.pair.index()], counted.count) < min_count_;
}

// Each step is a loop of its own, without branches on the counts, so that the lookups overlap.
[[gnu::flatten]] void PairCounts::lower(std::span<const CountedPair> losses) {
    constexpr std::size_t block_size = 128;
    std::array<CountedPair, block_size> direct;
    std::array<CountedPair, block_size> hashed;
    std::array<Pair, block_size> fallen;
    for (std::size_t first = 0; first < losses.size(); first += block_size) {
        std::size_t direct_count = 0;
        std::size_t hashed_count = 0;
        for (const auto& loss :
             losses.subspan(first, std::min(block_size, losses.size() - first))) {
            hashed[hashed_count] = loss;
            direct[direct_count] = loss;
            hashed_count += is_in_matrix(loss.pair) ? 0 : 1;
            direct_count += is_in_matrix(loss.pair) ? 1 : 0;
        }
        for (const auto& loss : std::span(hashed).first(hashed_count)) others_.prefetch(loss.pair);
        for (const auto& [pair, loss] : std::span(direct).first(direct_count)) {
            matrix_[pair.index()] += loss;
        }
        std::size_t fallen_count = 0;
        for (const auto& [pair, loss] : std::span(hashed).first(hashed_count)) {
            const auto entry = others_.find(pair);
            if (entry == others_.end()) continue;
            fallen[fallen_count] = pair;
            fallen_count += (entry->second += loss) < min_count_ ? 1 : 0;
        }
        for (const Pair pair : std::span(fallen).first(fallen_count)) others_.erase(pair);
    }
}

}  // namespace tocsin::hierarchy
