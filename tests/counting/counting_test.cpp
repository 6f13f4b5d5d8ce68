#include <gtest/gtest.h>

#include <algorithm>

#include "support/naive_table.hpp"
#include "support/support.hpp"
#include "tocsin/counting/frequent_sets.hpp"
#include "tocsin/counting/min_support.hpp"

namespace tocsin::counting {
namespace {

using test::SupportedSet;

TEST(MinSupport, RoundsAPercentageUpExactly) {
    EXPECT_EQ(MinSupport::parse("7%").of(100), 7);
    EXPECT_EQ(MinSupport::parse("7%").of(101), 8);
    EXPECT_EQ(MinSupport::parse("0.07%").of(10'000), 7);
    EXPECT_EQ(MinSupport::parse("0.001%").of(5), 1);
    EXPECT_EQ(MinSupport::parse("20").of(5), 20);
    for (const char* text : {"", "%", "0", "0%", "101%", "-1", "0.5", "1e3", "x"}) {
        EXPECT_NE(test::error_of([&] { (void)MinSupport::parse(text); }), "") << text;
    }
}

/// One share's itemsets, band after band. It checks the rows that the bands keep.
std::vector<SupportedSet> mine_in_bands(const FrequentSets& sets, TreeShare share,
                                        std::size_t capacity) {
    std::vector<SupportedSet> found;
    for (std::optional<Milestone> after = Milestone(); after;) {
        CandidateBand band(*after, capacity);
        mine_band(sets, share, band, [] {});
        for (const auto& bucket : band.buckets()) {
            for (const auto& candidate : bucket.second.candidates) {
                SupportedSet& set = found.emplace_back(SupportedSet{{}, bucket.first.support});
                CandidateBand::get_items(bucket, candidate, set.items);
                std::vector<RowId> kept;
                std::vector<RowId> holders;
                if (!band.for_each_holder(candidate, [&](RowId row) { kept.push_back(row); }))
                    continue;
                sets.index.find(set.items, holders);
                EXPECT_EQ(kept, holders);
            }
        }
        after = band.last();
    }
    return found;
}

TEST(FrequentSets, ComeInStandardOrderInBandsOfAnySize) {
    test::on_every_vector_target([] {
        test::for_seeds(25, [](test::Random& random) {
            const auto [rows, item_count] = test::random_rows(random, 900, 7);
            const VerticalIndex index(rows.sets, item_count);
            const FrequentSets sets{rows, index, test::between(random, 1, 6) * unit_weight,
                                    random() % 2 == 0};
            const auto expected =
                test::naive_frequent_sets(rows, sets.min_support, sets.closed_only);
            EXPECT_EQ(
                mine_in_bands(sets, {}, 2 + expected.size() * test::between(random, 1, 12) / 8),
                expected);
        });
    });
}

TEST(FrequentSets, SharesHoldEachSetOnce) {
    test::for_seeds(20, [](test::Random& random) {
        const auto [rows, item_count] = test::random_rows(random, 200, 7);
        const VerticalIndex index(rows.sets, item_count);
        const FrequentSets sets{rows, index, unit_weight, random() % 2 == 0};
        std::vector<SupportedSet> found;
        for (int share = 0; share < 3; ++share)
            std::ranges::copy(mine_in_bands(sets, {share, 3}, 100'000), std::back_inserter(found));
        auto expected = test::naive_frequent_sets(rows, sets.min_support, sets.closed_only);
        std::ranges::sort(found, {}, &SupportedSet::items);
        std::ranges::sort(expected, {}, &SupportedSet::items);
        EXPECT_EQ(found, expected);
    });
}

TEST(FrequentSets, AreFoundAmongThousandsOfRareItems) {
    test::Random random(1);
    const WeightedRows rows = merge_equal_sets(test::random_sets(random, 1500, 3000));
    WeightedRows shortened;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        shortened.push_back(rows.sets[row].first(std::min<std::size_t>(5, rows.sets[row].size())),
                            rows.weights[row]);
    }
    const VerticalIndex index(shortened.sets, 3000);
    for (const bool closed : {false, true}) {
        EXPECT_EQ(mine_in_bands({shortened, index, 2 * unit_weight, closed}, {}, 100'000),
                  test::naive_frequent_sets(shortened, 2 * unit_weight, closed));
    }
}

TEST(CountEstimate, IsWithinAFactorOfTwo) {
    test::for_seeds(15, [](test::Random& random) {
        const WeightedRows rows = merge_equal_sets(test::random_sets(random, 100, 12));
        const VerticalIndex index(rows.sets, 12);
        const auto count =
            static_cast<double>(test::naive_frequent_sets(rows, 2 * unit_weight, false).size());
        const double estimate = estimate_count({rows, index, 2 * unit_weight, false}, 1e9);
        EXPECT_GT(estimate, count / 2);
        EXPECT_LT(estimate, count * 2);
    });
}

TEST(CountEstimate, TellsAllSubsetsOfAStormFromItsOneClosedSet) {
    WeightedRows rows;
    rows.push_back(indices(300), 2 * unit_weight);
    rows.push_back(Itemset{0, 1}, 5 * unit_weight);
    const VerticalIndex index(rows.sets, 300);
    EXPECT_EQ(support_for_count({rows, index, unit_weight, false}, 1e9), 3 * unit_weight);
    EXPECT_TRUE(is_count_at_most({rows, index, unit_weight, true}, 1e9));
}

}  // namespace
}  // namespace tocsin::counting
