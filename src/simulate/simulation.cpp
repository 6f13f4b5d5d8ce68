#include "tocsin/simulate/simulation.hpp"

#include <algorithm>
#include <set>

#include "scenarios.hpp"
#include "tocsin/core/error.hpp"
#include "tocsin/output/json.hpp"

namespace tocsin::simulate {
namespace {

namespace fs = std::filesystem;

/// The files of a simulation. None replaces an older one until all are written.
struct SimulationFiles {
    static fs::path vacant(const fs::path& path, bool overwrite) {
        if (overwrite || !fs::exists(fs::symlink_status(path))) return path;
        throw bad_input("{} exists; choose another --out, or replace it with --overwrite",
                        path.string());
    }

    SimulationFiles(const fs::path& folder, bool overwrite)
        : alarms(vacant(folder / "alarms.csv", overwrite)),
          topology(vacant(folder / "topology.csv", overwrite)),
          patterns(vacant(folder / "truth.jsonl", overwrite)),
          rules(vacant(folder / "truth-rules.csv", overwrite)),
          link_rules(vacant(folder / "truth-link-rules.csv", overwrite)),
          faults(vacant(folder / "truth-faults.csv", overwrite)) {}

    void commit() {
        for (auto* file : {&alarms, &topology, &patterns, &rules, &link_rules, &faults}) {
            file->commit();
        }
    }

    store::StagedFile alarms, topology, patterns, rules, link_rules, faults;
};

World make_world(const Settings& settings, Dice& dice) {
    const bool regions = settings.scenario == Scenario::regions;
    Grid grid(settings.stations.value_or(regions ? 576 : 256));
    // 400 types at 4,096 stations.
    const std::uint32_t types =
        settings.types.value_or(regions ? 60 : std::max(fewest_types, grid.width() * 25 / 4));
    if (types < fewest_types) throw bad_input("a simulation needs {} types or more", fewest_types);
    Catalogue catalogue = regions ? regions_catalogue(types, grid.region_count(), dice)
                                  : network_catalogue(types, grid.region_count(), dice);
    return {std::move(grid), std::move(catalogue)};
}

void write_topology(const Grid& grid, store::StagedFile& file) {
    file.append("station,neighbour\n");
    for (std::uint32_t station = 0; station < grid.size(); ++station) {
        for (const std::uint32_t other : grid.neighbours(station)) {
            if (other < station) continue;
            file.append(fmt::format("{},{}\n", grid.names()[station], grid.names()[other]));
        }
    }
}

/// Every pattern that can occur at a station, whether or not the log is long enough to show it.
std::vector<const Pattern*> planted_at(const World& world, std::uint32_t station) {
    std::vector<const Pattern*> patterns;
    const bool linked = !world.grid.neighbours(station).empty();
    for (const auto* kinds : {&world.catalogue.everywhere, &world.regional_faults(station)}) {
        for (const FaultKind& kind : *kinds) {
            patterns.push_back(&kind.here);
            if (linked && !kind.next_door.empty()) patterns.push_back(&kind.next_door);
        }
    }
    return patterns;
}

using Rules = std::set<std::pair<Item, Item>>;

void write_rules(const Rules& rules, const Names& names, store::StagedFile& file) {
    file.append("cause,effect\n");
    for (const auto& [cause, effect] : rules) {
        file.append(fmt::format("{},{}\n", names[cause], names[effect]));
    }
}

void write_truth(const World& world, SimulationFiles& files) {
    const output::JsonNames types(world.catalogue.names);
    Rules rules;
    for (std::uint32_t station = 0; station < world.grid.size(); ++station) {
        std::string patterns;
        for (const Pattern* pattern : planted_at(world, station)) {
            if (!patterns.empty()) patterns += ", ";
            types.append_array(patterns, *pattern);
            for (const Item effect : std::span(*pattern).subspan(1)) {
                rules.insert({pattern->front(), effect});
            }
        }
        files.patterns.append(fmt::format("{{\"station\": {}, \"patterns\": [{}]}}\n",
                                          output::json_string(world.grid.names()[station]),
                                          patterns));
    }
    write_rules(rules, world.catalogue.names, files.rules);

    Rules link_rules;
    for (const FaultKind& kind : world.catalogue.everywhere) {
        if (kind.next_door.empty() || world.grid.size() == 1) continue;
        link_rules.insert({kind.here[0], kind.next_door[0]});
        link_rules.insert({kind.next_door[0], kind.next_door[0]});
    }
    write_rules(link_rules, world.catalogue.names, files.link_rules);
}

}  // namespace

Totals write_simulation(const Settings& settings, const fs::path& folder, bool overwrite) {
    if (settings.scenario == Scenario::regions && (settings.alarms || settings.days)) {
        throw bad_input(
            "--scenario regions has eight transactions a station, and takes no --alarms or --days");
    }
    Dice dice(settings.seed);
    const World world = make_world(settings, dice);

    std::error_code problem;
    fs::create_directories(folder, problem);
    if (problem) throw bad_input("cannot create {}: {}", folder.string(), problem.message());
    SimulationFiles files(folder, overwrite);
    write_topology(world.grid, files.topology);
    write_truth(world, files);

    AlarmLog log(world.grid.names(), world.catalogue, files.alarms, files.faults);
    if (settings.scenario == Scenario::regions) {
        play_regions(world, dice, log);
    } else {
        play_network(world, settings.alarms.value_or(100'000), settings.days.value_or(30), dice,
                     log);
    }
    log.finish();
    files.commit();
    return {log.alarm_count(), world.grid.size(), world.catalogue.names.size()};
}

}  // namespace tocsin::simulate
