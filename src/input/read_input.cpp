#include "tocsin/input/read_input.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "name_table.hpp"
#include "tocsin/core/error.hpp"

namespace tocsin::input {
namespace {

Names lines_of(const std::filesystem::path& path) {
    std::ifstream file(path);
    if (!file) throw bad_input("cannot open {}", path.string());
    Names lines;
    for (std::string line; std::getline(file, line);) {
        if (!line.empty()) lines.push_back(line);
    }
    return lines;
}

std::size_t column_of(const Names& header, const Names& names) {
    const auto found = std::ranges::find_first_of(header, names);
    if (found == header.end()) throw bad_input("no column is named {}", names.front());
    return found - header.begin();
}

Millis time_of(std::string text) {
    if (Millis number = 0; absl::SimpleAtoi(text, &number)) {
        return number < 100'000'000'000 ? number * 1000 : number;
    }
    std::ranges::replace(text, 'T', ' ');
    std::erase(text, 'Z');
    absl::Time time;
    if (!absl::ParseTime("%Y-%m-%d %H:%M:%E*S", text, &time, nullptr)) {
        throw bad_input("'{}' is no time", text);
    }
    return absl::ToUnixMillis(time);
}

}  // namespace

ParsedInput read_input(const parallel::Communicator& ranks, const InputOptions& options) {
    ParsedInput input;
    NameTable items;
    NameTable stations;
    const bool is_log = options.files.front().extension() != ".dat";
    ranks.on_root([&] {
        for (const auto& path : options.files) {
            const Names lines = lines_of(path);
            for (std::size_t row = 0; !is_log && row < lines.size(); ++row) {
                std::set<Item> set;
                for (const auto word :
                     absl::StrSplit(lines[row], absl::ByAnyChar(" \t\r"), absl::SkipEmpty())) {
                    set.insert(items.intern({word.data(), word.size()}));
                }
                if (!set.empty()) input.sets.push_back(Itemset(set.begin(), set.end()));
            }
            if (!is_log) continue;
            const Names header = absl::StrSplit(lines.at(0), ',');
            const auto time = column_of(header, {"time", "raised", "start_timestamp"});
            const auto station = column_of(header, {"station", "device_id"});
            const auto type = column_of(header, {"alarm", "alarm_id"});
            for (std::size_t row = 1; row < lines.size(); ++row) {
                const Names cells = absl::StrSplit(lines[row], ',');
                input.alarms.raised.push_back(time_of(cells.at(time)));
                input.alarms.station.push_back(stations.intern(cells.at(station)));
                input.alarms.type.push_back(items.intern(cells.at(type)));
            }
        }
    });
    input.rows.used = ranks.sum(static_cast<std::int64_t>(input.alarms.size() + input.sets.size()));
    input.item_names = items.unify(ranks, is_log ? input.alarms.type : input.sets.values);
    if (!is_log) return input;

    std::vector<Names> links;
    std::set<std::string, decltype(&natural_less)> linked(natural_less);
    if (!options.topology.empty()) {
        const Names lines = lines_of(options.topology);
        for (std::size_t row = 1; row < lines.size(); ++row) {
            links.emplace_back() = absl::StrSplit(lines[row], ',');
            linked.insert({links.back().at(0), links.back().at(1)});
        }
    }
    const Names& names = input.station_names =
        stations.unify(ranks, input.alarms.station, {linked.begin(), linked.end()});
    const auto id = [&](const std::string& name) {
        return static_cast<StationId>(std::ranges::lower_bound(names, name, natural_less) -
                                      names.begin());
    };
    std::set<std::pair<StationId, StationId>> ends;
    for (const Names& link : links) {
        if (link[0] != link[1]) ends.insert(std::minmax({id(link[0]), id(link[1])}));
    }
    input.graph.vertex_count = names.size();
    for (const auto& [a, b] : ends) input.graph.links.push_back({a, b, 1});
    return input;
}

}  // namespace tocsin::input
