#include "input_options.hpp"

namespace tocsin::cli {
namespace {

void declare_columns(Options& options, input::ColumnChoices& choices) {
    using input::Role;
    options.group("Columns (found from the header if not given; `none` for no such column)");
    for (const auto& [role, help] : std::initializer_list<std::pair<Role, const char*>>{
             {Role::time, "When the alarm was raised"},
             {Role::date, "The date, if the time column lacks it"},
             {Role::station, "Where it was raised"},
             {Role::alarm, "Its type"},
             {Role::severity, "Its severity"},
             {Role::previous_severity, "Its severity before it was cleared"},
             {Role::cleared, "When it was cleared"},
             {Role::state, "Whether the row is a raise, a clear or an acknowledgement"},
             {Role::instance, "The id that rows of one alarm share"},
             {Role::object, "The port or board"}}) {
        options.add({input::option_of(role), "NAME", help},
                    [&choices, chosen = role](const std::string& name) { choices[chosen] = name; });
    }
}

void declare_times(Options& options, input::TimeOptions& times) {
    using input::DateOrder;
    options.text("--timezone", times.zone, "ZONE",
                 "Of times without an offset: Europe/Berlin, +05:30; else UTC");
    options.text("--time-format", times.format, "FORMAT",
                 "As for strptime, or epoch or spreadsheet for numbers");
    options.choice<DateOrder>("--date-order", times.date_order, "For dates that do not show it",
                              {{"dmy", DateOrder::day_first},
                               {"mdy", DateOrder::month_first},
                               {"ymd", DateOrder::year_first}});
}

void declare_filters(Options& options, input::Filters& filters) {
    options.group("Filters");
    options.text("--from", filters.from, "TIME", "Keep alarms raised at or after this time");
    options.text("--until", filters.until, "TIME", "Keep alarms raised before this time");
    options.texts("--where", filters.conditions, "TEST",
                  "Keep rows with COLUMN=TEXT, COLUMN!=TEXT, COLUMN~REGEX or COLUMN!~REGEX");
    options.text("--exclude-periods", filters.periods, "FILE",
                 "Maintenance windows: start, end and optionally station");
}

}  // namespace

void declare_input(Options& options, input::InputOptions& input) {
    using input::InputKind;
    options.texts("INPUT", input.files, "FILE", "Alarm logs or .dat files; - is standard input");
    options.group("Reading");
    options.choice<InputKind>("--input-format", input.kind, "By default, .dat files hold sets",
                              {{"log", InputKind::log}, {"sets", InputKind::sets}});
    options.text("--encoding", input.encoding, "NAME",
                 "Of files without a byte-order mark, if not UTF-8: windows-1252, gb18030");
    declare_times(options, input.times);
    options.text("--severity-map", input.severity_map, "MAP",
                 "As in 1=critical,2=major, or a table of severities by value or by alarm");
    options.text("--station-pattern", input.naming.station_pattern, "REGEX",
                 "Take the station out of a path or a text: 'MRBTS-[0-9]+'");
    options.flag("--mask-numbers", input.naming.mask_numbers,
                 "Replace the numbers in alarm texts by #");
    options.text("--skip-bad-rows", input.skipped_rows, "FILE",
                 "Write bad rows to this file instead of stopping at the first");
    declare_columns(options, input.columns);
    declare_filters(options, input.filters);
}

void declare_topology(Options& options, input::InputOptions& input) {
    input::Linking& linking = input.linking;
    options.group("Topology");
    options.text("--topology", input.topology, "FILE",
                 "Links between stations: two station columns and an optional weight");
    options.text("--link-columns", linking.link_columns, "A,B[,WEIGHT]",
                 "The columns of the topology");
    options.text("--stations", input.stations, "FILE",
                 "Properties of stations: coordinates, or what they share");
    options.text("--stations-column", linking.name_column, "NAME",
                 "The column of the properties that names the station");
    options.integer("--neighbours", linking.neighbours,
                    "Link each station to so many of the nearest; 0 ignores coordinates", 0, 100);
    options.texts("--link-by", linking.attributes, "NAME",
                  "Link the stations that have the same value in this column");
    options.flag("--allow-unmatched", linking.allow_unmatched,
                 "Go on even if most of the log's stations are not in these files");
}

void declare_windowing(Options& options, input::Windowing& windowing) {
    using Kind = input::Windowing::Kind;
    options.group("Windows");
    options.duration("--window", windowing.length, "Alarms this close at a station form one set");
    options.choice<Kind>("--windowing", windowing.kind,
                         "Open a window at a station's next alarm, or by the clock",
                         {{"burst", Kind::burst}, {"fixed", Kind::fixed}});
}

void describe_input(output::JsonObject& summary, const parallel::Communicator& ranks,
                    const input::Transactions& transactions) {
    const std::vector<StationId>& stations = transactions.stations;
    std::int64_t my_stations = 0;
    for (std::size_t row = 0; row < stations.size(); ++row) {
        if (row == 0 || stations[row] != stations[row - 1]) ++my_stations;
    }
    const input::RowCounts& rows = transactions.rows;
    summary.set("alarms", transactions.is_log() ? rows.used : 0)
        .set("transactions", ranks.sum(static_cast<std::int64_t>(transactions.sets.size())))
        .set("items", transactions.item_names.size())
        .set("stations", ranks.sum(my_stations))
        .set("rows", output::JsonObject()
                         .set("used", rows.used)
                         .set("clear", rows.clear)
                         .set("duplicate", rows.duplicate)
                         .set("filtered", rows.filtered)
                         .set("skipped", rows.skipped));
}

}  // namespace tocsin::cli
