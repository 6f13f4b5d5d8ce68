#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace tocsin::input {

/// The parts of a date and time as they stand in a text. The date is not yet checked.
struct WrittenTime {
    enum class Layout {
        year_month_day,
        /// Day and month in either order, then the year.
        year_last,
        /// The same with a year of two digits, which might also be the first number.
        short_year
    };

    Layout layout = Layout::year_month_day;
    std::array<int, 3> date{};
    bool starts_with_two_digits = false;
    bool has_clock = false;
    int millis_of_day = 0;
    std::optional<int> offset_minutes;
    bool is_summer_time = false;
};

[[nodiscard]] std::optional<WrittenTime> scan_time(std::string_view text);

/// "14:05:09" or "2:05 PM", without a date.
[[nodiscard]] bool is_time_of_day(std::string_view text);

/// "+05:30" or "UTC-3".
[[nodiscard]] std::optional<int> scan_offset_minutes(std::string_view text);

[[nodiscard]] constexpr int full_year(int two_digits) {
    return two_digits + (two_digits < 69 ? 2000 : 1900);
}

}  // namespace tocsin::input
