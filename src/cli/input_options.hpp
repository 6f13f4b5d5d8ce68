#pragma once

#include "options.hpp"
#include "tocsin/input/read_input.hpp"
#include "tocsin/input/transactions.hpp"
#include "tocsin/output/json.hpp"

// What all commands that read a log have in common.
namespace tocsin::cli {

/// INPUT... and how to read it.
void declare_input(Options& options, input::InputOptions& input);
/// The list of links and the table of the stations' properties.
void declare_topology(Options& options, input::InputOptions& input);
void declare_windowing(Options& options, input::Windowing& windowing);

/// Collective. Sets the sizes of the input, and what became of its rows.
void describe_input(output::JsonObject& summary, const parallel::Communicator& ranks,
                    const input::Transactions& transactions);

}  // namespace tocsin::cli
