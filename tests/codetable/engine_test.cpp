#include "tocsin/codetable/engine.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "gain_bound.hpp"
#include "support/naive_table.hpp"
#include "support/support.hpp"

namespace tocsin::codetable {
namespace {

using test::world;

void expect_as_brute_force(Engine& engine, const WeightedRows& all_rows,
                           const WeightedRows& my_rows) {
    const PatternIndex& patterns = engine.patterns();
    const test::NaiveSize expected =
        test::naive_size(all_rows, patterns.item_count(), test::as_vectors(patterns.in_order()));
    std::vector<Weight> usages;
    for (const EntryId item : indices(patterns.item_count()))
        usages.push_back(engine.size().usage(item));
    for (const EntryId pattern : patterns.order()) usages.push_back(engine.size().usage(pattern));
    EXPECT_EQ(usages, expected.usages);
    EXPECT_NEAR(real_bits(engine.size().total()), expected.bits, 1e-3);

    std::vector<EntryId> greedy;
    for (RowId row = 0; row < my_rows.size(); ++row) {
        Itemset decoded;
        for (const EntryId entry : engine.covers().cover(row))
            std::ranges::copy(patterns.items(entry), std::back_inserter(decoded));
        std::ranges::sort(decoded);
        EXPECT_TRUE(std::ranges::equal(decoded, my_rows.sets[row]));
        patterns.cover(my_rows.sets[row], greedy);
        EXPECT_TRUE(std::ranges::is_permutation(greedy, engine.covers().cover(row)));
    }
}

/// Adds a part of a row anywhere in the order; empty if it would be no new pattern.
Move random_addition(test::Random& random, const PatternIndex& patterns, const WeightedRows& rows) {
    Move move{{}, patterns.at(random() % (patterns.order().size() + 1))};
    std::ranges::copy_if(rows.sets[random() % rows.size()], std::back_inserter(move.add),
                         [&](Item) { return random() % 3 != 0; });
    return move.add.size() >= 2 && patterns.find(move.add) == no_entry ? move : Move{};
}

TEST(Engine, AgreesWithBruteForceAfterEveryMove) {
    test::on_every_vector_target([] {
        test::for_seeds(world().is_alone() ? 12 : 3, [](test::Random& random) {
            const auto [rows, item_count] = test::random_rows(random, 600, 20);
            const WeightedRows mine = test::my_share(rows);
            Engine engine(world(), mine, PatternIndex(item_count), 0);
            for (int step = 0; step < 40; ++step) {
                const std::vector<EntryId>& order = engine.patterns().order();
                Move move = random_addition(random, engine.patterns(), rows);
                if (step % 4 == 3 && !order.empty())
                    move = {.drop = order[random() % order.size()]};
                if (move.add.empty() && move.drop == no_entry) continue;
                const Bits before = engine.size().total();
                const Bits gain = engine.try_move(move);
                if (gain == Engine::forbidden) continue;
                engine.commit(move);
                EXPECT_EQ(before - engine.size().total(), gain);
                expect_as_brute_force(engine, rows, mine);
                if (step % 5 != 0) continue;
                engine.prune();
                EXPECT_LE(engine.size().total(), before - gain);
                expect_as_brute_force(engine, rows, mine);
            }
            std::vector<EntryId> order = engine.patterns().order();
            std::ranges::shuffle(order, random);
            order.resize(order.size() * 2 / 3);
            engine.set_order(order);
            expect_as_brute_force(engine, rows, mine);
        });
    });
}

TEST(PatternIndex, KeepsItsOrderThroughManyInsertionsAtOnePlace) {
    PatternIndex patterns(200);
    const EntryId last = patterns.insert(Itemset{0, 1}, no_entry);
    std::vector<EntryId> expected;
    for (Item item = 2; item < 200; ++item)
        expected.push_back(patterns.insert(Itemset{0, item}, last));
    expected.push_back(last);
    EXPECT_EQ(patterns.order(), expected);
    for (std::size_t i = 0; i < expected.size(); ++i)
        EXPECT_EQ(patterns.position(patterns.place(expected[i])), i);
}

bool is_rejected_by_bound(Engine& engine, const WeightedRows& rows, const Move& move) {
    const PatternIndex& patterns = engine.patterns();
    const ItemMask mask = ItemMask::of(move.add);
    const Place place = patterns.place_or_last(move.before);
    std::vector<RowId> takers;
    engine.index().find(move.add, takers);
    std::erase_if(takers, [&](RowId row) {
        return std::ranges::any_of(engine.covers().cover(row), [&](EntryId entry) {
            return patterns.place(entry) < place && !(patterns.mask(entry) & mask).empty();
        });
    });
    GainBound::Scope scope{0, place, move.add.size(), std::ranges::max(rows.sets.lengths())};
    for (const RowId row : takers) scope.most_usage += rows.weights[row];
    if (takers.empty() || !GainBound::exists(engine, scope)) return false;
    const GainBound bound(engine, scope);
    double savings = 0;
    for (const RowId row : takers) {
        for (const EntryId entry : engine.covers().cover(row))
            savings += to_real(rows.weights[row]) * bound.savings(entry);
    }
    return !bound.may_gain(mask, scope.most_usage, savings);
}

TEST(GainBound, NeverRejectsAMoveThatGains) {
    int rejected = 0;
    test::for_seeds(30, [&](test::Random& random) {
        const auto [rows, item_count] = test::random_rows(random, 1500, 9);
        Engine engine({}, rows, PatternIndex(item_count), 0);
        const PatternIndex& patterns = engine.patterns();
        for (int step = 0; step < 150; ++step) {
            const Move move = random_addition(random, patterns, rows);
            const ItemMask mask = ItemMask::of(move.add);
            if (move.add.empty() || mask.has_rare()) continue;
            const Bits gain = engine.try_move(move);
            const bool is_rejected = is_rejected_by_bound(engine, rows, move);
            EXPECT_FALSE(is_rejected && gain > 0);
            rejected += is_rejected ? 1 : 0;
            if (gain > 0) engine.commit(move);
        }
    });
    EXPECT_GT(rejected, 50);
}

}  // namespace
}  // namespace tocsin::codetable
