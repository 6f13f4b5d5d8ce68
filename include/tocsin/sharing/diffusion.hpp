#pragma once

#include <span>
#include <vector>

#include "tocsin/core/graph.hpp"
#include "tocsin/core/ids.hpp"
#include "tocsin/core/ragged.hpp"
#include "tocsin/parallel/communicator.hpp"
#include "tocsin/sharing/settings.hpp"

namespace tocsin::sharing {

/// Another station, and how near or alike it is, from 0 to 1.
struct Neighbour {
    StationId station;
    float closeness;
};

/// A graph by vertex. Weights are scaled to a mean of 1, so that a bandwidth means the same
/// whatever their unit.
class Adjacency {
public:
    struct Arc {
        std::uint32_t to;
        double weight;
    };

    Adjacency(const Graph& graph, std::size_t station_count);

    [[nodiscard]] std::size_t vertex_count() const { return arcs_.size(); }
    [[nodiscard]] std::size_t station_count() const { return station_count_; }
    [[nodiscard]] bool has_links() const { return !arcs_.values.empty(); }
    /// In rising order of their ends.
    [[nodiscard]] std::span<const Arc> arcs(std::uint32_t vertex) const { return arcs_[vertex]; }
    [[nodiscard]] double degree(std::uint32_t vertex) const { return degrees_[vertex]; }
    [[nodiscard]] double squared_weights(std::uint32_t vertex) const { return squares_[vertex]; }

private:
    std::size_t station_count_;
    Ragged<Arc> arcs_;
    std::vector<double> degrees_;
    std::vector<double> squares_;
};

/// A station's kernel is computed on this many vertices nearest to it, and on all of its own
/// neighbours. It is exact, to 1e-4, in a component of that size.
inline constexpr std::size_t patch_size = 160;
/// A row keeps this many of the other stations at most, and none below the least closeness.
inline constexpr std::size_t row_size = 48;
inline constexpr double least_closeness = 0.01;

/// Collective. Rows of the diffusion kernel exp(-βL), normalised to k(u,v) / √(k(u,u) k(v,v)), for
/// the stations that this rank asks for, in rising order. One result for each bandwidth β, by
/// station.
[[nodiscard]] std::vector<Ragged<Neighbour>> diffusion_rows(const parallel::Communicator& ranks,
                                                            const Adjacency& graph, Walk walk,
                                                            std::span<const double> bandwidths,
                                                            std::span<const StationId> stations);

/// Keeps the `count` closest, in rising order of station.
void keep_closest(std::vector<Neighbour>& neighbours, std::size_t count);

}  // namespace tocsin::sharing
