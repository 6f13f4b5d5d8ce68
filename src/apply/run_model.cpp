#include "tocsin/apply/run_model.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "tocsin/store/run_folder.hpp"

namespace tocsin::apply {

void RunInfo::add_to(store::Arrays& model) const {
    model.put_names("kind", {kind});
    model.put_names("item_names", item_names);
    model.put_names("station_names", station_names);
    model.put_value("reading/windowing", static_cast<std::int64_t>(windowing.kind));
    model.put_value("reading/window_ms", windowing.length);
    model.put_names("reading/station_pattern", {naming.station_pattern});
    model.put_value("reading/mask_numbers", std::int64_t{naming.mask_numbers ? 1 : 0});
}

RunModel load_run(const parallel::Communicator& ranks, const std::filesystem::path& folder,
                  const Names& kinds) {
    store::Arrays model;
    ranks.on_root([&] { model = store::RunFolder(folder).read_model(); });
    model.broadcast(ranks);
    RunInfo info{
        model.get_names("kind").at(0),
        model.get_names("item_names"),
        model.get_names("station_names"),
        {static_cast<input::Windowing::Kind>(model.get_value<std::int64_t>("reading/windowing")),
         model.get_value<Millis>("reading/window_ms")},
        {model.get_names("reading/station_pattern").at(0),
         model.get_value<std::int64_t>("reading/mask_numbers") != 0}};
    if (!kinds.empty() && std::ranges::count(kinds, info.kind) == 0) {
        throw bad_input("{} is a run of `{}`; this needs one of `{}`", folder.string(), info.kind,
                        kinds.front());
    }
    return {std::move(info), std::move(model)};
}

input::Transactions read_like_run(const parallel::Communicator& ranks, const RunInfo& run,
                                  input::InputOptions options) {
    if (options.naming.station_pattern.empty())
        options.naming.station_pattern = run.naming.station_pattern;
    options.naming.mask_numbers |= run.naming.mask_numbers;
    return input::make_transactions(ranks, input::read_input(ranks, options), run.windowing);
}

std::vector<std::uint32_t> match_names(const Names& names, const Names& known) {
    absl::flat_hash_map<std::string, std::uint32_t> ids;
    for (std::uint32_t id = 0; id < known.size(); ++id) ids.emplace(known[id], id);
    std::vector<std::uint32_t> matches;
    matches.reserve(names.size());
    for (const std::string& name : names) {
        const auto match = ids.find(name);
        matches.push_back(match != ids.end() ? match->second : unknown_name);
    }
    return matches;
}

}  // namespace tocsin::apply
