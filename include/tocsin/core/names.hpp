#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tocsin {

/// The names of items or stations, by id.
using Names = std::vector<std::string>;

/// A total order in which runs of digits compare as numbers: "site2" before "site10".
[[nodiscard]] bool natural_less(std::string_view left, std::string_view right);

}  // namespace tocsin
