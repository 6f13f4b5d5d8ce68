#include <gmock/gmock.h>

#include <map>

#include "support/support.hpp"
#include "tocsin/core/error.hpp"
#include "tocsin/parallel/messages.hpp"
#include "tocsin/parallel/partition.hpp"
#include "tocsin/parallel/phase_log.hpp"

namespace tocsin::parallel {
namespace {

using test::world;

TEST(Communicator, Reduces) {
    const std::int64_t rank = world().rank();
    const std::int64_t size = world().size();
    EXPECT_EQ(world().sum(rank + 1), size * (size + 1) / 2);
    EXPECT_EQ(world().max(rank), size - 1);
    EXPECT_EQ(world().min(-rank), 1 - size);
    EXPECT_EQ(world().sum_before(2), 2 * rank);
}

TEST(Communicator, SumsSparseVectors) {
    test::for_seeds(30, [](test::Random& random) {
        std::map<std::uint64_t, std::int64_t> dense;
        std::vector<KeyedSum> mine;
        for (auto k = test::between(random, 0, 60); k > 0; --k) {
            const KeyedSum term{random() % 20, static_cast<std::int64_t>(random() % 5) - 2};
            dense[term.key] += term.value;
            if (static_cast<int>(random() % world().size()) == world().rank()) mine.push_back(term);
        }
        std::vector<KeyedSum> expected;
        for (const auto& [key, value] : dense) {
            if (value != 0) expected.push_back({key, value});
        }
        world().sum_sparse(mine);
        EXPECT_EQ(mine, expected);
    });
}

TEST(Communicator, ExchangesObjects) {
    std::vector<std::string> outgoing;
    outgoing.reserve(world().size());
    for (int to = 0; to < world().size(); ++to) outgoing.emplace_back(to, 'a' + world().rank());
    const auto incoming = exchange_objects(world(), outgoing);
    for (int from = 0; from < world().size(); ++from) {
        EXPECT_EQ(incoming[from], std::string(world().rank(), 'a' + from));
    }
}

TEST(Communicator, StreamsInRankOrder) {
    std::string received;
    std::string expected;
    world().stream_to_root(std::to_string(world().rank()), [&](auto text) { received += text; });
    for (int rank = 0; world().is_root() && rank < world().size(); ++rank) {
        expected += std::to_string(rank);
    }
    EXPECT_EQ(received, expected);
    EXPECT_EQ(
        test::error_of([] { world().stream_to_root("x", [](auto) { throw failure("full"); }); }),
        "full");
}

TEST(Communicator, SharesTheErrorOfTheLowestFailingRank) {
    const int first = world().size() / 2;
    const auto fail_on_upper_half = [&] {
        if (world().rank() >= first) throw bad_input("rank {}", world().rank());
    };
    EXPECT_EQ(test::error_of([&] { world().together(fail_on_upper_half); }),
              "rank " + std::to_string(first));
}

TEST(Partition, GivesAHugePieceARankOfItsOwn) {
    const auto partition = Partition::by_work(std::vector<std::int64_t>{100, 1, 1, 1, 1}, 3);
    EXPECT_EQ(partition.end(0), 1);
    EXPECT_EQ(partition.end(1), 3);
    EXPECT_EQ(partition.owner(3), 2);
}

TEST(Partition, OwnerSkipsEmptyRuns) {
    const auto partition = Partition::even(2, 7);
    for (const std::uint64_t number : {0, 1}) {
        EXPECT_EQ(partition.begin(partition.owner(number)), number);
        EXPECT_EQ(partition.end(partition.owner(number)), number + 1);
    }
}

TEST(RunCost, FindsTheSerialShare) {
    // One second on one rank, and two on each of four.
    const RunCost cost{{{"alone", 0, 1, 1, 0, 0, 0}, {"together", 0, 2, 8, 0, 0, 0}}, 0, 0};
    EXPECT_DOUBLE_EQ(cost.serial_share(4), 1.0 / 9);
}

TEST(SpreadRows, MergesEqualRowsOfAllRanks) {
    test::Random random(1);
    const WeightedRows rows = merge_equal_sets(test::random_sets(random, 200, 8));
    const WeightedRows spread = all_gather_rows(world(), spread_rows(world(), rows));
    EXPECT_EQ(spread.size(), rows.size());
    EXPECT_EQ(std::reduce(spread.weights.begin(), spread.weights.end()),
              200 * unit_weight * world().size());
}

}  // namespace
}  // namespace tocsin::parallel
