#include "tocsin/sharing/coefficients.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "patch.hpp"
#include "tocsin/core/item_mask.hpp"
#include "tocsin/sharing/loans.hpp"

namespace tocsin::sharing {
namespace {

constexpr std::size_t most_group_members = 8;
/// The solver ends when no coefficient moves by more than this share of the largest target.
constexpr double solver_tolerance = 5e-4;
constexpr int most_sweeps = 500;

/// The normalised kernel of the graph that a group induces, row by row. Unlike a cut from the whole
/// graph's sparse rows, it is positive semidefinite.
std::vector<double> group_kernel(Patch& patch, std::span<const StationId> group, double bandwidth) {
    if (group.size() == 1) return {1};
    patch.induce(group);
    std::vector<Column> columns;
    for (std::size_t i = 0; i < group.size(); ++i)
        columns.push_back(patch.columns(i, {&bandwidth, 1}).front());
    const auto entry = [&](std::size_t i, std::size_t j) {
        return Scaled{columns[i].values[j], columns[i].exponent};
    };
    std::vector<double> kernel;
    for (std::size_t i = 0; i < group.size(); ++i) {
        for (std::size_t j = 0; j < group.size(); ++j) {
            kernel.push_back(
                normalise(entry(std::min(i, j), std::max(i, j)), entry(i, i), entry(j, j)));
        }
    }
    return kernel;
}

struct BlockSample {
    Sample* sample;
    std::size_t station_in_group;
};

void fit_block(const StationLog& log, std::span<const BlockSample> block,
               std::span<const double> station_kernel, std::size_t group_size,
               const Settings& settings) {
    std::vector<ItemMask> masks;
    std::vector<double> targets;
    for (const BlockSample& member : block) {
        masks.push_back(ItemMask::of(log.items(member.sample->set)));
        targets.push_back(member.sample->coefficient);
    }
    Ragged<KernelEntry> kernel;
    for (std::uint32_t i = 0; i < block.size(); ++i) {
        for (std::uint32_t j = 0; j < block.size(); ++j) {
            if (i == j || (masks[i] & masks[j]).empty()) continue;
            const double value =
                station_kernel[block[i].station_in_group * group_size + block[j].station_in_group] *
                jaccard(log.items(block[i].sample->set), log.items(block[j].sample->set));
            if (value > 0) kernel.values.push_back({j, value});
        }
        kernel.close_list();
    }
    const std::vector<double> solution =
        solve_density(kernel, targets, settings.ridge, settings.sample_cap);
    for (std::size_t i = 0; i < block.size(); ++i)
        block[i].sample->coefficient = static_cast<float>(solution[i]);
}

}  // namespace

double jaccard(ItemSpan some, ItemSpan others) {
    std::size_t shared = 0;
    for (std::size_t i = 0, j = 0; i < some.size() && j < others.size();) {
        const Item a = some[i];
        const Item b = others[j];
        shared += a == b ? 1 : 0;
        i += a <= b ? 1 : 0;
        j += b <= a ? 1 : 0;
    }
    return static_cast<double>(shared) / static_cast<double>(some.size() + others.size() - shared);
}

std::vector<double> solve_density(const Ragged<KernelEntry>& kernel,
                                  std::span<const double> targets, double ridge, double cap) {
    std::vector<double> alpha(targets.begin(), targets.end());
    for (double& start : alpha) start /= 1 + ridge / 4;
    const double least_step = solver_tolerance * std::ranges::max(targets);
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
        double largest_step = 0;
        for (std::size_t i = 0; i < alpha.size(); ++i) {
            double unexplained = targets[i];
            for (const auto& [j, value] : kernel[i]) unexplained += value * (targets[j] - alpha[j]);
            const double best = std::clamp(unexplained / (1 + ridge), 0.0, cap);
            largest_step = std::max(largest_step, std::abs(best - alpha[i]));
            alpha[i] = best;
        }
        if (largest_step < least_step) break;
    }
    return alpha;
}

StationGroups::StationGroups(const StationLog& log, const Adjacency& graph,
                             const Samples& at_home) {
    std::vector<std::uint32_t> mine;
    for (const StationId station : log.residents())
        mine.push_back(static_cast<std::uint32_t>(at_home[station].size()));
    const std::vector<std::uint32_t> sizes = log.ranks().all_gather(mine).values;

    constexpr std::uint32_t ungrouped = std::numeric_limits<std::uint32_t>::max();
    group_.assign(sizes.size(), ungrouped);
    for (StationId first = 0; first < sizes.size(); ++first) {
        if (group_[first] != ungrouped) continue;
        std::vector<StationId> group{first};
        std::size_t samples = sizes[first];
        for (const Adjacency::Arc& arc : graph.arcs(first)) {
            if (group.size() == most_group_members || arc.to >= sizes.size()) break;
            if (group_[arc.to] != ungrouped || samples + sizes[arc.to] > block_size) continue;
            group.push_back(arc.to);
            samples += sizes[arc.to];
        }
        for (const StationId member : group)
            group_[member] = static_cast<std::uint32_t>(members_.size());
        members_.push_back(group);
    }
}

std::vector<StationId> StationGroups::completed(std::span<const StationId> stations) const {
    std::vector<StationId> all;
    for (const StationId station : stations)
        std::ranges::copy(group_of(station), std::back_inserter(all));
    make_station_set(all);
    return all;
}

void fit_coefficients(const StationLog& log, const Adjacency& graph, const StationGroups& groups,
                      const Settings& settings, std::span<const StationId> stations,
                      Samples& samples) {
    for (const StationId station : stations) {
        for (Sample& sample : samples[station]) {
            sample.coefficient =
                static_cast<float>(std::min<double>(sample.count, settings.sample_cap));
        }
    }
    Patch patch(graph, settings.walk_kind());
    std::vector<BlockSample> members;
    for (const StationId station : stations) {
        const std::span<const StationId> group = groups.group_of(station);
        // Without a ridge the targets are the solution.
        if (settings.ridge == 0 || station != group.front()) continue;
        members.clear();
        for (std::size_t i = 0; i < group.size(); ++i) {
            for (Sample& sample : samples[group[i]]) members.push_back({&sample, i});
        }
        // A large station takes several blocks, and neighbours in this order share items.
        std::ranges::stable_sort(
            members, std::ranges::lexicographical_compare,
            [&](const BlockSample& member) { return log.items(member.sample->set); });
        const std::vector<double> kernel = group_kernel(patch, group, settings.bandwidth);
        for (std::size_t first = 0; first < members.size(); first += block_size) {
            fit_block(
                log,
                std::span(members).subspan(first, std::min(block_size, members.size() - first)),
                kernel, group.size(), settings);
        }
    }
    for (const StationId station : stations) {
        const double total = total_coefficient(samples[station]);
        if (total <= settings.station_cap) continue;
        for (Sample& sample : samples[station])
            sample.coefficient *= static_cast<float>(settings.station_cap / total);
    }
}

}  // namespace tocsin::sharing
