#pragma once

#include <span>
#include <vector>

#include "tocsin/sharing/diffusion.hpp"
#include "tocsin/sharing/station_log.hpp"

// What a station lends of each sample. With t = min(count, C), the coefficients α minimise
//
//     ½ αᵀ (K + λI) α - (K t)ᵀ α   over   0 ≤ α ≤ C,
//
// where K is the graph kernel between the samples' stations times the Jaccard similarity of their
// itemsets. Then a station's α is scaled down to a total of M at most.
namespace tocsin::sharing {

/// K is kept sparse and positive semidefinite by cutting it into blocks of this many samples at
/// most.
inline constexpr std::size_t block_size = 96;

/// Linked stations that are small enough to share a block of K. Most are alone in their group.
class StationGroups {
public:
    /// Collective. `at_home` are the samples of the log's residents.
    StationGroups(const StationLog& log, const Adjacency& graph, const Samples& at_home);

    /// In rising order.
    [[nodiscard]] std::span<const StationId> group_of(StationId station) const {
        return members_[group_[station]];
    }

    /// The stations and all that share their groups, in rising order.
    [[nodiscard]] std::vector<StationId> completed(std::span<const StationId> stations) const;

private:
    std::vector<std::uint32_t> group_;
    Ragged<StationId> members_;
};

/// Sets the coefficients of `stations`, which hold whole groups.
void fit_coefficients(const StationLog& log, const Adjacency& graph, const StationGroups& groups,
                      const Settings& settings, std::span<const StationId> stations,
                      Samples& samples);

[[nodiscard]] double jaccard(ItemSpan some, ItemSpan others);

/// Minimises the objective above by coordinate steps. `kernel` holds K by rows, with a diagonal of
/// 1 that is left out.
struct KernelEntry {
    std::uint32_t column;
    double value;
};
[[nodiscard]] std::vector<double> solve_density(const Ragged<KernelEntry>& kernel,
                                                std::span<const double> targets, double ridge,
                                                double cap);

}  // namespace tocsin::sharing
