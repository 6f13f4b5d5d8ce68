#pragma once

#include "tocsin/input/read_input.hpp"
#include "tocsin/input/shared_text.hpp"

// The steps of `read_input`. All are collective.
namespace tocsin::input {

/// Both leave the count of skipped rows to the caller.
[[nodiscard]] ParsedInput read_logs(const parallel::Communicator& ranks,
                                    const InputOptions& options, SkippedRows& skipped,
                                    const Findings& findings);
[[nodiscard]] ParsedInput read_sets(const parallel::Communicator& ranks,
                                    const InputOptions& options, SkippedRows& skipped);

/// Sets the graph from the topology and the properties, and adds their stations to the log's.
void link_stations(const parallel::Communicator& ranks, const InputOptions& options,
                   const Findings& findings, ParsedInput& input);

}  // namespace tocsin::input
