#include "scenarios.hpp"

namespace tocsin::simulate {
namespace {

constexpr int transactions_a_station = 8;
constexpr Seconds window_seconds = 300;
/// A transaction has two chances of a noise alarm.
constexpr int noise_percent = 30;

/// Begins in the first half of the window, and is complete before the window ends.
void add_pattern_in_window(const Pattern& pattern, std::uint32_t station, Seconds window_start,
                           Dice& dice, AlarmLog& log) {
    const Seconds raised = window_start + dice.below(window_seconds / 2);
    const Seconds cleared = raised + dice.between(180, 3600);
    std::vector<Alarm> alarms{{raised, cleared, station, pattern[0], Role::root}};
    for (const Item type : std::span(pattern).subspan(1)) {
        alarms.push_back({raised + dice.between(1, 40), cleared - dice.between(0, 10), station,
                          type, Role::effect});
    }
    log.add_fault(alarms);
}

void add_transaction(const World& world, std::uint32_t station, Seconds window_start, Dice& dice,
                     AlarmLog& log) {
    const std::vector<FaultKind>& common = world.catalogue.everywhere;
    const std::vector<FaultKind>& regional = world.regional_faults(station);
    for (const auto index : dice.distinct(dice.between(1, 2), common.size() + regional.size())) {
        const FaultKind& kind =
            index < common.size() ? common[index] : regional[index - common.size()];
        add_pattern_in_window(kind.here, station, window_start, dice, log);
    }
    for (int chance = 0; chance < 2; ++chance) {
        if (!dice.percent(noise_percent)) continue;
        const auto type = static_cast<Item>(dice.below(world.catalogue.names.size()));
        add_pattern_in_window({type}, station, window_start, dice, log);
    }
}

}  // namespace

void play_regions(const World& world, Dice& dice, AlarmLog& log) {
    // A day's last window stays empty, so that burst windows cut the log as fixed ones do.
    constexpr Seconds windows_a_day = seconds_a_day / window_seconds - 1;
    for (Seconds day = 0; day < transactions_a_station; ++day) {
        const Seconds midnight = day * seconds_a_day;
        log.advance_to(midnight);
        for (std::uint32_t station = 0; station < world.grid.size(); ++station) {
            const Seconds window_start = midnight + dice.below(windows_a_day) * window_seconds;
            add_transaction(world, station, window_start, dice, log);
        }
    }
}

}  // namespace tocsin::simulate
