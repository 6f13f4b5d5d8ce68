#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <vector>

#include "tocsin/input/read_input.hpp"
#include "tocsin/input/transactions.hpp"
#include "tocsin/store/arrays.hpp"

namespace tocsin::apply {

/// What model.h5 holds for every kind of run: its names, and how it read its input.
struct RunInfo {
    /// The command that made it.
    std::string kind;
    Names item_names;
    /// None if it was made from .dat files.
    Names station_names;
    input::Windowing windowing;
    input::Naming naming;

    void add_to(store::Arrays& model) const;
};

struct RunModel {
    RunInfo info;
    /// All of model.h5.
    store::Arrays arrays;
};

/// Collective. Every rank gets the model of a finished run. Unless `kinds` is empty, a run of any
/// other command is refused.
[[nodiscard]] RunModel load_run(const parallel::Communicator& ranks,
                                const std::filesystem::path& folder, const Names& kinds = {});

/// Collective. Reads new input with the run's windows, and with its naming unless `options` has
/// one. The ids are those of the new input: see `match_names`.
[[nodiscard]] input::Transactions read_like_run(const parallel::Communicator& ranks,
                                                const RunInfo& run, input::InputOptions options);

inline constexpr std::uint32_t unknown_name = std::numeric_limits<std::uint32_t>::max();

/// For each of `names`, its id among `known`, or `unknown_name`.
[[nodiscard]] std::vector<std::uint32_t> match_names(const Names& names, const Names& known);

}  // namespace tocsin::apply
