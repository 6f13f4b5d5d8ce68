#pragma once

#include <cstdint>

#include "tocsin/core/ids.hpp"

// Abseil's hashes differ between processes. These are the same on every rank and in every run, so
// they may decide where a row goes or which station is sampled.
namespace tocsin {

/// The finaliser of SplitMix64: every input bit reaches every output bit.
constexpr std::uint64_t stable_hash(std::uint64_t value) {
    value += 0x9e3779b97f4a7c15;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

constexpr std::uint64_t stable_hash(ItemSpan items) {
    std::uint64_t state = items.size();
    for (const Item item : items) state = (state ^ (state >> 29) ^ item) * 0x9fb21c651e98df25 + 1;
    return stable_hash(state);
}

}  // namespace tocsin
