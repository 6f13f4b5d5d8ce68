#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "support/support.hpp"
#include "tocsin/hierarchy/drawing.hpp"
#include "tocsin/hierarchy/search.hpp"
#include "tocsin/hierarchy/tokens.hpp"
#include "tocsin/parallel/partition.hpp"

namespace tocsin::hierarchy {
namespace {

using test::between;
using test::world;
using Sets = std::vector<Itemset>;

Sets as_sets(const Ragged<Item>& lists) {
    Sets sets;
    for (std::size_t i = 0; i < lists.size(); ++i)
        sets.emplace_back(lists[i].begin(), lists[i].end());
    return sets;
}

Sets as_sets(const SharedSets& shared) {
    const Sets distinct = as_sets(shared.distinct);
    Sets sets;
    for (const RowId id : shared.ids) sets.push_back(distinct[id]);
    return sets;
}

Ragged<Item> as_lists(const Sets& sets) {
    Ragged<Item> lists;
    for (const Itemset& set : sets) lists.push_back(set);
    return lists;
}

Sets my_run_of(const Sets& sets) {
    const auto shares = parallel::Partition::even(sets.size(), world().size());
    return {sets.data() + shares.begin(world().rank()), sets.data() + shares.end(world().rank())};
}

/// The definition: count everything again after each merge.
Merges merge_naively(Sets& sets, Item item_count, const Settings& settings) {
    Merges merges;
    while (std::ssize(merges) != settings.max_merges) {
        std::map<std::pair<Symbol, Symbol>, Count> counts;
        for (const Itemset& set : sets) {
            for (std::size_t newer = 0; newer < set.size(); ++newer) {
                for (std::size_t older = 0; older < newer; ++older)
                    ++counts[{set[newer], set[older]}];
            }
        }
        CountedPair best{};
        for (const auto& [symbols, count] : counts) {
            if (count > best.count) best = {{symbols.second, symbols.first}, count};
        }
        if (best.count < settings.min_count) break;
        const auto is_merged = [&](Symbol s) {
            return s == best.pair.older || s == best.pair.newer;
        };
        for (Itemset& set : sets) {
            if (std::ranges::count_if(set, is_merged) < 2) continue;
            std::erase_if(set, is_merged);
            set.push_back(item_count + merges.size());
        }
        merges.push_back(best);
    }
    return merges;
}

void expect_naive_result(const Sets& sets, Item item_count, const Settings& settings,
                         const Limits& limits) {
    const Ragged<Item> mine = as_lists(my_run_of(sets));
    const SearchResult found = merge_pairs(world(), mine, item_count, settings, {}, limits);
    Sets merged = sets;
    EXPECT_EQ(found.merges, merge_naively(merged, item_count, settings));
    EXPECT_EQ(as_sets(found.sets), my_run_of(merged));
    EXPECT_EQ(as_sets(replay_merges(mine, item_count, found.merges)), my_run_of(merged));
}

Sets uniform_sets(test::Random& random, std::size_t count, Item item_count, std::size_t longest) {
    Sets sets(count);
    const Itemset all = indices(item_count);
    for (Itemset& set : sets) {
        std::ranges::sample(all, std::back_inserter(set), between(random, 1, longest), random);
    }
    return sets;
}

TEST(Search, AgreesWithRecountingAfterEveryMerge) {
    test::for_seeds(40, [](test::Random& random) {
        const Item item_count = between(random, 2, 90);
        const Sets sets = as_sets(test::random_sets(random, between(random, 1, 50), item_count));
        Settings settings{.min_count = static_cast<Count>(between(random, 2, 3)), .max_merges = {}};
        if (random() % 4 == 0) settings.max_merges = between(random, 0, 12);
        expect_naive_result(sets, item_count, settings, {});
    });
}

TEST(Search, TightLimitsChangeNothing) {
    test::for_seeds(40, [](test::Random& random) {
        const Item item_count = between(random, 4, 20);
        const Limits limits{.round_pairs = between(random, 1, 40),
                            .round_symbols = between(random, 1, 100),
                            .matrix_items = between(random, 0, 10),
                            .partners = between(random, 1, 4),
                            .partners_per_set = 0};
        expect_naive_result(uniform_sets(random, between(random, 2, 20), item_count, item_count),
                            item_count, {}, limits);
    });
}

TEST(Search, SettlesChainsOfRivalsThatCrossRanks) {
    // Pair (i, i + 1) shares a set with the pair before it and another with the one after it.
    constexpr Item item_count = 40;
    Sets sets;
    for (Item i = 0; i + 2 < item_count; ++i) sets.push_back({i, i + 1, i + 2});
    test::for_seeds(5, [&](test::Random& random) {
        std::ranges::shuffle(sets, random);
        expect_naive_result(sets, item_count, {}, {});
    });
}

TEST(Search, ReplaysManyRarePairsOfCommonItems) {
    // Columns this long, and searched this often, get an index.
    constexpr Item item_count = 150;
    test::for_seeds(1, [](test::Random& random) {
        Sets sets = uniform_sets(random, 9000, item_count, 3);
        Merges merges;
        for (Symbol newer = item_count - 5; newer < item_count; ++newer) {
            for (Symbol older = 0; older < newer; ++older) merges.push_back({{older, newer}, 2});
        }
        const SharedSets replayed = replay_merges(as_lists(sets), item_count, merges);
        for (Itemset& set : sets) {
            for (std::size_t t = 0; set.back() >= item_count - 5 && t < merges.size(); ++t) {
                const Itemset pair{merges[t].pair.older, merges[t].pair.newer};
                if (!std::ranges::includes(set, pair)) continue;
                std::erase_if(set, [&](Symbol s) { return s == pair[0] || s == pair[1]; });
                set.push_back(item_count + t);
            }
        }
        EXPECT_EQ(as_sets(replayed), sets);
    });
}

TEST(Search, ManyMergesShareACollective) {
    constexpr Item pairs = 1000;
    Sets sets;
    for (Item i = 0; i < 2 * pairs; ++i) sets.push_back({2 * (i % pairs), 2 * (i % pairs) + 1});
    const std::int64_t before = world().traffic().collectives;
    EXPECT_EQ(merge_pairs(world(), as_lists(my_run_of(sets)), 2 * pairs, {}).merges.size(), pairs);
    EXPECT_LT(world().traffic().collectives - before, 50);
}

TEST(Tokens, InlinesWhatIsUsedOnlyInsideOneToken) {
    // Items 0 to 3. Token 4 is only in 5, which is also used by itself.
    const Tokens tokens(4, {{{0, 1}, 5}, {{2, 4}, 5}, {{3, 5}, 2}});
    EXPECT_EQ(tokens.kept(), (Itemset{5, 6}));
    EXPECT_TRUE(std::ranges::equal(tokens.members(5), Itemset{0, 1, 2}));
    EXPECT_TRUE(std::ranges::equal(tokens.members(6), Itemset{3, 5}));
    EXPECT_EQ(tokens.uses(5), 3);
    EXPECT_EQ(tokens.size(6), 4);
    EXPECT_EQ(draw_tree(tokens, {"a", "b", "c", "d"}, 2),
              "  #1: 3 items in 5 sets  a + b + c\n"
              "  #2: 4 items in 2 sets  d\n"
              "  └─ #1: 3 items in 5 sets  a + b + c\n");
}

TEST(Tokens, NestDeeplyWithoutRecursion) {
    constexpr Item items = 100'000;
    for (const Count step : {0, 1}) {
        Merges chain{{{0, 1}, 2 * items}};
        for (Item item = 2; item < items; ++item) {
            chain.push_back({{item, items + item - 2}, chain.back().count - step});
        }
        const Tokens tokens(items, chain);
        EXPECT_EQ(tokens.kept().size(), step == 0 ? 1 : chain.size());
        EXPECT_EQ(tokens.size(tokens.kept().back()), items);
        const Names names(items, "x");
        EXPECT_LT(draw_tree(tokens, names, 3).size(), 2000);
        EXPECT_LT(draw_graph(tokens, names, 3).size(), 4000);
    }
}

TEST(Merges, AreRefusedIfTheyNameLaterSymbols) {
    const Merges merges{{{0, 1}, 3}, {{2, 3}, 2}};
    EXPECT_EQ(load_merges(save_merges(merges), 3), merges);
    EXPECT_EQ(test::error_of([&] { (void)load_merges(save_merges(merges), 2); }),
              "stored merge 1 is not of two earlier symbols");
}

}  // namespace
}  // namespace tocsin::hierarchy
