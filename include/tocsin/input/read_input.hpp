#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tocsin/input/log_layout.hpp"
#include "tocsin/input/parsed_input.hpp"
#include "tocsin/input/times.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::input {

/// The options that change names. A log that is compared with a run is read with those of the run.
struct Naming {
    /// A regular expression. Its first group that matches, or else all of it, is the station.
    std::string station_pattern;
    bool mask_numbers = false;
};

/// Which alarms to leave out.
struct Filters {
    /// Times; `from` is included and `until` is not.
    std::string from;
    std::string until;
    /// COLUMN=TEXT, COLUMN!=TEXT, COLUMN~PATTERN or COLUMN!~PATTERN.
    Names conditions;
    /// A table of maintenance windows.
    std::filesystem::path periods;
};

/// How the topology and the stations' properties become a graph.
struct Linking {
    /// "A,B" or "A,B,WEIGHT".
    std::string link_columns;
    /// The column of the properties that names the station.
    std::string name_column;
    /// The columns whose equal values link stations.
    Names attributes;
    int neighbours = 6;
    /// Goes on even if most of the log's stations are missing.
    bool allow_unmatched = false;
};

enum class InputKind { by_extension, log, sets };

struct InputOptions {
    /// Alarm logs or .dat files; "-" is standard input.
    std::vector<std::filesystem::path> files;
    std::filesystem::path topology;
    std::filesystem::path stations;
    Naming naming;

    InputKind kind = InputKind::by_extension;
    std::string encoding;
    ColumnChoices columns;
    TimeOptions times;
    /// "1=critical,2=major", or the path of a table.
    std::string severity_map;
    Filters filters;
    Linking linking;
    /// Where bad rows go. Without it, a bad row is an error.
    std::filesystem::path skipped_rows;
};

/// Gets a line for each thing that was detected.
using Findings = std::function<void(const std::string&)>;

/// Collective. Each rank reads its share of the files. Without `findings`, they go to the log.
[[nodiscard]] ParsedInput read_input(const parallel::Communicator& ranks,
                                     const InputOptions& options, const Findings& findings = {});

}  // namespace tocsin::input
