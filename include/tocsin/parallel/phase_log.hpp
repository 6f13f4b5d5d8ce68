#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tocsin/parallel/communicator.hpp"

namespace tocsin::parallel {

/// What one phase of a run cost. Compute time is processor time outside collectives, so it keeps
/// its meaning when ranks share cores.
struct PhaseCost {
    std::string name;
    double wall_seconds;
    double busiest_compute_seconds;
    double total_compute_seconds;
    std::int64_t collectives;
    std::int64_t busiest_bytes_sent;
    std::int64_t total_bytes_sent;
};

struct RunCost {
    std::vector<PhaseCost> phases;
    std::int64_t busiest_peak_bytes;
    std::int64_t total_peak_bytes;

    /// The share of all compute time that one rank spent while the others waited. Work that every
    /// rank repeats does not show here, but in a total that grows with the ranks.
    [[nodiscard]] double serial_share(int rank_count) const;
};

/// Accounts for the time, traffic and memory of a run, phase by phase.
class PhaseLog {
public:
    explicit PhaseLog(Communicator ranks) : ranks_(std::move(ranks)) {}

    /// Ends the current phase. All ranks begin the same phases.
    void begin(std::string name);

    /// Collective. The cost up to now.
    [[nodiscard]] RunCost summarise() const;

private:
    struct Reading {
        std::int64_t wall_micros, compute_micros, collectives, bytes_sent;
    };
    [[nodiscard]] Reading read() const;

    Communicator ranks_;
    std::vector<std::string> names_;
    std::vector<Reading> starts_;
};

/// Processor time of the calling thread.
[[nodiscard]] double cpu_seconds();

}  // namespace tocsin::parallel
