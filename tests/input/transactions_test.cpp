#include "tocsin/input/transactions.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "reading.hpp"
#include "tocsin/input/stored_input.hpp"

namespace tocsin::input {
namespace {

using NamedSets = std::vector<std::set<std::string>>;

NamedSets named_sets(const Ragged<Item>& mine, const Names& names) {
    const Ragged<Item> all = parallel::all_gather_lists(test::world(), mine);
    NamedSets sets(all.size());
    for (std::size_t row = 0; row < all.size(); ++row) {
        for (const Item item : all[row]) EXPECT_TRUE(sets[row].insert(names[item]).second);
    }
    return sets;
}

struct RandomLog {
    std::string text = "time,station,alarm\n";
    std::map<std::uint32_t, std::multimap<Millis, std::string>> by_station;

    explicit RandomLog(test::Random& random) {
        for (auto left = test::between(random, 1, 300); left > 0; --left) {
            const Millis second = Millis{test::between(random, 0, 3000)} - 1000;
            const auto station = test::between(random, 0, 11);
            const std::string type = std::to_string(test::between(random, 0, 8));
            text += fmt::format("{},S{},{}\n", second, station, type);
            by_station[station].emplace(1000 * second, type);
        }
    }

    [[nodiscard]] NamedSets windows(const Windowing& windowing, std::vector<Millis>& starts) const {
        NamedSets sets;
        for (const auto& [station, alarms] : by_station) {
            const std::size_t first = sets.size();
            for (const auto& [time, type] : alarms) {
                if (sets.size() == first || time >= starts.back() + windowing.length) {
                    Millis tick = -100 * windowing.length;
                    while (tick + windowing.length <= time) tick += windowing.length;
                    starts.push_back(windowing.kind == Windowing::Kind::burst ? time : tick);
                    sets.emplace_back();
                }
                sets.back().insert(type);
            }
        }
        return sets;
    }
};

TEST(Transactions, WindowsAreThoseOfAPlainScan) {
    test::for_seeds(20, [](test::Random& random) {
        const RandomLog log(random);
        const Windowing windowing{static_cast<Windowing::Kind>(test::between(random, 0, 1)),
                                  Millis{test::between(random, 20, 400)} * 1000};
        const Transactions result =
            make_transactions(test::world(), Reading().read({log.text}), windowing);
        std::vector<Millis> starts;
        EXPECT_EQ(named_sets(result.sets, result.item_names), log.windows(windowing, starts));
        EXPECT_EQ(test::world().all_gather(result.starts).values, starts);
        for (const StationId station : result.stations) {
            EXPECT_EQ(result.homes.owner(station), test::world().rank());
        }
    });
}

TEST(Transactions, SetsKeepTheirOrderAndItemsGoBySupport) {
    Reading reading;
    reading.options.files = {reading.file("10 2 2\n\n b\t2\r\n", "dat"),
                             reading.file("10 02\n9 b 2", "DAT")};
    const Transactions result =
        make_transactions(test::world(), read_input(test::world(), reading.options), {});
    EXPECT_EQ(result.item_names, (Names{"2", "10", "b", "02", "9"}));
    EXPECT_EQ(parallel::all_gather_lists(test::world(), result.sets),
              (Ragged<Item>{{0, 2, 4, 6, 9}, {0, 1, 0, 2, 1, 3, 0, 2, 4}}));
}

TEST(StoredInput, LoadsAsItWasReadAtAnotherRankCount) {
    Reading reading;
    reading.options.files = {reading.file(
        "time,site,alarm,severity,cleared,port\n1,S,A,major,5,p\n2,T,B,minor,,q\n3,S,B,,9,p\n")};
    reading.options.topology = reading.file("a,b,weight\nS,U,0.5\nT,U,2\n");
    const test::ScratchFolder folder;
    const auto job = store::Job::start(test::world(), folder.path(), false, {"mine"});
    const ParsedInput stored = input_of_job(*job, reading.options);
    job->finish("{}");

    const ParsedInput loaded = load_input(test::world(), job->folder());
    EXPECT_EQ(alarms_of(loaded), (Names{"S/A 1-5 major", "S/B 3-9", "T/B 2 minor"}));
    EXPECT_EQ(loaded.graph.links, stored.graph.links);
    EXPECT_EQ(loaded.rows.used, 3);
    const ParsedInput alone = load_input({}, job->folder());
    EXPECT_EQ(alone.alarms.object, (std::vector<std::uint32_t>{0, 1, 0}));
    EXPECT_EQ(alone.object_names, (Names{"p", "q"}));
}

TEST(StoredInput, KeepsTheOrderOfSets) {
    Reading reading;
    reading.options.files = {reading.file("a b\nc\nb c d\na\nd a\n", "dat")};
    const test::ScratchFolder folder;
    const auto job = store::Job::start(test::world(), folder.path(), false, {"mine"});
    const ParsedInput stored = input_of_job(*job, reading.options);
    job->finish("{}");
    const ParsedInput loaded = load_input(test::world(), job->folder());
    EXPECT_EQ(named_sets(loaded.sets, loaded.item_names),
              (NamedSets{{"a", "b"}, {"c"}, {"b", "c", "d"}, {"a"}, {"a", "d"}}));
    EXPECT_EQ(load_input({}, job->folder()).sets,
              parallel::all_gather_lists(test::world(), stored.sets));
}

}  // namespace
}  // namespace tocsin::input
