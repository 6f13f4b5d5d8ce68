#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "tocsin/output/json.hpp"
#include "tocsin/sharing/fit.hpp"
#include "tocsin/sharing/truth.hpp"

namespace tocsin::sharing {

/// Stations are grouped by their transactions in training: from each of these up to the next.
inline constexpr std::array<std::int64_t, 5> history_bands{0, 1, 5, 20, 100};

/// Bits on the held-out transactions of some stations.
struct HeldOutBits {
    std::int64_t stations = 0;
    std::int64_t transactions = 0;
    double per_transaction = 0;
    double station_mean = 0;
};

/// Means over the stations that have planted patterns.
struct Recovery {
    double precision = 0;
    double recall = 0;
    double f1 = 0;
};

struct Outcome {
    std::string name;
    /// For kernel sharing.
    std::optional<Settings> settings;
    HeldOutBits overall;
    std::array<HeldOutBits, history_bands.size()> by_history;
    std::optional<Recovery> recovery;
};

/// Collective. Fits both baselines, kernel sharing, and kernel sharing without each of its parts,
/// and measures them on the rest of the log. Each variant validates its own settings.
[[nodiscard]] std::vector<Outcome> evaluate(const Training& training, const FixedSettings& fixed,
                                            const Truth& truth, const store::Stage& stage = {});

[[nodiscard]] std::vector<output::JsonObject> outcomes_as_json(
    const std::vector<Outcome>& outcomes);
/// A table, and whether the links help.
[[nodiscard]] std::string describe_outcomes(const std::vector<Outcome>& outcomes);

}  // namespace tocsin::sharing
