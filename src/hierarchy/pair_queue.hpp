#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <limits>
#include <queue>
#include <set>
#include <span>
#include <vector>

#include "pair_counts.hpp"

namespace tocsin::hierarchy {

/// One rank's share of the pair counts, in the order of merging.
///
/// A pair whose count has fallen stays filed under the old count until that comes up.
///
/// A symbol with too many partners lists only the best, which keeps memory linear in the input.
/// The best of the others is its horizon: before the merges pass it, the symbol is counted again.
class PairQueue {
public:
    static constexpr Pair no_pair{std::numeric_limits<Symbol>::max(),
                                  std::numeric_limits<Symbol>::max()};

    explicit PairQueue(PairCounts counts) : counts_(std::move(counts)) {}

    /// Takes the counts of a symbol's pairs with older symbols, of which it keeps the `most` best.
    void list(Symbol symbol, std::span<CountedPair> pairs, std::size_t most);
    void lower(std::span<const CountedPair> losses) { counts_.lower(losses); }

    /// 0 if no pair is left.
    [[nodiscard]] Count highest_count();

    /// The first pairs of this count, which is the highest on any rank; at most `most`. One more
    /// pair ends the list: the first that may have the count and is left out, or else `no_pair`.
    [[nodiscard]] std::vector<Pair> propose(Count count, std::size_t most);

    /// The first symbols whose horizon has this count.
    [[nodiscard]] std::vector<Symbol> at_horizon(Count count, std::size_t most) const;

private:
    struct MergedEarlier {
        bool operator()(const CountedPair& a, const CountedPair& b) const {
            return a.count != b.count ? a.count > b.count : a.pair < b.pair;
        }
    };

    void file(Pair pair, Count count);
    void refile(std::span<const Pair> pairs);
    /// Whether the pair has this count. If not, files it under the one that it has.
    bool confirm(Pair pair, Count count);
    /// Whether any pair has the current count. If so, the top of `current_` does.
    bool settle_current();
    void make_current(Count count);
    [[nodiscard]] Count highest_listed();

    PairCounts counts_;

    Count current_count_ = 0;
    std::priority_queue<Pair, std::vector<Pair>, std::greater<>> current_;
    std::vector<Pair> proposed_;
    /// The pairs of lower counts, in no order, and those counts.
    absl::flat_hash_map<Count, std::vector<Pair>> waiting_;
    std::priority_queue<Count> waiting_counts_;

    std::set<CountedPair, MergedEarlier> horizons_;
    absl::flat_hash_map<Symbol, CountedPair> horizon_of_;
};

}  // namespace tocsin::hierarchy
