#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "support/support.hpp"
#include "tocsin/input/read_input.hpp"
#include "tocsin/parallel/partition.hpp"

namespace tocsin::input {

/// Collective. Reads texts as files that all ranks share.
class Reading {
public:
    InputOptions options;

    std::filesystem::path file(std::string_view text, std::string_view extension = "csv") {
        return folder_.write(fmt::format("{}.{}", ++files_, extension), text);
    }

    ParsedInput read(const Names& logs) {
        options.files.clear();
        for (const std::string& log : logs) options.files.push_back(file(log));
        return read_input(test::world(), options, [](const std::string&) {});
    }

    std::string refusal(const std::string& log) {
        return test::error_of([&] { read({log}); });
    }

private:
    test::ScratchFolder folder_;
    int files_ = 0;
};

/// Collective. "STATION/TYPE RAISED[-CLEARED][ SEVERITY]" for each alarm, with times in seconds.
inline Names alarms_of(const ParsedInput& input) {
    const AlarmColumns& alarms = input.alarms;
    Ragged<char> mine;
    for (std::size_t row = 0; row < alarms.size(); ++row) {
        std::string text =
            fmt::format("{}/{} {}", input.station_names[alarms.station[row]],
                        input.item_names[alarms.type[row]], alarms.raised[row] / 1000);
        if (!alarms.cleared.empty() && alarms.cleared[row] != never_cleared) {
            text += fmt::format("-{}", alarms.cleared[row] / 1000);
        }
        if (!alarms.severity.empty() && alarms.severity[row] != 0) {
            text += fmt::format(" {}", severity_names[alarms.severity[row]]);
        }
        mine.push_back(text);
    }
    const Ragged<char> all = parallel::all_gather_lists(test::world(), mine);
    Names texts;
    for (std::size_t row = 0; row < all.size(); ++row)
        texts.emplace_back(all[row].begin(), all[row].end());
    std::ranges::sort(texts);
    return texts;
}

}  // namespace tocsin::input
