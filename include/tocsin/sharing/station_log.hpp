#pragma once

#include <vector>

#include "tocsin/core/graph.hpp"
#include "tocsin/core/itemset_table.hpp"
#include "tocsin/input/transactions.hpp"
#include "tocsin/parallel/partition.hpp"

namespace tocsin::sharing {

using SetId = std::uint32_t;

/// One distinct itemset of a station.
struct Sample {
    SetId set;
    std::uint32_t count;
    /// The count with later transactions weighing more. A station's total is that of its counts.
    float recent_count;
    /// What the station lends of it: the α of the density estimate.
    float coefficient;
};

/// By station, in the order in which each first saw them. Empty for a station that is not at hand.
using Samples = Ragged<Sample>;

/// From `begin` up to but without `end`.
struct Period {
    Millis begin;
    Millis end;
};

/// The transactions of the stations that are at home on this rank, with each itemset kept once.
class StationLog {
public:
    /// Collective.
    StationLog(parallel::Communicator ranks, const input::Transactions& transactions);

    [[nodiscard]] const parallel::Communicator& ranks() const { return ranks_; }
    [[nodiscard]] const Graph& graph() const { return graph_; }
    [[nodiscard]] std::size_t station_count() const { return events_.size(); }
    [[nodiscard]] std::size_t item_count() const { return item_count_; }
    /// The stations at home here.
    [[nodiscard]] const std::vector<StationId>& residents() const { return residents_; }
    /// Of the whole log.
    [[nodiscard]] Period period() const { return period_; }
    [[nodiscard]] ItemSpan items(SetId set) const { return sets_.sets()[set]; }
    [[nodiscard]] std::size_t set_count() const { return sets_.size(); }

    /// Collective. The time before which the given share of the period lies. One stray date would
    /// leave next to nothing on one side, so it moves until neither is far short of its share of
    /// the transactions.
    [[nodiscard]] Millis cut(Period period, double share) const;

    /// Collective. This rank's share of the distinct transactions of all stations.
    [[nodiscard]] WeightedRows pooled_rows(Period period) const;

    /// The samples of some residents, in rising order. A transaction of age a, as a share of the
    /// period, weighs 1 / (1 + recency · a) in the recent counts.
    [[nodiscard]] Samples samples(std::span<const StationId> stations, Period period,
                                  double recency = 0) const;

    /// Collective. Gets the samples of any stations, in rising order, from the `at_home` of their
    /// ranks.
    [[nodiscard]] Samples fetch(std::span<const StationId> stations, const Samples& at_home);

private:
    struct Event {
        Millis start;
        SetId set;
    };

    [[nodiscard]] std::span<const Event> events(StationId station, Period period) const;

    parallel::Communicator ranks_;
    Graph graph_;
    std::size_t item_count_;
    parallel::Partition homes_;
    std::vector<StationId> residents_;
    Period period_{};
    ItemsetTable sets_;
    Ragged<Event> events_;
};

[[nodiscard]] std::int64_t count_transactions(std::span<const Sample> samples);

/// Sorts, and drops repeats.
void make_station_set(std::vector<StationId>& stations);

}  // namespace tocsin::sharing
