#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "tocsin/core/graph.hpp"
#include "tocsin/core/ids.hpp"
#include "tocsin/core/names.hpp"
#include "tocsin/core/ragged.hpp"

namespace tocsin::input {

/// In rising order of gravity, but `unknown` is not low.
enum class Severity : std::uint8_t { unknown, info, warning, minor, major, critical };

inline constexpr auto severity_names =
    std::to_array<std::string_view>({"unknown", "info", "warning", "minor", "major", "critical"});

inline constexpr Millis never_cleared = std::numeric_limits<Millis>::max();

/// One rank's alarms, in no order. A column that the log lacks is empty on every rank.
struct AlarmColumns {
    std::vector<StationId> station;
    std::vector<Item> type;
    std::vector<Millis> raised;
    std::vector<Millis> cleared;
    /// Values of `Severity`.
    std::vector<std::uint8_t> severity;
    std::vector<std::uint32_t> object;

    [[nodiscard]] std::size_t size() const { return station.size(); }
};

/// Calls `visit(name, column)` for each column of an `AlarmColumns`.
template <typename Columns, typename Visit>
void for_each_column(Columns& alarms, const Visit& visit) {
    visit("station", alarms.station);
    visit("type", alarms.type);
    visit("raised", alarms.raised);
    visit("cleared", alarms.cleared);
    visit("severity", alarms.severity);
    visit("object", alarms.object);
}

/// What became of the data rows of all files.
struct RowCounts {
    std::int64_t used = 0;
    std::int64_t clear = 0;
    std::int64_t duplicate = 0;
    std::int64_t filtered = 0;
    std::int64_t skipped = 0;
};

/// An input as it was read and as a run keeps it: an alarm log, or the sets of .dat files. Names
/// are in natural order. All but `alarms` and `sets` is the same on every rank.
struct ParsedInput {
    Names item_names;
    /// Those of the log and of the topology; none for .dat files.
    Names station_names;
    Names object_names;
    AlarmColumns alarms;
    /// This rank's run of the sets, in file order. The items of a set are distinct, in no order.
    Ragged<Item> sets;
    Graph graph;
    RowCounts rows;

    [[nodiscard]] bool is_log() const { return !station_names.empty(); }
};

}  // namespace tocsin::input
