#include "tocsin/input/read_input.hpp"

#include <algorithm>

#include "cell_text.hpp"
#include "readers.hpp"
#include "tocsin/core/log.hpp"

namespace tocsin::input {
namespace {

bool is_dat_file(const std::filesystem::path& path) {
    const std::string extension = key_of(path.extension().string());
    if (extension == "gz" || extension == "zst") return is_dat_file(path.stem());
    return extension == "dat";
}

bool holds_sets(const InputOptions& options) {
    if (options.kind != InputKind::by_extension) return options.kind == InputKind::sets;
    const bool has_sets = std::ranges::any_of(options.files, is_dat_file);
    if (has_sets && !std::ranges::all_of(options.files, is_dat_file)) {
        throw bad_input(
            "the input mixes .dat files and alarm logs; give one kind, or --input-format");
    }
    return has_sets;
}

/// An option that is ignored would pass for one that was obeyed.
void refuse_log_options(const InputOptions& options) {
    const Filters& filters = options.filters;
    const std::array<std::pair<bool, std::string_view>, 6> given{{
        {!options.topology.empty(), "--topology"},
        {!options.stations.empty(), "--stations"},
        {!filters.conditions.empty(), "--where"},
        {!filters.from.empty() || !filters.until.empty(), "--from or --until"},
        {!filters.periods.empty(), "--exclude-periods"},
        {options.naming.mask_numbers, "--mask-numbers"},
    }};
    for (const auto& [is_given, option] : given) {
        if (is_given) throw bad_input("{} is for alarm logs, and the input holds sets", option);
    }
}

Error nothing_to_mine(const InputOptions& options, const RowCounts& rows, bool is_sets) {
    const std::string start = fmt::format(
        "{} no {}",
        options.files.size() == 1 ? display_name(options.files[0]) + " holds" : "the files hold",
        is_sets ? "sets" : "alarms");
    if (rows.clear + rows.filtered + rows.skipped == 0) {
        return bad_input("{}: it is empty{}", start,
                         is_sets ? "" : " but for the header, with no data rows");
    }
    return bad_input(
        "{}: {} rows are clears or acknowledgements, {} are filtered out, and {} are bad{}", start,
        rows.clear, rows.filtered, rows.skipped,
        rows.clear > 0 ? "; if each row is an alarm that has ended, give --cleared-column, or "
                         "--state-column none and --severity-column none"
                       : "");
}

}  // namespace

ParsedInput read_input(const parallel::Communicator& ranks, const InputOptions& options,
                       const Findings& findings) {
    if (!findings) {
        return read_input(ranks, options, [](const std::string& line) { log::info("{}", line); });
    }
    const bool is_sets = holds_sets(options);
    if (is_sets) refuse_log_options(options);

    SkippedRows skipped(ranks, options.skipped_rows);
    ParsedInput input =
        is_sets ? read_sets(ranks, options, skipped) : read_logs(ranks, options, skipped, findings);
    input.rows.skipped = skipped.count();
    if (skipped.count() > 0) {
        log::warning("skipped {} bad rows; they are in {}", skipped.count(),
                     options.skipped_rows.string());
    }
    if (input.rows.used == 0) throw nothing_to_mine(options, input.rows, is_sets);
    if (!is_sets) link_stations(ranks, options, findings, input);
    return input;
}

}  // namespace tocsin::input
