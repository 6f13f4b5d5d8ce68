#include "reconcile.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "by_station.hpp"

namespace tocsin::input {
namespace {

struct Event {
    Millis time;
    Millis cleared;
    std::uint64_t instance;
    StationId station;
    Item type;
    std::uint32_t object;
    SeverityCode severity;
    /// A duplicate, or a clear that has found its instance.
    bool is_spent;

    [[nodiscard]] bool is_clear() const { return severity == says_cleared; }
};

Ragged<Event> events_by_station(LogRows& rows, std::size_t station_count) {
    const AlarmColumns columns = std::exchange(rows.columns, {});
    const std::vector<std::uint64_t> instances = std::exchange(rows.instances, {});
    return group_into_lists<Event>(station_count, [&](const auto& emit) {
        for (std::size_t row = 0; row < columns.size(); ++row) {
            emit(columns.station[row],
                 Event{columns.raised[row], rows.has_cleared ? columns.cleared[row] : never_cleared,
                       rows.has_instance ? instances[row] : 0, columns.station[row],
                       columns.type[row], rows.has_object ? columns.object[row] : 0,
                       rows.has_severity ? columns.severity[row] : SeverityCode{0}, false});
        }
    });
}

/// Within an instance, later states come later: a row with a cleared time follows one without.
auto instance_order(const Event& event) {
    return std::tuple(event.instance, event.time, event.is_clear(), event.type,
                      event.cleared != never_cleared, event.cleared, event.severity, event.object);
}

/// An id may be used again after its alarm has ended.
bool continues(const Event& row, const Event& alarm, bool needs_equal_time) {
    return row.type == alarm.type &&
           (row.time == alarm.time || (!needs_equal_time && row.time <= alarm.cleared));
}

void merge_instances(std::span<Event> events, bool needs_equal_time) {
    std::ranges::sort(events, [](const Event& left, const Event& right) {
        if (left.instance != right.instance) return left.instance < right.instance;
        return instance_order(left) < instance_order(right);
    });
    Event* alarm = nullptr;
    for (Event& row : events) {
        const bool has_alarm =
            alarm != nullptr && row.instance != 0 && row.instance == alarm->instance;
        if (row.is_clear()) {
            row.is_spent = has_alarm && !needs_equal_time;
            if (row.is_spent) alarm->cleared = std::min(alarm->cleared, row.time);
        } else if (has_alarm && continues(row, *alarm, needs_equal_time)) {
            row.is_spent = true;
            if (row.cleared != never_cleared) alarm->cleared = row.cleared;
            if (row.severity != static_cast<SeverityCode>(Severity::unknown)) {
                alarm->severity = row.severity;
            }
        } else {
            alarm = &row;
        }
    }
}

/// A clear ends all open alarms of its object and type, since a repeated raise is cleared once.
void match_clears(std::span<Event> events) {
    std::ranges::sort(events, std::greater(), [](const Event& event) {
        return std::tuple(event.object, event.type, event.time, event.is_clear());
    });
    const Event* next_clear = nullptr;
    for (Event& row : events) {
        if (row.is_spent) continue;
        if (row.is_clear()) {
            next_clear = &row;
        } else if (next_clear != nullptr && next_clear->object == row.object &&
                   next_clear->type == row.type && row.cleared == never_cleared) {
            row.cleared = next_clear->time;
        }
    }
}

void keep_alarms(const std::vector<Event>& events, LogRows& rows) {
    AlarmColumns& columns = rows.columns;
    for_each_column(columns, [&](auto /*name*/, auto& column) { column.reserve(events.size()); });
    for (const Event& event : events) {
        if (event.is_clear() || event.is_spent) {
            ++(event.is_clear() ? rows.counts.clear : rows.counts.duplicate);
            continue;
        }
        columns.station.push_back(event.station);
        columns.type.push_back(event.type);
        columns.raised.push_back(event.time);
        if (rows.has_cleared) columns.cleared.push_back(event.cleared);
        if (rows.has_severity) columns.severity.push_back(event.severity);
        if (rows.has_object) columns.object.push_back(event.object);
    }
}

}  // namespace

void reconcile(const parallel::Communicator& ranks, LogRows& rows, std::size_t station_count,
               bool ids_may_be_row_numbers) {
    const bool has_clears = ranks.sum(std::ranges::count(rows.columns.severity, says_cleared)) > 0;
    if (!has_clears && !rows.has_instance) return;

    const parallel::Partition homes = homes_of(ranks, rows.columns.station, station_count);
    Ragged<Event> events = send_home(ranks, events_by_station(rows, station_count), homes);
    for (std::size_t station = 0; station < events.size(); ++station) {
        if (rows.has_instance) merge_instances(events[station], ids_may_be_row_numbers);
        if (has_clears) match_clears(events[station]);
    }
    rows.has_cleared |= has_clears;
    keep_alarms(events.values, rows);
}

}  // namespace tocsin::input
