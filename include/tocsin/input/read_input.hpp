#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tocsin/input/parsed_input.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::input {

/// The options that change names. A log that is compared with a run is read with those of the run.
struct Naming {
    /// A regular expression. Its first group that matches, or else all of it, is the station.
    std::string station_pattern;
    bool mask_numbers = false;
};

struct InputOptions {
    /// Alarm logs or .dat files; "-" is standard input.
    std::vector<std::filesystem::path> files;
    std::filesystem::path topology;
    std::filesystem::path stations;
    Naming naming;
};

/// Collective. Each rank reads its share of the files.
[[nodiscard]] ParsedInput read_input(const parallel::Communicator& ranks,
                                     const InputOptions& options);

}  // namespace tocsin::input
