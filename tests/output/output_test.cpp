#include <gtest/gtest.h>

#include "tocsin/output/json.hpp"
#include "tocsin/output/text.hpp"

namespace tocsin::output {
namespace {

TEST(Json, NamesStayText) {
    std::string text;
    JsonNames({"7", "a\"b\\", "line\nbreak", "é"}).append_array(text, Itemset{0, 1, 2, 3});
    EXPECT_EQ(text, R"(["7", "a\"b\\", "line\nbreak", "é"])");
}

TEST(Json, KeysKeepTheirOrder) {
    EXPECT_EQ(JsonObject().set("z", 1).set("a", 0.5).set("m", "x").as_line(),
              "{\"z\":1,\"a\":0.5,\"m\":\"x\"}\n");
}

TEST(Text, NamesCannotSteerATerminal) {
    EXPECT_EQ(join_names({"\x1b[2J", "élevée"}, Itemset{0, 1}), "\\x1b[2J + élevée");
}

TEST(Text, TablesAlign) {
    EXPECT_EQ(format_table({{"usage", "pattern"}, {"7", "a"}}), "  usage  pattern\n      7  a\n");
}

}  // namespace
}  // namespace tocsin::output
