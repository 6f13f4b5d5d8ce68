#pragma once

#include <span>
#include <vector>

#include "tocsin/core/tally.hpp"
#include "tocsin/hierarchy/merges.hpp"
#include "tocsin/parallel/communicator.hpp"
#include "tocsin/parallel/partition.hpp"

namespace tocsin::hierarchy {

/// Carries what a rank has counted in its own sets to the ranks that own those pairs.
class CountExchange {
public:
    explicit CountExchange(const parallel::Communicator& ranks)
        : ranks_(ranks), gains_(ranks.size()), losses_(ranks.size()) {}

    /// Part of a pair's whole count. All ranks go through the newer symbols in the same order.
    void gain(Pair pair, Count count) { gains_[owner(pair)].push_back({pair, count}); }
    void lose(Pair pair, Count count) { losses_[owner(pair)].push_back({pair, -count}); }

    /// Collective.
    void deliver();

    /// Adds up what arrived for the next newer symbol, by older symbol.
    void take_gains(Symbol newer, Tally<Count>& tally);
    /// What is left after all gains were taken: a list from each rank, with negative counts.
    [[nodiscard]] std::span<const std::span<const CountedPair>> losses() const { return unread_; }

    void clear();

private:
    [[nodiscard]] int owner(Pair pair) const {
        return parallel::rank_of_hash(pair.key() * 0x9e3779b97f4a7c15, ranks_.size());
    }

    const parallel::Communicator& ranks_;
    std::vector<std::vector<CountedPair>> gains_;
    std::vector<std::vector<CountedPair>> losses_;
    Ragged<CountedPair> received_;
    std::vector<std::span<const CountedPair>> unread_;
};

}  // namespace tocsin::hierarchy
