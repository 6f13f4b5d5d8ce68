#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "tocsin/core/hash.hpp"
#include "tocsin/core/ragged.hpp"

namespace tocsin::simulate {

/// Random integers that are the same everywhere, which the standard distributions are not. Roll
/// once in an expression: the order in which operands are evaluated differs between compilers.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : counter_(stable_hash(seed)) {}

    template <typename Integer>
    Integer below(Integer bound) {
        return static_cast<Integer>(stable_hash(counter_++) % static_cast<std::uint64_t>(bound));
    }

    /// Both ends included.
    std::int64_t between(std::int64_t least, std::int64_t most) {
        return least + below(most - least + 1);
    }

    bool percent(int chance) { return below(100) < chance; }

    template <typename T>
    const T& pick(const std::vector<T>& choices) {
        return choices[below(choices.size())];
    }

    /// A few different numbers below `bound`, in rising order.
    std::vector<std::uint32_t> distinct(std::size_t count, std::size_t bound) {
        std::vector<std::uint32_t> drawn;
        while (drawn.size() < count) {
            const auto number = static_cast<std::uint32_t>(below(bound));
            if (std::ranges::find(drawn, number) == drawn.end()) drawn.push_back(number);
        }
        std::ranges::sort(drawn);
        return drawn;
    }

private:
    std::uint64_t counter_;
};

/// Draws numbers below `count` by Zipf's law, with the ranks dealt at random.
class Zipf {
public:
    Zipf(std::size_t count, Dice& dice) : by_rank_(indices(count)) {
        std::uint64_t total = 0;
        for (std::size_t rank = 0; rank < count; ++rank) {
            std::swap(by_rank_[rank], by_rank_[rank + dice.below(count - rank)]);
            total += (std::uint64_t{1} << 32) / (rank + 2);
            running_weights_.push_back(total);
        }
    }

    std::uint32_t draw(Dice& dice) const {
        const auto found =
            std::ranges::upper_bound(running_weights_, dice.below(running_weights_.back()));
        return by_rank_[found - running_weights_.begin()];
    }

private:
    std::vector<std::uint32_t> by_rank_;
    std::vector<std::uint64_t> running_weights_;
};

}  // namespace tocsin::simulate
