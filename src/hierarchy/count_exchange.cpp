#include "count_exchange.hpp"

namespace tocsin::hierarchy {

void CountExchange::deliver() {
    // Gains and losses share one message. What a rank has for itself stays where it is.
    Ragged<CountedPair> outgoing = std::move(received_);
    outgoing.clear();
    for (int rank = 0; rank < ranks_.size(); ++rank) {
        if (rank != ranks_.rank()) {
            outgoing.values.insert(outgoing.values.end(), gains_[rank].begin(), gains_[rank].end());
            outgoing.push_back(losses_[rank]);
        } else {
            outgoing.close_list();
        }
    }
    received_ = ranks_.exchange(std::move(outgoing));
    unread_ = {gains_[ranks_.rank()], losses_[ranks_.rank()]};
    for (std::size_t rank = 0; rank < received_.size(); ++rank) {
        if (!received_[rank].empty()) unread_.emplace_back(received_[rank]);
    }
}

void CountExchange::take_gains(Symbol newer, Tally<Count>& tally) {
    for (std::span<const CountedPair>& unread : unread_) {
        std::size_t taken = 0;
        for (const auto& [pair, count] : unread) {
            if (pair.newer != newer || count < 0) break;
            tally[pair.older] += count;
            ++taken;
        }
        unread = unread.subspan(taken);
    }
}

void CountExchange::clear() {
    for (auto& list : gains_) list.clear();
    for (auto& list : losses_) list.clear();
}

}  // namespace tocsin::hierarchy
