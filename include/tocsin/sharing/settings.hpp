#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tocsin/store/arrays.hpp"

namespace tocsin::sharing {

enum class Sharing { kernel, global, isolated };
enum class Walk { classic, max_entropy };

/// A cap that never binds.
inline constexpr double no_cap = 1e9;

/// How stations borrow from each other; `all_settings` explains each. Every setting is a number, so
/// that one table drives the options, the validation and the files. The values here are where the
/// validation starts.
struct Settings {
    double walk = 0;
    double bandwidth = 0.5;
    double link_power = 0;
    double link_mass = 0;
    double alike_power = 6;
    double alike_mass = 4;
    double network_mass = 2;
    double smoothing = 0.1;
    double sample_cap = 8;
    double station_cap = 30;
    double ridge = 0;
    double recency = 0;

    [[nodiscard]] Walk walk_kind() const { return walk == 0 ? Walk::classic : Walk::max_entropy; }
    [[nodiscard]] std::string_view walk_name() const {
        return walk == 0 ? "classic" : "max-entropy";
    }

    [[nodiscard]] store::Arrays to_arrays() const;
    [[nodiscard]] static Settings from_arrays(const store::Arrays& arrays);

    bool operator==(const Settings&) const = default;
};

struct SettingInfo {
    /// In files.
    std::string_view name;
    double Settings::*member;
    std::string_view help;
    double least;
    double most;
    bool is_whole;
    /// What the validation tries.
    std::vector<double> choices;

    [[nodiscard]] std::string option() const;
};

[[nodiscard]] std::span<const SettingInfo> all_settings();

/// The settings that the validation must leave as they are.
class FixedSettings {
public:
    FixedSettings& fix(double Settings::*member, double value) {
        values_.*member = value;
        members_.push_back(member);
        return *this;
    }

    [[nodiscard]] bool has(double Settings::*member) const;
    /// With the starting values for the others.
    [[nodiscard]] const Settings& values() const { return values_; }

private:
    Settings values_;
    std::vector<double Settings::*> members_;
};

/// As the options that would fix them.
[[nodiscard]] std::string describe(const Settings& settings);

}  // namespace tocsin::sharing
