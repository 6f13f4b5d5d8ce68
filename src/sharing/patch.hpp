#pragma once

#include <span>
#include <vector>

#include "tocsin/core/tally.hpp"
#include "tocsin/sharing/diffusion.hpp"

namespace tocsin::sharing {

/// `value` · 2^`exponent`. Near a hub the maximal-entropy kernel outgrows a double.
struct Scaled {
    double value = 0;
    int exponent = 0;
};

/// A column of the kernel before it is normalised: `values` · 2^`exponent`, by vertex of a patch.
struct Column {
    std::vector<double> values;
    int exponent = 0;
};

/// A small part of the graph, on which the kernel is computed by series. Only sums, products and
/// square roots are used, so the result is the same on every processor.
class Patch {
public:
    Patch(const Adjacency& graph, Walk walk)
        : graph_(graph), walk_(walk), places_(graph.vertex_count()) {}

    /// Becomes the vertices nearest to a source, which is the first. Heat that leaves them is lost.
    void grow_from(std::uint32_t source);
    /// Becomes a graph of its own, of these vertices and the links among them.
    void induce(std::span<const std::uint32_t> vertices);

    [[nodiscard]] std::span<const std::uint32_t> vertices() const { return places_.ids(); }

    /// The column of one of the patch's vertices, for each bandwidth.
    [[nodiscard]] std::vector<Column> columns(std::size_t source,
                                              std::span<const double> bandwidths) const;

private:
    void expand(std::uint32_t place, std::uint32_t source);
    void link_to_earlier_hubs(std::uint32_t place);
    void link_if_adjacent(std::uint32_t earlier, std::uint32_t place);
    void lump_missing_neighbours();
    /// Adds the adjacency matrix times `in`, times `scale`, to `out`.
    void add_neighbours(const std::vector<double>& in, double scale,
                        std::vector<double>& out) const;
    [[nodiscard]] std::vector<Column> classic_columns(std::size_t source,
                                                      std::span<const double> bandwidths) const;
    [[nodiscard]] std::vector<Column> max_entropy_columns(std::size_t source,
                                                          std::span<const double> bandwidths) const;

    const Adjacency& graph_;
    Walk walk_;
    /// By vertex of the graph, its place in the patch, counted from 1.
    Tally<std::uint32_t> places_;
    /// Between places.
    std::vector<Link> links_;
    std::vector<double> degrees_;
    /// By place: whether all of its links within the patch are known.
    std::vector<bool> expanded_;
};

/// k(u,v) / √(k(u,u) k(v,v)).
[[nodiscard]] double normalise(Scaled between, Scaled first, Scaled second);

}  // namespace tocsin::sharing
