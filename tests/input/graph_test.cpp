#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "reading.hpp"

namespace tocsin::input {
namespace {

using Links = std::vector<Link>;
using testing::HasSubstr;

const char* const three_stations = "time,station,alarm\n1,S1,A\n2,S2,A\n3,S10,A\n";

TEST(Topology, IsFoundByNamesOrByValues) {
    for (const char* table : {
             "a,b\nS1,S2\nS2,S1\nS2,S2\nS10,S3\n",
             "S1;S2\nS3;S10\n",
             "Site: North\n\nleft\tright\nS1\tS2\nleft\tright\nS3\tS10\nTotal\t2 links\n",
             "link,Sink NE,kind,Source NE\n1,S2,fibre,S1\n2,S3,radio,S10\n",
             "link,one,other\nL1,S1,S2\nL2,S3,S10\nL3,S2,S10\n\n",
         }) {
        Reading reading;
        reading.options.topology = reading.file(table);
        const ParsedInput input = reading.read({three_stations});
        Links expected{{0, 1, 1}, {2, 3, 1}};
        if (std::string_view(table).ends_with("\n\n"))
            expected.insert(expected.begin() + 1, {1, 3, 1});
        EXPECT_EQ(input.station_names, (Names{"S1", "S2", "S3", "S10"})) << table;
        EXPECT_EQ(input.graph.links, expected) << table;
        EXPECT_EQ(alarms_of(input), (Names{"S1/A 1", "S10/A 3", "S2/A 2"}));
    }
}

TEST(Topology, StationsMayBeNamedLikeColumnsOrComments) {
    Reading reading;
    reading.options.topology = reading.file("a,b\na,b\n#1,End\nEnd,b\n");
    const ParsedInput input = reading.read({"time,station,alarm\n1,a,A\n2,b,A\n"});
    EXPECT_EQ(input.station_names, (Names{"#1", "End", "a", "b"}));
    EXPECT_EQ(input.graph.links, (Links{{0, 1, 1}, {1, 3, 1}, {2, 3, 1}}));
}

TEST(Topology, ReadsWeights) {
    Reading reading;
    reading.options.topology = reading.file("from;to;weight\nS1;S2;0,5\nS2;S1;0.25\nS2;S10;0\n");
    EXPECT_EQ(reading.read({three_stations}).graph.links, (Links{{0, 1, 0.5}}));
    for (const char* weight : {"-1", "heavy", "1,500"}) {
        reading.options.topology = reading.file(fmt::format("from;to;weight\nS1;S2;{}\n", weight));
        EXPECT_THAT(reading.refusal(three_stations), HasSubstr(".csv:2: the weight"));
    }
}

TEST(Topology, AMatchUnderHalfIsRefusedWithItsNearMisses) {
    Reading reading;
    reading.options.topology = reading.file("a,b\nS1,s 02\n");
    EXPECT_THAT(reading.refusal(three_stations),
                testing::AllOf(HasSubstr("1 of the log's 3"), HasSubstr("'S2' and 's 02'"),
                               HasSubstr("--allow-unmatched")));
    reading.options.linking.allow_unmatched = true;
    EXPECT_EQ(reading.read({three_stations}).graph.links.size(), 1);
}

TEST(Properties, ASharedValueIsAVertex) {
    Reading reading;
    reading.options.stations =
        reading.file("height,RNC,site\n5,R1,S1\n5,R2,S2\n5,R1,S10\n5,-,S3\n");
    const Graph graph = reading.read({three_stations}).graph;
    EXPECT_EQ(graph.vertex_count, 5);
    EXPECT_EQ(graph.links, (Links{{0, 4, 1}, {3, 4, 1}}));
}

TEST(Properties, NeighboursMeetAcrossTheDateLine) {
    Reading reading;
    reading.options.linking.neighbours = 1;
    reading.options.stations =
        reading.file("site,lat,lon\nS1,10,179.9\nS2,10,170\nS3,10,171\nS10,10,-179.9\nS11,0,0\n");
    EXPECT_EQ(reading.read({three_stations}).graph.links, (Links{{0, 3, 1}, {1, 2, 1}}));
}

TEST(Properties, NearestNeighboursAreThoseOfAllPairs) {
    test::for_seeds(5, [](test::Random& random) {
        const std::uint32_t count = test::between(random, 11, 200);
        std::vector<std::array<double, 2>> places(count);
        std::string table = "station,x,y\n";
        for (std::uint32_t station = 0; station < count; ++station) {
            for (double& axis : places[station]) axis = test::between(random, 0, 1'000'000);
            table += fmt::format("S{},{},{}\n", station, places[station][0], places[station][1]);
        }
        std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
        for (std::uint32_t station = 0; station < count; ++station) {
            std::vector<std::uint32_t> others = indices(count);
            std::ranges::sort(others, {}, [&](std::uint32_t other) {
                return std::hypot(places[other][0] - places[station][0],
                                  places[other][1] - places[station][1]);
            });
            for (int place = 1; place <= 6; ++place)
                pairs.insert(std::minmax(station, others[place]));
        }
        Links expected;
        for (const auto& [a, b] : pairs) expected.push_back({a, b, 1});

        Reading reading;
        reading.options.stations = reading.file(table);
        EXPECT_EQ(reading.read({three_stations}).graph.links, expected);
    });
}

}  // namespace
}  // namespace tocsin::input
