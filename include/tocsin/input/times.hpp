#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tocsin/core/ids.hpp"

namespace tocsin::input {

enum class DateOrder { unknown, day_first, month_first, year_first };

struct TimeOptions {
    /// Of times without an offset: a name such as Europe/Berlin, or +05:30. Empty for UTC.
    std::string zone;
    /// As for strptime, or "epoch" or "spreadsheet" for numbers. Empty for all the usual forms.
    std::string format;
    DateOrder date_order = DateOrder::unknown;
};

/// The two differ for a date such as 03/04/2026, until the order is known.
struct ParsedTime {
    Millis day_first;
    Millis month_first;

    [[nodiscard]] Millis in_order(DateOrder order) const {
        return order == DateOrder::month_first ? month_first : day_first;
    }
};

/// What the dates of a column say about their order.
class DateEvidence {
public:
    /// For a date whose numbers are written in this order.
    void add(int first, int second, int year, bool has_short_year, bool may_be_year_first);

    /// Unknown if the dates show no order, or both.
    [[nodiscard]] DateOrder shown_order() const;
    /// The order of the column, or `fallback` if it shows none. An error if that leaves a date
    /// open.
    [[nodiscard]] DateOrder settle(DateOrder fallback, std::string_view file) const;

    /// The evidence of several ranks is the maximum of each of these.
    [[nodiscard]] std::span<std::int64_t> maxima() { return maxima_; }

private:
    std::array<std::int64_t, 8> maxima_{};
};

/// Reads the times of one column.
class TimeParser {
public:
    explicit TimeParser(const TimeOptions& options);
    TimeParser(TimeParser&&) noexcept;
    TimeParser& operator=(TimeParser&&) noexcept;
    ~TimeParser();

    /// Nothing for a text that is no time with a date.
    [[nodiscard]] std::optional<ParsedTime> parse(std::string_view text);
    /// As `parse`, but throws `bad_input` with the option that helps.
    [[nodiscard]] ParsedTime require(std::string_view text);

    [[nodiscard]] DateEvidence& evidence();

private:
    class State;
    std::unique_ptr<State> state_;
};

/// "2026-04-11 00:02:17" in UTC, with milliseconds if there are any.
[[nodiscard]] std::string format_time(Millis time);

}  // namespace tocsin::input
