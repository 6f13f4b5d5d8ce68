#pragma once

#include <cstddef>
#include <vector>

#include "tocsin/hierarchy/merges.hpp"

namespace tocsin::hierarchy {

/// A counter for each symbol. Reading and clearing them takes time only for those in use.
class Tally {
public:
    void allow(std::size_t symbol_count) {
        if (symbol_count < counts_.size()) return;
        counts_.resize(2 * symbol_count + 1);
        used_.resize(counts_.size());
    }

    /// `amount` is positive.
    void add(ItemSpan symbols, Count amount) {
        // A branch on whether a symbol is new would be mispredicted half of the time.
        std::size_t used_count = used_count_;
        for (const Symbol symbol : symbols) {
            used_[used_count] = symbol;
            used_count += counts_[symbol] == 0 ? 1 : 0;
            counts_[symbol] += amount;
        }
        used_count_ = used_count;
    }
    void add(Symbol symbol, Count amount) { add({&symbol, 1}, amount); }

    [[nodiscard]] Count operator[](Symbol symbol) const { return counts_[symbol]; }

    /// Calls `visit(symbol, count)` for each counter in use, and clears it.
    template <typename Visit>
    void drain(const Visit& visit) {
        for (const Symbol symbol : ItemSpan(used_).first(std::exchange(used_count_, 0))) {
            visit(symbol, std::exchange(counts_[symbol], 0));
        }
    }
    void clear() {
        drain([](Symbol, Count) {});
    }

private:
    std::vector<Count> counts_;
    std::vector<Symbol> used_;
    std::size_t used_count_ = 0;
};

}  // namespace tocsin::hierarchy
