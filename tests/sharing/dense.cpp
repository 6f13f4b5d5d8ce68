#include "dense.hpp"

#include <Eigen/Core>
#include <unsupported/Eigen/MatrixFunctions>

#include <cmath>

namespace tocsin::test {

Matrix dense_kernel(const Graph& graph, sharing::Walk walk, double bandwidth) {
    const std::uint32_t size = graph.vertex_count;
    Eigen::MatrixXd exponent = Eigen::MatrixXd::Zero(size, size);
    double mean = 0;
    for (const Link& link : graph.links)
        mean += link.weight / static_cast<double>(graph.links.size());
    for (const auto& [a, b, weight] : graph.links) {
        exponent(a, b) = exponent(b, a) = bandwidth * weight / mean;
        // For the other walk the diagonal is the same within a component, and normalising removes
        // it.
        if (walk != sharing::Walk::classic) continue;
        exponent(a, a) -= exponent(a, b);
        exponent(b, b) -= exponent(a, b);
    }
    const Eigen::MatrixXd heat = exponent.exp();
    Matrix kernel(size, std::vector<double>(size));
    for (std::uint32_t i = 0; i < size; ++i) {
        for (std::uint32_t j = 0; j < size; ++j)
            kernel[i][j] = heat(i, j) / std::sqrt(heat(i, i) * heat(j, j));
    }
    return kernel;
}

std::vector<double> dense_density(const Matrix& kernel, const std::vector<double>& targets,
                                  double ridge, double cap) {
    const double step = 1 / (static_cast<double>(targets.size()) + ridge);
    std::vector<double> alpha(targets.size());
    for (int round = 0; round < 2000; ++round) {
        std::vector<double> next = alpha;
        for (std::size_t i = 0; i < alpha.size(); ++i) {
            double gradient = ridge * alpha[i];
            for (std::size_t j = 0; j < alpha.size(); ++j)
                gradient += kernel[i][j] * (alpha[j] - targets[j]);
            next[i] = std::clamp(alpha[i] - step * gradient, 0.0, cap);
        }
        alpha = next;
    }
    return alpha;
}

Graph random_graph(Random& random, std::uint32_t vertex_count) {
    Graph graph{vertex_count, {}};
    const std::uint32_t mean_degree = between(random, 1, 5);
    const bool weighted = random() % 2 == 0;
    for (std::uint32_t a = 0; a < vertex_count; ++a) {
        for (std::uint32_t b = a + 1; b < vertex_count; ++b) {
            if (random() % vertex_count < mean_degree)
                graph.links.push_back({a, b, weighted ? between(random, 1, 1000) : 1.0});
        }
    }
    return graph;
}

}  // namespace tocsin::test
