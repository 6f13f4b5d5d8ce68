#pragma once

#include <string>
#include <vector>

#include "tocsin/apply/run_model.hpp"
#include "tocsin/sharing/model.hpp"

namespace tocsin::apply {

/// What one station's new transactions cost.
struct StationScore {
    /// In the new log.
    StationId station;
    bool is_known;
    std::int64_t transactions;
    double bits;
    /// For one transaction, had the station gone on as it was.
    double expected_bits;

    /// The bits above those expected, over the root of the count: a long, mild change and a short,
    /// wild one both stand out, and a loud station does not by its size alone.
    [[nodiscard]] double surprise() const;
};

struct Scores {
    /// For each of this rank's transactions.
    std::vector<double> bits;
    /// Of all ranks, on the root, most surprising first.
    std::vector<StationScore> stations;
};

/// Collective. An unknown station has the network's code, and an unknown alarm type a length of its
/// own.
[[nodiscard]] Scores score(const parallel::Communicator& ranks, const RunInfo& run,
                           const sharing::Model& model, const input::Transactions& transactions);

/// JSON Lines, for this rank's transactions and for all stations.
[[nodiscard]] std::string transaction_lines(const Scores& scores,
                                            const input::Transactions& transactions);
[[nodiscard]] std::string station_lines(const Scores& scores, const Names& station_names);
[[nodiscard]] std::string describe_most_surprising(const Scores& scores, const Names& station_names,
                                                   std::size_t count);

}  // namespace tocsin::apply
