#pragma once

#include <vector>

#include "dictionary_covers.hpp"
#include "tocsin/codetable/search.hpp"
#include "tocsin/sharing/loans.hpp"
#include "tocsin/sharing/station_code.hpp"

namespace tocsin::sharing {

/// A station's weighted rows, over only the items that they have, so that a small station is a
/// small problem however large the network is.
struct StationProblem {
    WeightedRows rows;
    /// The dictionary's patterns that could be the station's.
    Ragged<Item> start;
    /// By the problem's own number, an item's number in the log.
    Itemset items;
    Weight least_usage = 0;
};

/// Turns one station after another into a problem, and its mined table into a code.
class StationMiner {
public:
    StationMiner(const StationLog& log, const NetworkCode& network, DictionaryCovers& covers,
                 const Samples& samples, Weight least_usage);

    /// Weighs the station's own samples and those of its loans.
    [[nodiscard]] StationProblem pose(StationId station, std::span<const Loan> by_link,
                                      std::span<const Loan> by_likeness);
    /// For the problem that was posed last.
    [[nodiscard]] StationCode finish(const StationProblem& problem,
                                     const codetable::CodeTable& table);

private:
    struct RowWeight {
        double borrowed;
        double lenders_count;
        double count;
        double recent_count;
    };
    struct Row {
        SetId set;
        /// The weight in the code, where later transactions may count more.
        Weight recent;
    };

    /// Returns how many transactions the loans come to.
    double borrow(std::span<const Loan> loans, float Borrowing::*amount);
    [[nodiscard]] Ragged<Item> likely_patterns(const StationProblem& problem);

    const StationLog& log_;
    const NetworkCode& network_;
    DictionaryCovers& covers_;
    const Samples& samples_;
    Weight least_usage_;
    Coder coder_;

    StationCode code_;
    std::vector<Row> rows_;
    Tally<RowWeight> by_set_;
    Tally<Item> local_items_;
    Tally<Weight> by_entry_;
};

}  // namespace tocsin::sharing
