#pragma once

#include <cstddef>

/// Input beyond these is refused. They are far above real use; docs/inputs.md states them.
namespace tocsin::input::limits {

inline constexpr std::size_t row_bytes = std::size_t{1} << 20;
inline constexpr std::size_t items_in_a_set = 10'000;
inline constexpr std::size_t item_names = 1'000'000;
inline constexpr std::size_t stations = 2'000'000;
inline constexpr std::size_t objects = 10'000'000;

}  // namespace tocsin::input::limits
