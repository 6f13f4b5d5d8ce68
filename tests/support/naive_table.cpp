#include "support/naive_table.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace tocsin::test {

NaiveCover naive_cover(const std::vector<Itemset>& patterns, ItemSpan set) {
    NaiveCover cover{{}, {set.begin(), set.end()}};
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        if (!std::ranges::includes(cover.rest, patterns[i])) continue;
        cover.patterns.push_back(i);
        for (const Item item : patterns[i]) std::erase(cover.rest, item);
    }
    return cover;
}

NaiveSize naive_size(const WeightedRows& rows, std::size_t item_count,
                     const std::vector<Itemset>& patterns) {
    NaiveSize size{std::vector<Weight>(item_count + patterns.size()), 0};
    std::vector<double> supports(item_count);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const NaiveCover cover = naive_cover(patterns, rows.sets[row]);
        for (const std::size_t pattern : cover.patterns)
            size.usages[item_count + pattern] += rows.weights[row];
        for (const Item item : cover.rest) size.usages[item] += rows.weights[row];
        for (const Item item : rows.sets[row]) supports[item] += to_real(rows.weights[row]);
    }
    const double occurrences = std::reduce(supports.begin(), supports.end());
    const double sum = to_real(std::reduce(size.usages.begin(), size.usages.end()));
    for (Item entry = 0; entry < size.usages.size(); ++entry) {
        const double usage = to_real(size.usages[entry]);
        if (usage == 0) continue;
        double spelling = 0;
        for (const Item item :
             entry < item_count ? ItemSpan(&entry, 1) : patterns[entry - item_count]) {
            spelling += std::log2(occurrences / supports[item]);
        }
        size.bits += usage * std::log2(sum / usage) +
                     std::min(usage, 1.0) * (std::log2(sum / usage) + spelling);
    }
    return size;
}

std::vector<SupportedSet> naive_frequent_sets(const WeightedRows& rows, Weight min_support,
                                              bool closed_only) {
    std::map<Itemset, Weight> supports;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        std::vector<Itemset> subsets(1);
        for (const Item item : rows.sets[row]) {
            for (Itemset subset : std::vector(subsets)) {
                subset.push_back(item);
                subsets.push_back(subset);
            }
        }
        for (const Itemset& subset : subsets) supports[subset] += rows.weights[row];
    }
    std::map<Itemset, Weight> kept = supports;
    for (const auto& [items, support] : supports) {
        for (const Item item : closed_only ? ItemSpan(items) : ItemSpan()) {
            Itemset part = items;
            std::erase(part, item);
            if (supports[part] == support) kept.erase(part);
        }
    }
    std::vector<SupportedSet> sets;
    for (const auto& [items, support] : kept) {
        if (items.size() >= 2 && support >= min_support) sets.push_back({items, support});
    }
    std::ranges::stable_sort(sets, std::greater(), [](const SupportedSet& set) {
        return std::pair(set.support, set.items.size());
    });
    return sets;
}

std::vector<Itemset> as_vectors(const Ragged<Item>& sets) {
    std::vector<Itemset> vectors;
    for (std::size_t i = 0; i < sets.size(); ++i)
        vectors.emplace_back(sets[i].begin(), sets[i].end());
    return vectors;
}

}  // namespace tocsin::test
