#include "tocsin/sharing/settings.hpp"

#include <algorithm>

namespace tocsin::sharing {

std::span<const SettingInfo> all_settings() {
    using S = Settings;
    // clang-format off
    static const std::vector<SettingInfo> table{
        {"walk", &S::walk, "The random walk of the graph kernel",
         0, 1, true, {0, 1}},
        {"bandwidth", &S::bandwidth, "How far the graph kernel reaches; 0 turns it off",
         0, 16, false, {0.125, 0.25, 0.5, 1, 2}},
        {"link_power", &S::link_power, "Power of the stations' overlap that multiplies the graph kernel",
         0, 64, true, {0, 1, 2, 4, 8}},
        {"link_mass", &S::link_mass, "Weight of the samples of linked stations",
         0, 1000, false, {0, 0.03, 0.1, 0.2, 0.5, 1, 2, 4}},
        {"alike_power", &S::alike_power, "Power of the overlap by which alike stations are weighted",
         0, 64, true, {2, 6, 16}},
        {"alike_mass", &S::alike_mass, "Transactions borrowed from the most alike stations",
         0, 1e6, false, {0, 0.5, 1, 2, 4, 8, 16, 32, 64}},
        {"network_mass", &S::network_mass, "Transactions of the network's usage in each code",
         0, 1e6, false, {0, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 512}},
        {"smoothing", &S::smoothing, "Uses spread evenly over all entries of a code",
         1e-6, 1e6, false, {0.03, 0.1, 0.3, 1, 3}},
        {"sample_cap", &S::sample_cap, "The most that a repeated sample counts when it is lent",
         1, no_cap, false, {1, 2, 8, no_cap}},
        {"station_cap", &S::station_cap, "The most transactions that one station lends",
         1, no_cap, false, {3, 10, 30, 100}},
        {"ridge", &S::ridge, "Regularisation of the sample coefficients",
         0, 1000, false, {0, 0.5}},
        {"recency", &S::recency, "The oldest transaction weighs 1 / (1 + X) in a station's own usages",
         0, 1e6, false, {0, 4, 32, 256}},
    };
    // clang-format on
    return table;
}

store::Arrays Settings::to_arrays() const {
    store::Arrays arrays;
    for (const SettingInfo& info : all_settings())
        arrays.put_value(std::string(info.name), this->*info.member);
    return arrays;
}

Settings Settings::from_arrays(const store::Arrays& arrays) {
    Settings settings;
    for (const SettingInfo& info : all_settings()) {
        settings.*info.member = arrays.get_value<double>(std::string(info.name));
    }
    return settings;
}

bool FixedSettings::has(double Settings::*member) const {
    return std::ranges::find(members_, member) != members_.end();
}

std::string describe(const Settings& settings) {
    std::string text = fmt::format("--walk {}", settings.walk_name());
    for (const SettingInfo& info : all_settings()) {
        if (info.member != &Settings::walk)
            text += fmt::format(" {} {:g}", info.option(), settings.*info.member);
    }
    return text;
}

std::string SettingInfo::option() const {
    std::string text = "--" + std::string(name);
    std::replace(text.begin(), text.end(), '_', '-');
    return text;
}

}  // namespace tocsin::sharing
