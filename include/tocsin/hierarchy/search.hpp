#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tocsin/hierarchy/merges.hpp"
#include "tocsin/parallel/communicator.hpp"
#include "tocsin/store/job.hpp"

namespace tocsin::hierarchy {

struct Settings {
    /// At least 2.
    Count min_count = 2;
    std::optional<std::int64_t> max_merges;
};

/// Bounds on the memory of the search. None of them changes its result.
struct Limits {
    /// Pairs that all ranks together propose for one round.
    std::size_t round_pairs = 2048;
    /// Sets, of all ranks, that hold the pairs that one rank proposes.
    std::size_t round_sets = 1 << 15;
    /// Symbols of sets that a rank reads between two exchanges of counts.
    std::int64_t round_symbols = 1 << 17;
    /// The pairs of this many of the first items are counted in a matrix.
    Item matrix_items = 1024;
    /// A symbol in n sets keeps counts for its best `partners + partners_per_set` · n partners.
    std::size_t partners = 64;
    std::size_t partners_per_set = 4;
};

/// Sets in which equal ones are stored once: set i is `distinct[ids[i]]`.
struct SharedSets {
    Ragged<Symbol> distinct;
    std::vector<RowId> ids;
};

struct SearchResult {
    /// The same on every rank.
    Merges merges;
    /// This rank's sets after the merges, each in rising order.
    SharedSets sets;
};

/// Collective. Replaces the most frequent pair in the sets of all ranks by a token, again and
/// again. A step of the stage is one merge.
[[nodiscard]] SearchResult merge_pairs(const parallel::Communicator& ranks, Ragged<Item> my_sets,
                                       Item item_count, const Settings& settings,
                                       const store::Stage& stage = {}, const Limits& limits = {});

/// Makes the given merges in turn, in any sets.
[[nodiscard]] SharedSets replay_merges(Ragged<Item> sets, Item item_count, const Merges& merges);

}  // namespace tocsin::hierarchy
