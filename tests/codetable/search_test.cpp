#include "tocsin/codetable/search.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "support/naive_table.hpp"
#include "support/support.hpp"

namespace tocsin::codetable {
namespace {

using test::as_vectors;
using test::SupportedSet;

/// Krimp one candidate at a time, covering all rows for each.
class NaiveKrimp {
public:
    NaiveKrimp(const WeightedRows& rows, std::size_t item_count)
        : rows_(rows), item_count_(item_count), now_(measure({})) {}

    std::vector<Itemset> mine(const std::vector<SupportedSet>& candidates) {
        for (const SupportedSet& candidate : candidates) {
            std::vector<Itemset> patterns = now_.patterns;
            // Candidates come by falling support, so each is the last of its length.
            const auto is_shorter = [&](const Itemset& pattern) {
                return pattern.size() < candidate.items.size();
            };
            patterns.insert(std::ranges::find_if(patterns, is_shorter), candidate.items);
            const State next = measure(patterns);
            if (next.bits < now_.bits - tie) prune(next);
        }
        return now_.patterns;
    }

private:
    static constexpr double tie = 1e-7;

    struct State {
        std::vector<Itemset> patterns;
        std::map<Itemset, Weight> usages;
        double bits;
    };

    [[nodiscard]] State measure(const std::vector<Itemset>& patterns) const {
        const test::NaiveSize size = test::naive_size(rows_, item_count_, patterns);
        State state{patterns, {}, size.bits};
        for (std::size_t i = 0; i < patterns.size(); ++i)
            state.usages[patterns[i]] = size.usages[item_count_ + i];
        return state;
    }

    /// Returns the patterns whose usage falls.
    std::vector<Itemset> move_to(const State& next) {
        std::vector<Itemset> fallen = next.patterns;
        std::erase_if(fallen, [&](const Itemset& pattern) {
            return next.usages.at(pattern) >= now_.usages[pattern];
        });
        now_ = next;
        return fallen;
    }

    void reorder(std::vector<Itemset>& waiting, const std::vector<Itemset>& fallen) {
        for (std::size_t start = 0; start < waiting.size(); ++start) {
            for (std::size_t i = start; i + 1 < waiting.size(); ++i) {
                if (now_.usages[waiting[i]] > now_.usages[waiting[i + 1]])
                    std::swap(waiting[i], waiting[i + 1]);
            }
        }
        for (const Itemset& pattern : fallen) {
            if (std::ranges::count(waiting, pattern) > 0) continue;
            auto place = waiting.begin();
            while (place != waiting.end() && now_.usages[*place] <= now_.usages[pattern]) ++place;
            waiting.insert(place, pattern);
        }
    }

    void prune(const State& accepted) {
        for (std::vector<Itemset> waiting = move_to(accepted); !waiting.empty();) {
            std::vector<Itemset> patterns = now_.patterns;
            std::erase(patterns, waiting.front());
            const bool was_used = now_.usages[waiting.front()] > 0;
            waiting.erase(waiting.begin());
            const State next = measure(patterns);
            if (next.bits > now_.bits + tie) continue;
            const std::vector<Itemset> fallen = move_to(next);
            if (was_used) reorder(waiting, fallen);
        }
    }

    const WeightedRows& rows_;
    std::size_t item_count_;
    State now_;
};

CodeTable mine_on_all_ranks(const test::RandomRows& data, const SearchSettings& settings,
                            const store::Stage& stage = {}) {
    return mine(test::world(), {test::my_share(data.rows), data.item_count, {}}, settings, stage);
}

TEST(Krimp, GivesTheTableOfTestingOneByOne) {
    test::for_seeds(test::world().is_alone() ? 40 : 8, [](test::Random& random) {
        const test::RandomRows data = test::random_rows(random, 400, 6);
        const std::int64_t support = test::between(random, 1, 3);
        const SearchSettings settings{.search = Search::krimp,
                                      .closed_only = random() % 3 == 0,
                                      .min_support = counting::MinSupport(support),
                                      .band_capacity = random() % 2 == 0 ? 60U : 100'000U};
        const auto candidates =
            test::naive_frequent_sets(data.rows, support * unit_weight, settings.closed_only);
        EXPECT_EQ(as_vectors(mine_on_all_ranks(data, settings).patterns),
                  NaiveKrimp(data.rows, data.item_count).mine(candidates));
    });
}

TEST(Krimp, RefusesTooManyCandidatesWithASupportThatWorks) {
    test::RandomRows data{{}, 60};
    data.rows.push_back(indices(60), 2 * unit_weight);
    data.rows.push_back(Itemset{0, 1}, 50 * unit_weight);
    EXPECT_THAT(test::error_of([&] { mine_on_all_ranks(data, {.search = Search::krimp}); }),
                testing::HasSubstr("--min-support 3 "));
}

TEST(Slim, ReportsItsTableTrulyAndAsOnOneRank) {
    test::for_seeds(test::world().is_alone() ? 30 : 4, [](test::Random& random) {
        const test::RandomRows data = test::random_rows(random, 500, 20);
        const SearchSettings settings{.least_usage = test::between(random, 0, 2) * unit_weight};
        const CodeTable table = mine_on_all_ranks(data, settings);
        const test::NaiveSize expected =
            test::naive_size(data.rows, data.item_count, as_vectors(table.patterns));
        EXPECT_EQ(table.usages, expected.usages);
        EXPECT_NEAR(real_bits(table.compressed_bits), expected.bits, 1e-3);
        EXPECT_NEAR(real_bits(table.standard_bits),
                    test::naive_size(data.rows, data.item_count, {}).bits, 1e-3);
        for (std::size_t i = 0; i < table.patterns.size(); ++i) {
            EXPECT_GE(table.usage_of_pattern(i), std::max<Weight>(settings.least_usage, 1));
        }
        WeightedRows reversed;
        for (std::size_t row = data.rows.size(); row-- > 0;)
            reversed.push_back(data.rows.sets[row], data.rows.weights[row]);
        EXPECT_EQ(mine({}, {reversed, data.item_count, {}}, settings).patterns, table.patterns);
    });
}

TEST(Slim, FindsOnePatternInEqualRows) {
    test::RandomRows data{{}, 300};
    data.rows.push_back(indices(300), 50 * unit_weight);
    EXPECT_THAT(as_vectors(mine_on_all_ranks(data, {}).patterns),
                testing::ElementsAre(indices(300)));
}

TEST(Search, GivesTheSameTableAfterManyResumes) {
    test::for_seeds(test::world().is_alone() ? 6 : 2, [](test::Random& random) {
        const test::RandomRows data = test::random_rows(random, 300, 7);
        for (const Search search : {Search::slim, Search::krimp}) {
            const SearchSettings settings{.search = search, .band_capacity = 200};
            const test::ScratchFolder run;
            std::optional<CodeTable> table;
            for (std::int64_t steps = 1; !table; steps += 1 + steps / 2) {
                const auto job = steps == 1
                                     ? store::Job::start(test::world(), run.path(), false, {"mine"})
                                     : store::Job::resume(test::world(), run.path());
                job->set_schedule({.time_limit = {}, .stop_after_steps = steps});
                const std::string stop = test::error_of(
                    [&] { table = mine_on_all_ranks(data, settings, job->stage("search")); });
                ASSERT_TRUE(table || stop.starts_with("stopped")) << stop;
            }
            EXPECT_EQ(table->patterns, mine_on_all_ranks(data, settings).patterns);
        }
    });
}

}  // namespace
}  // namespace tocsin::codetable
