#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace tocsin::simulate {

enum class Scenario {
    /// Faults, noise and chatter at stations of very uneven load.
    network,
    /// Eight transactions at each station: too few to find its patterns without its neighbours.
    regions,
};

inline constexpr std::uint32_t fewest_types = 40;

/// What is not set takes the scenario's default.
struct Settings {
    Scenario scenario = Scenario::network;
    std::optional<std::uint32_t> stations{};
    std::optional<std::uint32_t> types{};
    /// These two belong to the network scenario alone.
    std::optional<std::int64_t> alarms{};
    std::optional<std::int64_t> days{};
    std::uint64_t seed = 1;
};

struct Totals {
    std::int64_t alarms;
    std::size_t stations;
    std::size_t types;
};

/// Writes the log, the topology and the truth into `folder`. The bytes depend on the settings
/// alone, and memory does not grow with the length of the log.
Totals write_simulation(const Settings& settings, const std::filesystem::path& folder,
                        bool overwrite);

}  // namespace tocsin::simulate
