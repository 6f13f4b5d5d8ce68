// Every subset of a frequent set is frequent, so a set of k + 1 items extends exactly k + 1
// frequent sets of k. From a uniform sample of one length, the mean number of extensions gives the
// count of the next length, and a uniform choice among the extensions gives its sample. The same
// holds for minimal generators.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tocsin/core/hash.hpp"
#include "tocsin/core/tally.hpp"
#include "tocsin/counting/frequent_sets.hpp"

namespace tocsin::counting {
namespace {

constexpr std::size_t sample_size = 96;

struct Step {
    std::size_t parent;
    Item item;
};

/// Each way to add an item to a set of the sample and stay frequent.
std::vector<Step> frequent_steps(const FrequentSets& sets, const std::vector<Itemset>& sample) {
    std::vector<Step> steps;
    std::vector<RowId> holders = indices(sets.rows.size());
    Tally<Weight> supports(sets.index.item_count());
    for (std::size_t parent = 0; parent < sample.size(); ++parent) {
        if (!sample[parent].empty()) sets.index.find(sample[parent], holders);
        for (const RowId row : holders) {
            supports.update(sets.rows.sets[row],
                            [weight = sets.rows.weights[row]](Weight& sum) { sum += weight; });
        }
        const auto first = std::ssize(steps);
        supports.drain([&](Item item, Weight support) {
            if (support >= sets.min_support && !std::ranges::binary_search(sample[parent], item)) {
                steps.push_back({parent, item});
            }
        });
        std::ranges::sort(steps.begin() + first, steps.end(), {}, &Step::item);
    }
    return steps;
}

bool is_minimal_generator(const FrequentSets& sets, const Itemset& items) {
    std::vector<RowId> holders;
    sets.index.find(items, holders);
    const std::size_t row_count = holders.size();
    if (items.size() == 1) return row_count < sets.rows.size();
    return std::ranges::none_of(items, [&](Item left_out) {
        Itemset rest = items;
        std::erase(rest, left_out);
        sets.index.find(rest, holders);
        return holders.size() == row_count;
    });
}

/// A bound that settles most small cases at once.
double subsets_of_rows(const WeightedRows& rows) {
    std::vector<std::uint32_t> lengths = rows.sets.lengths();
    std::ranges::sort(lengths);
    double total = 0;
    for (const std::uint32_t length : lengths) total += std::ldexp(1.0, static_cast<int>(length));
    return total;
}

}  // namespace

double estimate_count(const FrequentSets& sets, double enough) {
    std::vector<Itemset> sample(1);
    double of_this_length = 1;
    double total = 0;
    for (std::size_t length = 1; !sample.empty() && total <= enough; ++length) {
        const std::vector<Step> steps = frequent_steps(sets, sample);
        if (steps.empty()) break;
        std::vector<Itemset> longer;
        for (std::size_t draw = 0; draw < sample_size; ++draw) {
            const Step& step = steps[stable_hash(length * sample_size + draw) % steps.size()];
            Itemset items = sample[step.parent];
            items.insert(std::ranges::upper_bound(items, step.item), step.item);
            if (!sets.closed_only || is_minimal_generator(sets, items))
                longer.push_back(std::move(items));
        }
        of_this_length *= static_cast<double>(steps.size() * longer.size()) /
                          static_cast<double>(sample.size() * length * sample_size);
        if (length >= 2) total += of_this_length;
        sample = std::move(longer);
    }
    return total;
}

bool is_count_at_most(const FrequentSets& sets, double limit) {
    return subsets_of_rows(sets.rows) <= limit || estimate_count(sets, limit) <= limit;
}

Weight support_for_count(const FrequentSets& sets, double limit) {
    if (is_count_at_most(sets, limit)) return sets.min_support;
    std::int64_t too_low = sets.min_support / unit_weight;
    std::int64_t enough =
        std::reduce(sets.rows.weights.begin(), sets.rows.weights.end()) / unit_weight + 1;
    // To within a twentieth, which is as good as the estimate is.
    while (enough - too_low > 1 + too_low / 20) {
        const auto middle =
            std::max(too_low + 1, static_cast<std::int64_t>(std::sqrt(
                                      static_cast<double>(too_low) * static_cast<double>(enough))));
        FrequentSets probe = sets;
        probe.min_support = middle * unit_weight;
        (is_count_at_most(probe, limit) ? enough : too_low) = middle;
    }
    return enough * unit_weight;
}

}  // namespace tocsin::counting
