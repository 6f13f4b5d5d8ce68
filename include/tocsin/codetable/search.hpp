#pragma once

#include <cstdint>
#include <vector>

#include "tocsin/codetable/code_size.hpp"
#include "tocsin/core/itemset_table.hpp"
#include "tocsin/counting/min_support.hpp"
#include "tocsin/parallel/communicator.hpp"
#include "tocsin/store/job.hpp"

namespace tocsin::codetable {

enum class Search { slim, krimp };

/// How long Slim goes on trying to escape the optimum that it first reaches.
enum class Effort { low, normal, high };

struct SearchSettings {
    Search search = Search::slim;
    /// A pattern that is used less is no pattern.
    Weight least_usage = 0;
    bool shows_progress = false;

    Effort effort = Effort::normal;

    /// Krimp's candidates.
    bool closed_only = false;
    counting::MinSupport min_support{};
    std::int64_t max_candidates = 1'000'000'000;
    /// With too many candidates, raise the support instead of refusing.
    bool may_raise_support = false;
    /// How many candidates a rank holds at a time, in at most 80 bytes each.
    std::size_t band_capacity = 8'000'000;
};

/// A mined code table, the same on every rank.
struct CodeTable {
    /// In cover order.
    Ragged<Item> patterns;
    /// By entry: the single items, and then the patterns.
    std::vector<Weight> usages;
    Bits standard_bits = 0;
    Bits compressed_bits = 0;

    [[nodiscard]] std::size_t item_count() const { return usages.size() - patterns.size(); }
    [[nodiscard]] Weight usage_of_pattern(std::size_t index) const {
        return usages[item_count() + index];
    }

    [[nodiscard]] store::Arrays to_arrays() const;
    [[nodiscard]] static CodeTable from_arrays(const store::Arrays& arrays);
};

/// What to mine: this rank's share of the distinct rows, and the patterns to start from, in order.
struct Problem {
    const WeightedRows& rows;
    std::size_t item_count;
    const Ragged<Item>& start;
};

/// Collective. Finds the patterns that compress the rows best. The result does not depend on how
/// the rows are spread or ordered, nor on resumes.
[[nodiscard]] CodeTable mine(const parallel::Communicator& ranks, const Problem& problem,
                             const SearchSettings& settings, const store::Stage& stage = {});

/// Collective. The weight of the rows that hold each pattern.
[[nodiscard]] std::vector<Weight> supports(const parallel::Communicator& ranks,
                                           const Problem& problem, const Ragged<Item>& patterns);

}  // namespace tocsin::codetable
