#pragma once

#include "tocsin/input/parsed_input.hpp"
#include "tocsin/input/read_input.hpp"
#include "tocsin/store/job.hpp"

// A run keeps its input as it was parsed, so that it outlives the log. All of this is collective.
namespace tocsin::input {

/// A new job reads its files and stores them; a resumed job loads what it stored.
[[nodiscard]] ParsedInput input_of_job(store::Job& job, const InputOptions& options);

/// Gives each rank an even share of the rows, whatever the rank count that stored them.
[[nodiscard]] ParsedInput load_input(const parallel::Communicator& ranks,
                                     const store::RunFolder& folder);

}  // namespace tocsin::input
