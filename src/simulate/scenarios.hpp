#pragma once

#include <cstdint>

#include "alarm_log.hpp"
#include "catalogue.hpp"
#include "grid.hpp"

namespace tocsin::simulate {

/// Where a scenario plays.
struct World {
    Grid grid;
    Catalogue catalogue;

    [[nodiscard]] const std::vector<FaultKind>& regional_faults(std::uint32_t station) const {
        return catalogue.by_region[grid.region_of(station)];
    }
};

/// Exactly `alarm_count` alarms, over about `days` days.
void play_network(const World& world, std::int64_t alarm_count, std::int64_t days, Dice& dice,
                  AlarmLog& log);

/// One transaction a day at each station, for eight days.
void play_regions(const World& world, Dice& dice, AlarmLog& log);

}  // namespace tocsin::simulate
