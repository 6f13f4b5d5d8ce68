#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "patterns.hpp"
#include "tocsin/input/read_input.hpp"

namespace tocsin::input {

/// The conditions of --where, for one file's columns.
class RowFilter {
public:
    RowFilter(const Names& conditions, const Header& header, std::string_view file);

    [[nodiscard]] bool keeps(const Record& record) const {
        return tests_.empty() || passes(record);
    }

private:
    struct Test {
        bool is_negated;
        std::string text;
        std::optional<Pattern> pattern;
    };

    [[nodiscard]] bool passes(const Record& record) const;

    /// A cell must pass one of its plain tests, if it has any, and all of its negated ones.
    std::map<std::size_t, std::vector<Test>> tests_;
};

/// The times that --from, --until and --exclude-periods leave out.
class TimeFilter {
public:
    /// Collective.
    TimeFilter(const parallel::Communicator& ranks, const InputOptions& options);

    /// Collective. Removes the alarms that were raised in such a time. Returns this rank's count.
    std::int64_t apply(const parallel::Communicator& ranks, AlarmColumns& alarms,
                       const Names& station_names) const;

private:
    struct Period {
        Millis start;
        Millis end;
    };

    void read_periods(const parallel::Communicator& ranks, const InputOptions& options);
    void check_against_log(Millis latest_alarm, const Names& station_names) const;

    /// By station, and under "" for all stations. Sorted, and apart from each other.
    std::map<std::string, std::vector<Period>> periods_;
};

}  // namespace tocsin::input
