#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "dense.hpp"
#include "support/naive_table.hpp"
#include "tocsin/core/bitmap.hpp"
#include "tocsin/sharing/fit.hpp"
#include "tocsin/sharing/likeness.hpp"

namespace tocsin::sharing {
namespace {

/// By station, its transactions in order.
using Histories = std::vector<std::vector<Itemset>>;

StationLog make_log(const Histories& histories, std::size_t item_count, const Graph& graph) {
    input::Transactions transactions;
    transactions.item_names.resize(item_count);
    transactions.station_names.resize(histories.size());
    transactions.graph = graph;
    transactions.homes = parallel::Partition::even(histories.size(), test::world().size());
    for (const StationId station : transactions.homes.numbers_of(test::world().rank())) {
        for (std::size_t i = 0; i < histories[station].size(); ++i) {
            transactions.sets.push_back(histories[station][i]);
            transactions.stations.push_back(station);
            transactions.starts.push_back(static_cast<Millis>(i));
        }
    }
    return {test::world(), transactions};
}

Model fit(const Histories& histories, std::size_t item_count, const Graph& graph,
          const Settings& settings) {
    StationLog log = make_log(histories, item_count, graph);
    const codetable::SearchSettings search{.least_usage = 2 * unit_weight,
                                           .effort = codetable::Effort::low};
    const auto dictionary =
        codetable::mine(test::world(), {log.pooled_rows(log.period()), item_count, {}}, search);
    store::Arrays stored =
        fit_model({log, log.period(), dictionary, search}, Sharing::kernel, settings)
            .gather(test::world());
    stored.broadcast(test::world());
    return Model::from_arrays(stored, item_count);
}

/// A hub and three leaves, which are one group for the coefficients.
class SmallNetwork : public testing::Test {
protected:
    static constexpr Item item_count = 6;
    using ItemWeights = std::vector<double>;

    SmallNetwork() {
        test::Random random(3);
        const std::vector<Itemset> drawn =
            test::as_vectors(test::random_sets(random, 48, item_count));
        for (std::size_t i = 0; i < drawn.size(); ++i) histories[i % 4].push_back(drawn[i]);
        histories[1].insert(histories[1].end(), 20, histories[1].front());
    }

    /// The weight that station 2's rows give each item, by the model's formulas on dense matrices.
    [[nodiscard]] ItemWeights dense_weights(const Settings& settings,
                                            bool with_jaccard = true) const {
        std::map<std::pair<StationId, Itemset>, double> counts;
        for (StationId station = 0; station < histories.size(); ++station) {
            for (const Itemset& set : histories[station]) ++counts[{station, set}];
        }
        const test::Matrix near =
            test::dense_kernel(graph, settings.walk_kind(), settings.bandwidth);
        test::Matrix kernel;
        std::vector<double> alpha;
        for (const auto& [sample, count] : counts) {
            alpha.push_back(std::min(count, settings.sample_cap));
            kernel.emplace_back();
            for (const auto& [other, unused] : counts) {
                Itemset both;
                std::ranges::set_intersection(sample.second, other.second,
                                              std::back_inserter(both));
                const double jaccard =
                    static_cast<double>(both.size()) /
                    static_cast<double>(sample.second.size() + other.second.size() - both.size());
                kernel.back().push_back(near[sample.first][other.first] *
                                        (with_jaccard ? jaccard : std::floor(jaccard)));
            }
        }
        if (settings.ridge > 0)
            alpha = test::dense_density(kernel, alpha, settings.ridge, settings.sample_cap);

        std::vector<double> totals(histories.size());
        auto coefficient = alpha.begin();
        for (const auto& [sample, count] : counts) totals[sample.first] += *coefficient++;
        ItemWeights weights(item_count);
        coefficient = alpha.begin();
        for (const auto& [sample, count] : counts) {
            const double lent =
                *coefficient++ * std::min(1.0, settings.station_cap / totals[sample.first]);
            for (const Item item : sample.second)
                weights[item] +=
                    sample.first == 2 ? count : settings.link_mass * near[2][sample.first] * lent;
        }
        return weights;
    }

    [[nodiscard]] ItemWeights fitted_weights(const Settings& settings) const {
        const Model model = fit(histories, item_count, graph, settings);
        ItemWeights weights(item_count);
        for (const auto& [entry, usage] : model.code_of(2)->usages) {
            for (const Item item : model.code_of(2)->items(entry, model.network))
                weights[item] += usage;
        }
        return weights;
    }

    static double distance(const ItemWeights& some, const ItemWeights& others) {
        double largest = 0;
        for (Item item = 0; item < item_count; ++item)
            largest = std::max(largest, std::abs(some[item] - others[item]));
        return largest;
    }

    void expect_changes_weights_as_dense(double Settings::*member, double value) const {
        Settings changed = plain;
        changed.*member = value;
        EXPECT_LT(distance(fitted_weights(changed), dense_weights(changed)), 0.03);
        EXPECT_GT(distance(dense_weights(changed), dense_weights(plain)), 0.3);
    }

    Graph graph{4, {{0, 1, 1}, {0, 2, 1}, {0, 3, 1}}};
    Histories histories{4};
    Settings plain{.bandwidth = 1,
                   .link_mass = 2,
                   .alike_mass = 0,
                   .sample_cap = no_cap,
                   .station_cap = no_cap};
};

TEST_F(SmallNetwork, PlainWeightsAreAsDense) {
    EXPECT_LT(distance(fitted_weights(plain), dense_weights(plain)), 0.03);
}
TEST_F(SmallNetwork, MaximalEntropyWalk) { expect_changes_weights_as_dense(&Settings::walk, 1); }
TEST_F(SmallNetwork, SampleCap) { expect_changes_weights_as_dense(&Settings::sample_cap, 2); }
TEST_F(SmallNetwork, StationCap) { expect_changes_weights_as_dense(&Settings::station_cap, 10); }
TEST_F(SmallNetwork, Ridge) { expect_changes_weights_as_dense(&Settings::ridge, 1); }

TEST_F(SmallNetwork, Jaccard) {
    plain.ridge = 1;
    EXPECT_GT(distance(fitted_weights(plain), dense_weights(plain, false)), 0.3);
}

TEST_F(SmallNetwork, EveryCodeIsACodeAndCoversAsItsListDoes) {
    plain.alike_mass = 4;
    const Model model = fit(histories, item_count, graph, plain);
    Coder coder(model.network);
    for (const StationCode& code : model.codes) {
        coder.select(&code);
        const std::vector<EntryId> entries = coder.entries();
        std::vector<Itemset> table;
        double kraft_sum = std::exp2(-coder.bits_of_unknown_item());
        for (const EntryId entry : entries) {
            table.emplace_back(coder.items(entry).begin(), coder.items(entry).end());
            kraft_sum += std::exp2(-coder.bits(entry));
        }
        EXPECT_NEAR(kraft_sum, 1, 1e-9);
        for (bitmap::Word members = 1; members < 1 << item_count; ++members) {
            Itemset set;
            bitmap::for_each_bit(members, [&](Item item) { set.push_back(item); });
            std::vector<EntryId> expected;
            for (const std::size_t index : test::naive_cover(table, set).patterns)
                expected.push_back(entries[index]);
            EXPECT_THAT(coder.cover(set), testing::ElementsAreArray(expected));
        }
    }
}

TEST(Likeness, FindsTheAlikeInANetworkTooLargeToSearchWhole) {
    constexpr std::uint32_t kinds = 100;
    test::Random random(1);
    Histories histories(3000);
    for (std::size_t station = 0; station < histories.size(); ++station) {
        const auto own_item = [&] {
            return static_cast<Item>(5 + station % kinds * 3 + random() % 3);
        };
        for (int i = 0; i < 12; ++i)
            histories[station].push_back({static_cast<Item>(random() % 5), own_item()});
    }
    const StationLog log = make_log(histories, 5 + 3 * kinds, {});
    const Likeness likeness(log, log.samples(log.residents(), log.period()));
    const Ragged<Neighbour> alike = likeness.most_alike(log.residents());
    for (const StationId station : log.residents()) {
        EXPECT_FALSE(alike[station].empty());
        for (const Neighbour& other : alike[station])
            EXPECT_EQ(other.station % kinds, station % kinds);
    }
}

}  // namespace
}  // namespace tocsin::sharing
