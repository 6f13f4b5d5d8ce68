#pragma once

#include <vector>

#include "tocsin/core/graph.hpp"
#include "tocsin/input/parsed_input.hpp"
#include "tocsin/parallel/communicator.hpp"
#include "tocsin/parallel/partition.hpp"

namespace tocsin::input {

struct Windowing {
    enum class Kind {
        /// A window opens at a station's first alarm that is in no window yet.
        burst,
        /// Windows start at multiples of their length since the epoch.
        fixed
    };

    Kind kind = Kind::burst;
    Millis length = 300'000;
};

/// The sets to mine. Each rank holds one run of them, and the runs of ranks 0, 1, ... in turn are
/// the whole input in order: by station and then time, or as in the .dat files.
struct Transactions {
    /// By falling support; on a tie in natural order.
    Names item_names;
    /// In natural order; none for .dat files.
    Names station_names;
    Graph graph;
    RowCounts rows;
    /// The stations whose transactions each rank holds.
    parallel::Partition homes;

    Ragged<Item> sets;
    /// For each set of a log; empty for .dat files.
    std::vector<StationId> stations;
    std::vector<Millis> starts;

    [[nodiscard]] bool is_log() const { return !station_names.empty(); }
};

/// Collective. Sends a log's alarms to their stations' ranks and cuts them into windows.
[[nodiscard]] Transactions make_transactions(const parallel::Communicator& ranks, ParsedInput input,
                                             const Windowing& windowing);

}  // namespace tocsin::input
