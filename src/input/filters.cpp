#include "filters.hpp"

#include <absl/strings/match.h>

#include <algorithm>
#include <limits>

#include "cell_text.hpp"
#include "station_table.hpp"
#include "tocsin/core/error.hpp"
#include "tocsin/core/log.hpp"
#include "vocabulary.hpp"

namespace tocsin::input {
namespace {

Millis time_of_option(const std::string& text, std::string_view option, const TimeOptions& times) {
    TimeParser parser({times.zone, "", times.date_order});
    const auto time = parser.parse(trimmed(text));
    if (!time) {
        throw bad_input("{} {}: expected a time such as 2026-04-11 or '2026-04-11 14:30'", option,
                        in_quotes(text));
    }
    return time->in_order(parser.evidence().settle(DateOrder::unknown, option));
}

}  // namespace

RowFilter::RowFilter(const Names& conditions, const Header& header, std::string_view file) {
    for (const std::string& condition : conditions) {
        const std::size_t sign = condition.find_first_of("=~");
        if (sign == 0 || sign == std::string::npos) {
            throw bad_input("--where {}: expected COLUMN=TEXT, or !=, ~ or !~ for the =",
                            in_quotes(condition));
        }
        Test test{condition[sign - 1] == '!', clean_name(condition.substr(sign + 1)), {}};
        if (condition[sign] == '~') test.pattern.emplace(test.text, "--where");
        const std::string column = condition.substr(0, test.is_negated ? sign - 1 : sign);
        tests_[header.require(column, "--where", file)].push_back(std::move(test));
    }
}

bool RowFilter::passes(const Record& record) const {
    for (const auto& [column, tests] : tests_) {
        const std::string cell = clean_name(record[column]);
        bool is_wanted = std::ranges::all_of(tests, &Test::is_negated);
        for (const Test& test : tests) {
            const bool matches = test.pattern ? test.pattern->find_in(cell).has_value()
                                              : absl::EqualsIgnoreCase(cell, test.text);
            if (matches && test.is_negated) return false;
            is_wanted = is_wanted || matches;
        }
        if (!is_wanted) return false;
    }
    return true;
}

TimeFilter::TimeFilter(const parallel::Communicator& ranks, const InputOptions& options) {
    using Limits = std::numeric_limits<Millis>;
    const Filters& filters = options.filters;
    if (!filters.from.empty()) {
        periods_[""].push_back(
            {Limits::min(), time_of_option(filters.from, "--from", options.times)});
    }
    if (!filters.until.empty()) {
        periods_[""].push_back(
            {time_of_option(filters.until, "--until", options.times), Limits::max()});
    }
    if (!filters.periods.empty()) read_periods(ranks, options);

    for (auto& [station, periods] : periods_) {
        std::ranges::sort(periods, {}, &Period::start);
        std::vector<Period> apart;
        for (const Period& period : periods) {
            if (apart.empty() || period.start > apart.back().end) apart.push_back(period);
            apart.back().end = std::max(apart.back().end, period.end);
        }
        periods = std::move(apart);
    }
}

void TimeFilter::read_periods(const parallel::Communicator& ranks, const InputOptions& options) {
    const Table table(ranks, options.filters.periods, options.encoding, [](std::string_view name) {
        return is_column_name("period", name) || is_column_name("station", name);
    });
    const auto start = column_for("period start", table.header());
    const auto end = column_for("period end", table.header());
    const auto station = column_for("station", table.header());
    if (!start || !end) {
        throw bad_input("{}: expected the columns start, end and optionally station, but found {}",
                        table.name(), quoted_list(table.header().columns));
    }
    if (!station && table.header().columns.size() > 2) {
        log::warning("{} has no column named station, so its periods hold for all stations",
                     table.name());
    }

    TimeParser parser({options.times.zone, "", options.times.date_order});
    const auto times_in = [&](const Record& row) {
        return std::pair(parser.require(row[*start]), parser.require(row[*end]));
    };
    table.for_each_row(times_in);
    const DateOrder order = parser.evidence().settle(DateOrder::unknown, table.name());
    const StationNamer namer(options.naming);
    table.for_each_row([&](const Record& row) {
        const auto [first, last] = times_in(row);
        const Period period{first.in_order(order), last.in_order(order)};
        if (period.end <= period.start) throw bad_input("the period does not end after its start");
        periods_[station && row[*station] != "*" ? namer(row[*station]) : ""].push_back(period);
    });
}

void TimeFilter::check_against_log(Millis latest_alarm, const Names& station_names) const {
    // As seconds, 20260411 and a spreadsheet's 46123.5 are both before this.
    constexpr Millis year_1973 = 100'000'000'000;
    const auto is_misread = [&](Millis time) {
        return time > 0 && time < year_1973 && latest_alarm > 2 * year_1973;
    };
    Names strangers;
    for (const auto& [station, periods] : periods_) {
        if (!station.empty() && !find_name(station_names, station)) strangers.push_back(station);
        for (const Period& period : periods) {
            if (!is_misread(period.start) && !is_misread(period.end)) continue;
            throw bad_input(
                "a time of --from, --until or --exclude-periods is a number that, as seconds, "
                "lies long before the log; write it as a date, such as 2026-04-11 14:30");
        }
    }
    if (!strangers.empty()) {
        log::warning("--exclude-periods names stations that the log lacks: {}",
                     quoted_list(strangers));
    }
}

std::int64_t TimeFilter::apply(const parallel::Communicator& ranks, AlarmColumns& alarms,
                               const Names& station_names) const {
    if (periods_.empty()) return 0;
    check_against_log(ranks.max(alarms.raised.empty() ? 0 : std::ranges::max(alarms.raised)),
                      station_names);
    const auto periods_of = [&](const std::string& station) {
        const auto found = periods_.find(station);
        return found != periods_.end() ? found->second : std::span<const Period>();
    };
    const auto covers = [](std::span<const Period> periods, Millis time) {
        const auto period = std::ranges::upper_bound(periods, time, {}, &Period::end);
        return period != periods.end() && period->start <= time;
    };
    const std::span<const Period> everywhere = periods_of("");
    std::vector<std::span<const Period>> at_station;
    for (const std::string& name : station_names) at_station.push_back(periods_of(name));

    std::vector<bool> is_left_out(alarms.size());
    for (std::size_t row = 0; row < alarms.size(); ++row) {
        const Millis time = alarms.raised[row];
        is_left_out[row] =
            covers(everywhere, time) || covers(at_station[alarms.station[row]], time);
    }
    for_each_column(alarms, [&](std::string_view /*name*/, auto& column) {
        std::size_t kept = 0;
        for (std::size_t row = 0; row < column.size(); ++row) {
            if (!is_left_out[row]) column[kept++] = column[row];
        }
        column.resize(kept);
    });
    return static_cast<std::int64_t>(is_left_out.size() - alarms.size());
}

}  // namespace tocsin::input
