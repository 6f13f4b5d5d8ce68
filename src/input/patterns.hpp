#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tocsin/core/names.hpp"

namespace re2 {
class RE2;
}

namespace tocsin::input {

/// A user's regular expression. RE2 takes linear time, whatever the expression and the text.
class Pattern {
public:
    /// `option` is where it came from, for the message about a wrong one.
    Pattern(const std::string& expression, std::string_view option);

    /// The first group that takes part in the first match, or else the whole match.
    [[nodiscard]] std::optional<std::string_view> find_in(std::string_view text) const;

private:
    std::shared_ptr<const re2::RE2> expression_;
};

/// Nothing for an empty --station-pattern.
[[nodiscard]] std::optional<Pattern> station_pattern_of(const std::string& expression);

/// "RSSI -71.5 dBm on S1" gives "RSSI # dBm on S1". A name that is only a number is a code, and
/// stays.
[[nodiscard]] std::string mask_numbers(std::string_view name);

/// Whether masking would leave far fewer types.
[[nodiscard]] bool differ_by_numbers(const Names& types);

}  // namespace tocsin::input
