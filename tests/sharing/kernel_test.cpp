#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "dense.hpp"
#include "tocsin/parallel/partition.hpp"
#include "tocsin/sharing/coefficients.hpp"
#include "tocsin/sharing/diffusion.hpp"

namespace tocsin::sharing {
namespace {

constexpr std::array walks{Walk::classic, Walk::max_entropy};

std::vector<StationId> my_stations(std::uint32_t count) {
    return parallel::Partition::even(count, test::world().size()).numbers_of(test::world().rank());
}

/// The entries that a row has are within `error`, and it lacks none that it has room for.
void expect_rows_near_dense(const Graph& graph, Walk walk, std::span<const double> bandwidths,
                            double error) {
    const std::vector<StationId> mine = my_stations(graph.vertex_count);
    const auto rows =
        diffusion_rows(test::world(), Adjacency(graph, graph.vertex_count), walk, bandwidths, mine);
    for (std::size_t b = 0; b < bandwidths.size(); ++b) {
        const test::Matrix dense = test::dense_kernel(graph, walk, bandwidths[b]);
        for (const StationId station : mine) {
            std::vector<double> left = dense[station];
            left[station] = 0;
            double weakest = 1;
            for (const auto& [other, closeness] : rows[b][station]) {
                EXPECT_NEAR(closeness, std::exchange(left[other], 0), error)
                    << station << " to " << other;
                weakest = std::min<double>(weakest, closeness);
            }
            EXPECT_LT(std::ranges::max(left),
                      (rows[b][station].size() == row_size ? weakest : least_closeness) + error);
        }
    }
}

TEST(Diffusion, AgreesWithTheDenseExponential) {
    test::for_seeds(12, [](test::Random& random) {
        const Graph graph = test::random_graph(random, test::between(random, 1, 40));
        for (const Walk walk : walks)
            expect_rows_near_dense(graph, walk, std::array{0.0, 0.125, 1.0, 4.0}, 1e-4);
    });
}

TEST(Diffusion, StaysCloseOnAGridLargerThanAPatch) {
    if (!test::world().is_alone()) return;
    constexpr std::uint32_t side = 14;
    Graph grid{side * side, {}};
    for (std::uint32_t at = 0; at < grid.vertex_count; ++at) {
        const bool has_right = at % side + 1 < side;
        if (has_right) grid.links.push_back({at, at + 1, 1});
        if (at + side < grid.vertex_count) grid.links.push_back({at, at + side, 1});
        if (at + side < grid.vertex_count && has_right)
            grid.links.push_back({at, at + side + 1, 1});
    }
    for (const Walk walk : walks) expect_rows_near_dense(grid, walk, std::array{1.0}, 0.01);
}

TEST(Diffusion, StaysSparseAndRightAtAHub) {
    constexpr std::uint32_t leaves = 5000;
    Graph star{leaves + 1, {}};
    for (std::uint32_t leaf = 1; leaf <= leaves; ++leaf) star.links.push_back({0, leaf, 1});
    const std::vector<StationId> mine = my_stations(star.vertex_count);
    for (const Walk walk : walks) {
        const auto rows = diffusion_rows(test::world(), Adjacency(star, star.vertex_count), walk,
                                         std::array{1.0}, mine)
                              .front();
        // From the star's three eigenvalues.
        const double to_hub = walk == Walk::classic ? std::sqrt(std::exp(1.0) / leaves) : 1;
        for (const StationId station : mine) {
            ASSERT_LE(rows[station].size(), row_size);
            ASSERT_NEAR(rows[station].empty() ? 0 : rows[station].front().closeness, to_hub, 0.025);
        }
    }
}

TEST(Density, MeetsItsOptimalityConditionsAndTheDenseSolution) {
    test::for_seeds(15, [](test::Random& random) {
        const WeightedRows rows =
            merge_equal_sets(test::random_sets(random, test::between(random, 1, 20), 8));
        const double ridge = test::between(random, 2, 20) / 10.0;
        const double cap = test::between(random, 1, 6);
        std::vector<double> targets;
        test::Matrix dense(rows.size());
        Ragged<KernelEntry> sparse;
        for (std::uint32_t i = 0; i < rows.size(); ++i) {
            targets.push_back(std::min<double>(cap, random() % 3 == 0 ? 50 : 1));
            for (std::uint32_t j = 0; j < rows.size(); ++j) {
                dense[i].push_back(jaccard(rows.sets[i], rows.sets[j]));
                if (i != j) sparse.values.push_back({j, dense[i][j]});
            }
            sparse.close_list();
        }
        const std::vector<double> alpha = solve_density(sparse, targets, ridge, cap);
        const std::vector<double> expected = test::dense_density(dense, targets, ridge, cap);
        for (std::size_t i = 0; i < alpha.size(); ++i) {
            double gradient = ridge * alpha[i];
            for (std::size_t j = 0; j < alpha.size(); ++j)
                gradient += dense[i][j] * (alpha[j] - targets[j]);
            EXPECT_NEAR(std::clamp(alpha[i] - gradient, 0.0, cap), alpha[i], 5e-3);
            EXPECT_NEAR(alpha[i], expected[i], 5e-3);
        }
    });
}

}  // namespace
}  // namespace tocsin::sharing
