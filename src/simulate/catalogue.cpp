#include "catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

namespace tocsin::simulate {
namespace {

using Words = std::span<const std::string_view>;

constexpr auto equipment = std::to_array<std::string_view>(
    {"Baseband Board", "Remote Radio", "Rectifier", "Microwave Unit", "Optical Module",
     "Tower Amplifier", "Site Router", "Control Board", "Tilt Motor", "Battery String", "Generator",
     "Fan Tray", "Combiner", "Backplane", "Surge Protector", "Power Amplifier"});
constexpr auto breakdowns = std::to_array<std::string_view>(
    {"Hardware Fault", "Power Loss", "Overheating", "Restart", "Cable Fault", "Not Responding",
     "Overload", "Self-Test Failed"});
constexpr auto routine_events =
    std::to_array<std::string_view>({"Service Due", "Firmware Mismatch", "Settings Changed",
                                     "Log Full", "Sensor Drift", "Inventory Changed"});
constexpr auto services = std::to_array<std::string_view>(
    {"Carrier", "Uplink", "Downlink", "Handover", "Paging", "Random Access", "Voice Bearer",
     "Data Bearer", "CPRI Link", "SCTP Link", "IPsec Tunnel", "O&M Channel", "User Plane",
     "Beamforming", "Scheduler", "Cell Broadcast"});
constexpr auto symptoms = std::to_array<std::string_view>(
    {"Degraded", "Unavailable", "Error Rate High", "Congested", "Timeout", "Interrupted",
     "Setup Failed", "Throughput Low", "Unstable", "Delay High"});

struct TextbookFault {
    std::vector<std::string_view> here;
    std::vector<std::string_view> next_door{};
};

std::vector<TextbookFault> textbook_faults() {
    return {
        {{"Mains Failure", "Battery Discharging", "DC Voltage Low"}},
        {{"Cooling Failure", "Cabinet Temperature High", "Transmit Power Reduced"}},
        {{"GPS Signal Lost", "Clock in Holdover"}},
        {{"Antenna VSWR High", "Receive Diversity Lost", "Transmit Power Reduced"}},
        {{"Fibre Loss of Signal", "Ethernet Link Down", "S1 Link Down", "Cell Out of Service"},
         {"Backhaul Path Lost", "S1 Link Down", "Cell Out of Service"}},
        {{"Site Power Off", "Station Unreachable", "Cell Out of Service"},
         {"X2 Link Down", "Neighbour Cell Missing"}},
    };
}

/// Names the types, each once, and remembers which are causes and which effects.
class TypeBuilder {
public:
    Catalogue catalogue;
    std::vector<Item> regional_causes;
    std::vector<Item> effects;

    explicit TypeBuilder(std::size_t type_count) {
        for (const TextbookFault& fault : textbook_faults()) {
            catalogue.everywhere.push_back(
                {add_pattern(fault.here, "critical"), add_pattern(fault.next_door, "major")});
        }
        const std::size_t rest = type_count - catalogue.names.size();
        add_phrases(regional_causes, rest / 3, equipment, breakdowns, "major");
        add_phrases(catalogue.notices, rest / 4, equipment, routine_events, "warning");
        add_phrases(effects, type_count - catalogue.names.size(), services, symptoms, "minor");
    }

private:
    Item add_type(std::string name, std::string_view severity) {
        catalogue.names.push_back(std::move(name));
        catalogue.severities.push_back(severity);
        return static_cast<Item>(catalogue.names.size() - 1);
    }

    Pattern add_pattern(Words names, std::string_view cause_severity) {
        Pattern pattern;
        for (const std::string_view name : names) {
            const auto type = static_cast<Item>(std::ranges::find(catalogue.names, name) -
                                                catalogue.names.begin());
            if (type == catalogue.names.size()) {
                add_type(std::string(name), pattern.empty() ? cause_severity : "major");
                if (!pattern.empty()) effects.push_back(type);
            }
            pattern.push_back(type);
        }
        return pattern;
    }

    /// Once every subject has had every predicate, the subjects get unit numbers.
    void add_phrases(std::vector<Item>& types, std::size_t count, Words subjects, Words predicates,
                     std::string_view severity) {
        for (std::size_t index = 0; index < count; ++index) {
            const std::size_t subject = index % subjects.size();
            const std::size_t round = index / subjects.size();
            const std::size_t unit = round / predicates.size() + 1;
            types.push_back(add_type(
                fmt::format("{}{} {}", subjects[subject], unit > 1 ? fmt::format(" {}", unit) : "",
                            predicates[(round + subject) % predicates.size()]),
                severity));
        }
    }
};

}  // namespace

Catalogue network_catalogue(std::size_t type_count, std::size_t region_count, Dice& dice) {
    TypeBuilder types(type_count);
    std::vector<FaultKind> pool;
    for (const Item cause : types.regional_causes) {
        Pattern pattern{cause};
        for (const auto effect : dice.distinct(dice.between(1, 4), types.effects.size())) {
            pattern.push_back(types.effects[effect]);
        }
        pool.push_back({pattern});
    }
    types.catalogue.by_region.resize(region_count);
    for (auto& kinds : types.catalogue.by_region) {
        for (const auto kind : dice.distinct(3, pool.size())) kinds.push_back(pool[kind]);
    }
    return std::move(types.catalogue);
}

Catalogue regions_catalogue(std::size_t type_count, std::size_t region_count, Dice& dice) {
    // The lowest type of a pattern is its cause, so that the rules have no cycles.
    std::set<Pattern> taken;
    const auto new_kinds = [&](std::size_t count) {
        std::vector<FaultKind> kinds;
        while (kinds.size() < count) {
            const Pattern pattern = dice.distinct(dice.between(2, 4), type_count);
            if (taken.insert(pattern).second) kinds.push_back({pattern});
        }
        return kinds;
    };
    Catalogue catalogue = TypeBuilder(type_count).catalogue;
    catalogue.everywhere = new_kinds(3);
    catalogue.by_region.resize(region_count);
    for (auto& kinds : catalogue.by_region) kinds = new_kinds(5);
    return catalogue;
}

}  // namespace tocsin::simulate
