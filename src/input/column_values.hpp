#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "tocsin/core/names.hpp"
#include "tocsin/input/header.hpp"

namespace tocsin::input {

/// The values of one column in a log's first rows, and what they look like.
class ColumnValues {
public:
    /// One for each column of the header.
    [[nodiscard]] static std::vector<ColumnValues> sample(std::string_view head,
                                                          const Header& header);

    [[nodiscard]] std::size_t rows() const { return cells_.size(); }
    [[nodiscard]] bool is_blank() const;
    [[nodiscard]] bool rarely_repeats() const;

    [[nodiscard]] bool holds_times_of_day() const;
    [[nodiscard]] bool holds_bare_dates() const;
    /// More of them than numbers.
    [[nodiscard]] bool holds_written_times() const;
    [[nodiscard]] bool holds_spreadsheet_days() const;
    /// Words and no dates, or only 0 and 1.
    [[nodiscard]] bool holds_flags() const;
    /// Raises, clears and acknowledgements: every value if `only`, else most.
    [[nodiscard]] bool holds_states(bool only) const;
    [[nodiscard]] bool counts_rows() const;

    /// Whether there are about as many values as alarms, each at one station.
    [[nodiscard]] bool identifies_alarms(const ColumnValues& stations) const;
    /// In how many rows this column differs from its first row with the same value of `key`.
    [[nodiscard]] std::size_t departures_from(const ColumnValues& key) const;

    bool operator==(const ColumnValues&) const = default;

private:
    [[nodiscard]] std::size_t distinct() const;
    /// The share of the filled cells that pass the test; 0 if none is filled.
    template <typename Test>
    [[nodiscard]] double share(const Test& test) const;

    Names cells_;
};

}  // namespace tocsin::input
