#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "support/support.hpp"
#include "tocsin/core/itemset_table.hpp"
#include "tocsin/core/names.hpp"

namespace tocsin {
namespace {

using testing::ElementsAre;

TEST(NaturalOrder, ComparesRunsOfDigitsAsNumbers) {
    Names names{"site10", "10", "site2b", "2", "site02", "site2", "A", "", "99999999999999999999"};
    std::ranges::sort(names, natural_less);
    EXPECT_THAT(names, ElementsAre("", "2", "10", "99999999999999999999", "A", "site02", "site2",
                                   "site2b", "site10"));
}

TEST(NaturalOrder, IsATotalOrder) {
    test::for_seeds(3000, [](test::Random& random) {
        Names names(3);
        for (std::string& name : names) {
            for (auto k = test::between(random, 0, 4); k > 0; --k)
                name += "-019a\xc3"[random() % 6];
        }
        EXPECT_EQ(natural_less(names[0], names[1]) + natural_less(names[1], names[0]),
                  names[0] != names[1] ? 1 : 0);
        if (natural_less(names[0], names[1]) && natural_less(names[1], names[2])) {
            EXPECT_TRUE(natural_less(names[0], names[2]));
        }
    });
}

TEST(Ragged, GroupsStably) {
    const auto lists = group_into_lists<int>(4, [](const auto& emit) {
        for (const int value : {5, 2, 8, 3, 6}) emit(value % 3, value);
    });
    EXPECT_THAT(lists.lengths(), ElementsAre(2, 0, 3, 0));
    EXPECT_THAT(lists.values, ElementsAre(3, 6, 5, 2, 8));
}

TEST(MergeEqualSets, CountsAsAMapDoes) {
    test::for_seeds(20, [](test::Random& random) {
        const Ragged<Item> sets = test::random_sets(random, 300, 7);
        std::map<Itemset, Weight> expected;
        for (std::size_t i = 0; i < sets.size(); ++i) {
            expected[{sets[i].begin(), sets[i].end()}] += unit_weight;
        }
        const WeightedRows rows = merge_equal_sets(sets);
        ASSERT_EQ(rows.size(), expected.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            EXPECT_EQ(rows.weights[i], (expected[{rows.sets[i].begin(), rows.sets[i].end()}]));
        }
    });
}

}  // namespace
}  // namespace tocsin
