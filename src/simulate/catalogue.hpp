#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "dice.hpp"
#include "tocsin/core/ids.hpp"
#include "tocsin/core/names.hpp"

namespace tocsin::simulate {

/// Alarm types that one station raises together: the cause, then its effects.
using Pattern = std::vector<Item>;

struct FaultKind {
    Pattern here;
    /// What it raises at linked stations; empty if it does not spread.
    Pattern next_door{};
};

/// The alarm types of a network, and what can go wrong in it.
struct Catalogue {
    Names names;
    std::vector<std::string_view> severities;
    /// Types that belong to no fault of the network scenario.
    std::vector<Item> notices;
    std::vector<FaultKind> everywhere;
    std::vector<std::vector<FaultKind>> by_region;
};

/// Textbook faults everywhere, and in each region three from a pool that grows with the types.
[[nodiscard]] Catalogue network_catalogue(std::size_t type_count, std::size_t region_count,
                                          Dice& dice);

/// Three patterns everywhere and five in each region, of 2 to 4 types drawn from all types.
[[nodiscard]] Catalogue regions_catalogue(std::size_t type_count, std::size_t region_count,
                                          Dice& dice);

}  // namespace tocsin::simulate
