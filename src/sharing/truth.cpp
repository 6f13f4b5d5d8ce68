#include "tocsin/sharing/truth.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <unordered_map>

#include "tocsin/core/log.hpp"

namespace tocsin::sharing {

void Truth::read(const std::filesystem::path& path, const Names& station_names,
                 const Names& item_names) {
    std::ifstream file(path);
    if (!file) throw bad_input("cannot read {}: {}", path.string(), std::strerror(errno));
    std::unordered_map<std::string, Item> items;
    for (const std::string& name : item_names) items.emplace(name, items.size());
    std::size_t unknown_stations = 0;
    std::string line;
    for (std::size_t number = 1; std::getline(file, line); ++number) try {
            if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
            const auto json = nlohmann::json::parse(line);
            const auto name = json.at("station").get<std::string>();
            const auto station = std::ranges::lower_bound(station_names, name, natural_less);
            if (station == station_names.end() || *station != name) {
                ++unknown_stations;
                continue;
            }
            for (const Names& pattern : json.at("patterns").get<std::vector<Names>>()) {
                Itemset ids;
                for (const std::string& item : pattern)
                    ids.push_back(items.emplace(item, items.size()).first->second);
                std::ranges::sort(ids);
                stations.push_back(static_cast<StationId>(station - station_names.begin()));
                patterns.push_back(ids);
            }
        } catch (const nlohmann::json::exception&) {
            throw bad_input(
                R"({}:{}: expected {{"station": "NAME", "patterns": [["ALARM", ...], ...]}})",
                path.string(), number);
        }
    if (stations.empty())
        throw bad_input("{} has no pattern for any station of the log", path.string());
    if (unknown_stations > 0 || items.size() > item_names.size()) {
        log::warning(
            "{} names {} stations and {} alarm types that the log lacks; names must match exactly",
            path.string(), unknown_stations, items.size() - item_names.size());
    }
}

store::Arrays Truth::to_arrays() const {
    store::Arrays arrays;
    arrays.put("stations", stations);
    arrays.put_lists("patterns", patterns);
    return arrays;
}

Truth Truth::from_arrays(const store::Arrays& arrays) {
    return {arrays.get<StationId>("stations"), arrays.get_lists<Item>("patterns")};
}

Ragged<ItemSpan> Truth::by_station(std::size_t station_count) const {
    return group_into_lists<ItemSpan>(station_count, [&](const auto& emit) {
        for (std::size_t i = 0; i < stations.size(); ++i) emit(stations[i], patterns[i]);
    });
}

}  // namespace tocsin::sharing
