#pragma once

#include <vector>

#include "support/support.hpp"
#include "tocsin/core/graph.hpp"
#include "tocsin/sharing/settings.hpp"

// Dense references, in the one file that needs Eigen.
namespace tocsin::test {

using Matrix = std::vector<std::vector<double>>;

/// The normalised exp(-βL), with the weights scaled to a mean of 1.
[[nodiscard]] Matrix dense_kernel(const Graph& graph, sharing::Walk walk, double bandwidth);

/// Minimises ½ αᵀ(K + λI)α - (Kt)ᵀα over 0 ≤ α ≤ cap, by projected gradient steps.
[[nodiscard]] std::vector<double> dense_density(const Matrix& kernel,
                                                const std::vector<double>& targets, double ridge,
                                                double cap);

/// Often in several components, with lone vertices, and half of the time with weights.
[[nodiscard]] Graph random_graph(Random& random, std::uint32_t vertex_count);

}  // namespace tocsin::test
