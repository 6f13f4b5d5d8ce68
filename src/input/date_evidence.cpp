#include <algorithm>

#include "tocsin/core/error.hpp"
#include "tocsin/input/times.hpp"

namespace tocsin::input {
namespace {

/// The first three hold an example, as the digits of its numbers. A least value is kept as 100
/// minus that value, so that it is a maximum too.
enum Clue : std::size_t {
    only_day_first,
    only_month_first,
    either_order,
    never_year_first,
    most_first,
    least_first,
    most_year,
    least_year
};

std::string example_date(std::int64_t digits) {
    return fmt::format("{:02}/{:02}/{:02}", digits / 1'000'000, digits / 10'000 % 100,
                       digits % 10'000);
}

}  // namespace

void DateEvidence::add(int first, int second, int year, bool has_short_year,
                       bool may_be_year_first) {
    const auto note = [&](Clue clue, std::int64_t value) {
        maxima_[clue] = std::max(maxima_[clue], value);
    };
    const std::int64_t digits = first * 1'000'000 + second * 10'000 + year;
    if (first > 12) {
        note(only_day_first, digits);
    } else if (second > 12) {
        note(only_month_first, digits);
    } else if (first != second) {
        note(either_order, digits);
    }
    if (!has_short_year) return;
    note(never_year_first, may_be_year_first ? 0 : 1);
    note(most_first, first);
    note(least_first, 100 - first);
    note(most_year, year);
    note(least_year, 100 - year);
}

DateOrder DateEvidence::shown_order() const {
    const bool shows_day_first = maxima_[only_day_first] != 0;
    if (shows_day_first == (maxima_[only_month_first] != 0)) return DateOrder::unknown;
    return shows_day_first ? DateOrder::day_first : DateOrder::month_first;
}

DateOrder DateEvidence::settle(DateOrder fallback, std::string_view file) const {
    if (maxima_[only_day_first] != 0 && maxima_[only_month_first] != 0) {
        throw bad_input(
            "{} has dates with the day first ({}) and with the month first ({}); --date-order dmy "
            "or mdy shows the rows that differ",
            file, example_date(maxima_[only_day_first]), example_date(maxima_[only_month_first]));
    }
    // In 26/04/11 the year is at the end that varies less.
    if (maxima_[most_first] != 0 && maxima_[never_year_first] == 0 &&
        maxima_[most_first] + maxima_[least_first] <= maxima_[most_year] + maxima_[least_year]) {
        throw bad_input(
            "{}: its dates do not show which number is the year; give --date-order dmy, mdy or ymd",
            file);
    }
    const DateOrder order = shown_order() != DateOrder::unknown ? shown_order() : fallback;
    if (order == DateOrder::unknown && maxima_[either_order] != 0) {
        throw bad_input(
            "{}: dates such as {} are ambiguous, as the day or the month may come first; give "
            "--date-order dmy or mdy",
            file, example_date(maxima_[either_order]));
    }
    return order;
}

}  // namespace tocsin::input
