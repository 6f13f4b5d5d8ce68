#include <algorithm>

#include "log_rows.hpp"
#include "readers.hpp"
#include "reconcile.hpp"
#include "tocsin/core/log.hpp"
#include "vocabulary.hpp"

namespace tocsin::input {
namespace {

/// Files with the same columns get the same roles, however few rows some of them have.
LogLayout layout_of(const SharedText& text, const InputOptions& options,
                    const std::optional<LogLayout>& previous) {
    Header header = find_log_header(text.head(), options.columns, text.name());
    const bool is_as_before = previous && previous->header.columns == header.columns;
    ColumnChoices choices = options.columns;
    for (const Role role :
         {Role::station, Role::alarm, Role::state, Role::instance, Role::object}) {
        if (is_as_before && (*previous)[role] && !header.columns[*(*previous)[role]].empty()) {
            choices.emplace(role, header.columns[*(*previous)[role]]);
        }
    }
    LogLayout layout = find_log_layout(text.head(), std::move(header), choices,
                                       !options.naming.station_pattern.empty(), text.name());
    for (const Role role : {Role::time, Role::station, Role::alarm}) {
        if (!layout[role]) throw bad_input("{} cannot be none", option_of(role));
    }
    if (layout.may_have_serial_times && options.times.format.empty()) {
        throw bad_input(
            "{}: its times may be a spreadsheet's serial dates or seconds; give --time-format "
            "spreadsheet or --time-format epoch",
            text.name());
    }
    return layout;
}

std::size_t expected_rows(const SharedText& text) {
    const std::string_view start = text.head().substr(0, std::size_t{1} << 15);
    const std::size_t lines = std::ranges::count(start, '\n');
    // No row is shorter than "0,a,b\n". Room that is never touched costs nothing, so be generous.
    return text.expected_bytes() * std::min(lines + lines / 4, start.size() / 6) / start.size();
}

/// Each file settles its own order. One that cannot follows the others, if they agree.
void settle_dates(const parallel::Communicator& ranks, std::vector<FileDates> files,
                  AlarmColumns& columns, const Findings& findings) {
    bool has_day_first = false;
    bool has_month_first = false;
    for (FileDates& dates : files) {
        ranks.max_each(dates.evidence.maxima());
        has_day_first |= dates.evidence.shown_order() == DateOrder::day_first;
        has_month_first |= dates.evidence.shown_order() == DateOrder::month_first;
    }
    DateOrder common = DateOrder::unknown;
    if (has_day_first != has_month_first) {
        common = has_day_first ? DateOrder::day_first : DateOrder::month_first;
        findings(fmt::format("dates have the {} first", has_day_first ? "day" : "month"));
    }
    for (const FileDates& dates : files) {
        const DateOrder order = dates.evidence.settle(common, dates.file);
        dates.raised.settle(order, columns.raised);
        dates.cleared.settle(order, columns.cleared);
    }
}

/// Exports write 1970 or 9999 for "not cleared". Any other clear before its raise is clock skew.
void mend_cleared_times(AlarmColumns& columns) {
    constexpr Millis second_day = 86'400'000;
    constexpr Millis year_9000 = 221'845'392'000'000;
    for (std::size_t row = 0; row < columns.cleared.size(); ++row) {
        Millis& cleared = columns.cleared[row];
        const Millis raised = columns.raised[row];
        const bool is_stand_in = (cleared < raised && cleared < second_day) || cleared > year_9000;
        cleared = is_stand_in ? never_cleared : std::max(cleared, raised);
    }
}

RowCounts total_counts(const parallel::Communicator& ranks, const LogRows& rows) {
    std::array counts{static_cast<std::int64_t>(rows.columns.size()), rows.counts.clear,
                      rows.counts.duplicate, rows.counts.filtered};
    ranks.sum_each(counts);
    return {counts[0], counts[1], counts[2], counts[3], 0};
}

void warn_of_doubts(const parallel::Communicator& ranks, const ParsedInput& input,
                    const InputOptions& options, std::int64_t unknown_severities) {
    if (unknown_severities > 0) {
        log::warning(
            "{} rows have a severity that is a number or an unknown word; it counts as unknown, "
            "and as no clear, unless --severity-map says what it means",
            unknown_severities);
    }
    if (!ranks.is_root()) return;
    Names placeholders;
    std::ranges::copy_if(input.station_names, std::back_inserter(placeholders),
                         [](const auto& name) {
                             return std::ranges::none_of(name, is_digit) && is_placeholder(name);
                         });
    if (!placeholders.empty()) {
        log::warning(
            "placeholder stations are mined as if they were real: {}; leave them out with --where "
            "'COLUMN!=NAME'",
            quoted_list(placeholders));
    }
    if (!options.naming.mask_numbers && differ_by_numbers(input.item_names)) {
        log::warning(
            "most of the {} alarm types differ only in numbers; if those are measurements, give "
            "--mask-numbers",
            input.item_names.size());
    }
}

}  // namespace

ParsedInput read_logs(const parallel::Communicator& ranks, const InputOptions& options,
                      SkippedRows& skipped, const Findings& findings) {
    const Severities severities(ranks, options);
    const TimeFilter time_filter(ranks, options);
    LogRows rows;
    std::vector<FileDates> dates;
    std::optional<LogLayout> layout;
    bool ids_may_be_row_numbers = false;
    for (const std::filesystem::path& path : options.files) {
        SharedText text(ranks, path, options.encoding);
        const std::string previous_roles = layout ? layout->describe() : "";
        layout = layout_of(text, options, layout);
        if (layout->describe() != previous_roles) findings(text.name() + ": " + layout->describe());
        ids_may_be_row_numbers |= layout->numbers_its_rows;

        RowParser parser(*layout, options, severities, text.name(), rows);
        parser.expect(expected_rows(text));
        text.read(layout->header.end, layout->header.separator,
                  {[&](const Record& record) { parser.add(record); }}, skipped);
        dates.push_back(std::move(parser).finish());
    }
    AlarmColumns& columns = rows.columns;
    settle_dates(ranks, std::move(dates), columns, findings);
    mend_cleared_times(columns);

    ParsedInput input;
    input.station_names = rows.stations.unify(ranks, columns.station);
    input.item_names = rows.types.unify(ranks, columns.type);
    input.object_names = rows.objects.unify(ranks, columns.object);
    reconcile(ranks, rows, input.station_names.size(), ids_may_be_row_numbers);
    rows.counts.filtered += time_filter.apply(ranks, columns, input.station_names);
    drop_unused_names(ranks, input.station_names, columns.station);
    drop_unused_names(ranks, input.item_names, columns.type);
    drop_unused_names(ranks, input.object_names, columns.object);

    input.rows = total_counts(ranks, rows);
    input.alarms = std::move(columns);
    warn_of_doubts(ranks, input, options, ranks.sum(rows.unknown_severities));
    return input;
}

}  // namespace tocsin::input
