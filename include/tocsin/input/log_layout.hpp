#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "tocsin/input/header.hpp"

namespace tocsin::input {

/// What a column of a log may hold.
enum class Role {
    time,
    date,
    station,
    alarm,
    severity,
    previous_severity,
    cleared,
    state,
    instance,
    object
};

inline constexpr auto role_names = std::to_array<std::string_view>(
    {"time", "date", "station", "alarm", "severity", "previous severity", "cleared", "state",
     "instance", "object"});

/// "--time-column".
[[nodiscard]] std::string option_of(Role role);

/// The columns that the user named. "none" says that the log has no such column.
using ColumnChoices = std::map<Role, std::string>;

struct LogLayout {
    Header header;
    std::array<std::optional<std::size_t>, role_names.size()> columns;
    /// Whether times are dates rather than numbers, and whether they may be a spreadsheet's days.
    bool has_written_times = false;
    bool may_have_serial_times = false;
    /// Whether the instance column counts 1, 2, 3, as another file's may for other alarms.
    bool numbers_its_rows = false;

    [[nodiscard]] std::optional<std::size_t> operator[](Role role) const {
        return columns[static_cast<std::size_t>(role)];
    }
    /// "commas; header on line 1; time 'Occurred On', ...".
    [[nodiscard]] std::string describe() const;
};

[[nodiscard]] Header find_log_header(std::string_view head, const ColumnChoices& choices,
                                     std::string_view file);

/// Gives the columns their roles by their names and by the values in `head`. It is an error if the
/// time, the station or the alarm is missing and not chosen as "none", or if a choice is doubtful.
/// With `station_may_be_in_text`, the alarm column stands in for a missing station column.
[[nodiscard]] LogLayout find_log_layout(std::string_view head, Header header,
                                        const ColumnChoices& choices, bool station_may_be_in_text,
                                        std::string_view file);

}  // namespace tocsin::input
