#include <gmock/gmock.h>

#include <set>

#include "catalogue.hpp"
#include "grid.hpp"
#include "support/support.hpp"

namespace tocsin::simulate {
namespace {

TEST(Grid, LinksAreThoseOfTouchingHexagons) {
    for (const std::uint32_t count : {1, 2, 3, 10, 64, 77, 300}) {
        const Grid grid(count);
        // In half cells across, and rows down.
        const auto centre = [&](std::uint32_t station) {
            const auto row = static_cast<int>(station / grid.width());
            return std::pair(2 * static_cast<int>(station % grid.width()) + row % 2, row);
        };
        for (std::uint32_t station = 0; station < count; ++station) {
            std::vector<std::uint32_t> touching;
            for (std::uint32_t other = 0; other < count; ++other) {
                const int across = centre(station).first - centre(other).first;
                const int down = centre(station).second - centre(other).second;
                if (across * across + 3 * down * down == 4) touching.push_back(other);
            }
            EXPECT_TRUE(std::ranges::equal(grid.neighbours(station), touching)) << station;
            EXPECT_LT(grid.region_of(station), grid.region_count());
        }
    }
}

TEST(Catalogue, HasAsManyDistinctNamesAsAsked) {
    for (const std::size_t count : {40, 41, 400, 5000}) {
        Dice dice(count);
        const Names names = network_catalogue(count, 4, dice).names;
        EXPECT_EQ(names.size(), count);
        EXPECT_EQ(std::set(names.begin(), names.end()).size(), count);
    }
}

TEST(Catalogue, NoCauseIsAlsoAnEffect) {
    test::for_seeds(20, [](test::Random& random) {
        Dice dice(random());
        const Catalogue catalogue = network_catalogue(test::between(random, 40, 300), 9, dice);
        std::vector<FaultKind> kinds = catalogue.everywhere;
        for (const auto& region : catalogue.by_region) {
            kinds.insert(kinds.end(), region.begin(), region.end());
        }
        std::set<Item> causes;
        for (const FaultKind& kind : kinds) causes.insert(kind.here.front());
        for (const FaultKind& kind : kinds) {
            EXPECT_EQ(
                std::ranges::count_if(kind.here, [&](Item type) { return causes.contains(type); }),
                1);
        }
    });
}

TEST(Zipf, FrequenciesFallWithTheRank) {
    constexpr int draws = 100'000;
    Dice dice(1);
    const Zipf zipf(3, dice);
    std::vector<double> shares(3);
    for (int draw = 0; draw < draws; ++draw) shares[zipf.draw(dice)] += 1.0 / draws;
    std::ranges::sort(shares);
    EXPECT_THAT(shares, testing::Pointwise(testing::DoubleNear(0.01),
                                           std::vector{3.0 / 13, 4.0 / 13, 6.0 / 13}));
}

}  // namespace
}  // namespace tocsin::simulate
