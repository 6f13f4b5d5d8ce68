#include "tocsin/input/times.hpp"

#include <gmock/gmock.h>

#include "support/support.hpp"
#include "tocsin/core/names.hpp"

namespace tocsin::input {
namespace {

using testing::HasSubstr;

std::string time_read(std::string_view text, const TimeOptions& options = {}) {
    const auto time = TimeParser(options).parse(text);
    return time ? format_time(time->day_first) : "refused";
}

DateOrder order_of(const Names& column) {
    TimeParser parser({});
    for (const std::string& text : column) EXPECT_TRUE(parser.parse(text)) << text;
    return parser.evidence().settle(DateOrder::unknown, "log");
}

TEST(Times, AllUsualFormsGiveTheSameTime) {
    for (const char* text : {"2026-04-15 13:05:09",
                             "2026-04-15T13:05:09Z",
                             "2026/4/15 13:05:09",
                             "15.04.2026 13:05:09",
                             "4/15/2026 1:05:09 PM",
                             "4/15/26 1:05:09\u202fpm",
                             "15 Apr 2026 13:05:09",
                             "15-APR-26 01.05.09.000000 PM",
                             "April 15, 2026, 1:05:09 PM",
                             "Wed Apr 15 15:05:09 CEST 2026",
                             "Wed, 15 Apr 2026 13:05:09 GMT",
                             "2026-04-15T15:05:09+02:00",
                             "2026-04-15 08:05:09 -0500",
                             "2026-04-15 21:05:09 GMT+8",
                             "15 Apr 2026 18:35:09 000 +05:30 GMT",
                             "2026-04-15T15:05:09+02:00[Europe/Berlin]",
                             "2026-04-15 14:05:09 DST",
                             "20260415T130509Z",
                             "20260415130509",
                             "1776258309",
                             "1776258309000",
                             "1776258309000000",
                             "1776258309.0"}) {
        EXPECT_EQ(time_read(text), "2026-04-15 13:05:09") << text;
    }
}

TEST(Times, KeepsMilliseconds) {
    for (const char* text : {"2026-04-15 13:05:09.25", "2026-04-15 13:05:09,250999",
                             "2026-04-15 13:05:09 250", "1776258309.25"}) {
        EXPECT_EQ(time_read(text), "2026-04-15 13:05:09.250") << text;
    }
}

TEST(Times, TwelveAmIsMidnight) {
    EXPECT_EQ(time_read("2026-04-15 12:02 AM"), "2026-04-15 00:02:00");
    EXPECT_EQ(time_read("2026-04-15 12:02 PM"), "2026-04-15 12:02:00");
}

TEST(Times, RefusesWhatIsNoTime) {
    for (const char* text : {"", "yesterday", "13:05:09", "2026-02-30 10:00", "2026-04-15 25:00",
                             "2026-04-15 10:61", "Apr 15 13:05:09", "13/13/2026", "1.77E+09",
                             "2026-04-15 13:05:09 CST", "2026-04-15 13:05 AM"}) {
        EXPECT_EQ(time_read(text), "refused") << text;
    }
}

TEST(Times, FollowsTheZoneOverItsChanges) {
    const TimeOptions berlin{"Europe/Berlin", "", DateOrder::unknown};
    EXPECT_EQ(time_read("2026-01-15 12:00:00", berlin), "2026-01-15 11:00:00");
    EXPECT_EQ(time_read("2026-07-15 12:00:00", berlin), "2026-07-15 10:00:00");
    EXPECT_EQ(time_read("2026-10-25 02:30:00 DST", berlin), "2026-10-25 00:30:00");
    EXPECT_EQ(time_read("2026-10-25 02:30:00", berlin), "2026-10-25 01:30:00");
    EXPECT_EQ(time_read("2026-07-15 12:00:00Z", berlin), "2026-07-15 12:00:00");
    EXPECT_EQ(time_read("2026-07-15 12:00:00", {"+05:30", "", {}}), "2026-07-15 06:30:00");
    EXPECT_THAT(test::error_of([] {
                    time_read("0", {"Mars/Olympus", "", {}});
                }),
                HasSubstr("--timezone"));
}

TEST(Times, FollowsAGivenFormat) {
    EXPECT_EQ(time_read("13h05 15|04|2026", {"", "%Hh%M %d|%m|%Y", {}}), "2026-04-15 13:05:00");
    EXPECT_EQ(time_read("46127.5", {"", "spreadsheet", {}}), "2026-04-15 12:00:00");
    EXPECT_EQ(time_read("26-04-15 12:00", {"", "", DateOrder::year_first}), "2026-04-15 12:00:00");
}

TEST(Times, ReadsWhatItFormats) {
    test::for_seeds(20, [](test::Random& random) {
        TimeParser parser({});
        Millis time = Millis{test::between(random, 0, 4'000'000'000)} * 1000;
        for (int row = 0; row < 500; ++row) {
            time += Millis{test::between(random, 0, 4000)} * (row % 10 == 0 ? 1 : 1000);
            if (row % 10 == 1) time -= time % 1000;
            EXPECT_EQ(parser.require(format_time(time)).day_first, time);
        }
    });
}

TEST(DateOrder, ComesFromTheWholeColumn) {
    EXPECT_EQ(order_of({"03/04/2026", "13/04/2026"}), DateOrder::day_first);
    EXPECT_EQ(order_of({"03/04/2026", "03/14/2026"}), DateOrder::month_first);
    EXPECT_EQ(order_of({"11.04.26", "15.04.26"}), DateOrder::day_first);
    EXPECT_EQ(order_of({"04/04/2026", "2026-04-05"}), DateOrder::unknown);
    for (const Names& column :
         {Names{"03/04/2026"}, Names{"13/04/2026", "04/13/2026"}, Names{"26-04-11", "26-04-15"}}) {
        EXPECT_THAT(test::error_of([&] { order_of(column); }), HasSubstr("--date-order"));
    }
}

}  // namespace
}  // namespace tocsin::input
