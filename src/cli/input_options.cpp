#include "input_options.hpp"

namespace tocsin::cli {

void declare_input(Options& options, input::InputOptions& input) {
    options.texts("INPUT", input.files, "FILE", "Alarm logs or .dat files; - is standard input");
}

void declare_topology(Options& options, input::InputOptions& input) {
    options.group("Topology");
    options.text("--topology", input.topology, "FILE",
                 "Links between stations: two station columns and an optional weight");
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
