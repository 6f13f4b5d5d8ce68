#pragma once

#include <array>
#include <vector>

#include "tocsin/core/graph.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::input {

using Position = std::array<double, 3>;

/// On the unit sphere, where nearer in a straight line is nearer over the ground.
[[nodiscard]] Position position_on_earth(double latitude_degrees, double longitude_degrees);

/// Collective; all ranks give the same positions. A link from each to its `count` nearest others.
[[nodiscard]] std::vector<Link> link_nearest(const parallel::Communicator& ranks,
                                             const std::vector<Position>& positions, int count);

}  // namespace tocsin::input
