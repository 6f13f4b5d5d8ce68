#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/support.hpp"
#include "tocsin/core/bitmap.hpp"
#include "tocsin/core/itemset_table.hpp"
#include "tocsin/core/log2.hpp"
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

TEST(StableLog2, AgreesWithTheLibrary) {
    test::Random random(1);
    for (int i = 0; i < 10'000; ++i) {
        const double x = std::ldexp(static_cast<double>(random() >> 11) + 1,
                                    static_cast<int>(random() % 80) - 80);
        EXPECT_NEAR(stable_log2(x), std::log2(x), 1e-14);
    }
    EXPECT_EQ(stable_log2(1), 0);
    EXPECT_EQ(stable_log2(1024), 10);
}

TEST(Bitmap, KernelsAgreeWithBitByBit) {
    test::on_every_vector_target([] {
        test::for_seeds(40, [](test::Random& random) {
            const std::size_t words = test::between(random, 1, 40);
            std::vector<bitmap::Word> bits(5 * words);
            std::ranges::generate(bits, random);
            const bitmap::Word* base = bits.data();
            const bitmap::Word* other = base + words;
            std::vector<std::uint32_t> common;
            std::int64_t total = 0;
            for (std::uint32_t at = 0; at < words * bitmap::word_bits; ++at) {
                if (!bitmap::test(base, at) || !bitmap::test(other, at)) continue;
                common.push_back(at);
                for (int plane = 0; plane < 3; ++plane)
                    total += bitmap::test(&bits[(2 + plane) * words], at) ? 1 << plane : 0;
            }
            std::vector<std::uint32_t> found;
            bitmap::append_common_bits(std::array{base, other}, words, found);
            EXPECT_EQ(found, common);

            std::vector<bitmap::Word> both(words);
            std::int64_t sum = 0;
            bitmap::intersect_and_weigh({base, words}, {&other, 1}, {&bits[2 * words], 3},
                                        both.data(), &sum);
            found.clear();
            bitmap::for_each_bit(both, [&](std::uint32_t at) { found.push_back(at); });
            EXPECT_EQ(found, common);
            EXPECT_EQ(sum, total);
        });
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
