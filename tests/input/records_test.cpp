#include "tocsin/input/records.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "support/support.hpp"
#include "tocsin/core/names.hpp"
#include "tocsin/input/limits.hpp"
#include "tocsin/input/shared_text.hpp"

namespace tocsin::input {
namespace {

using Rows = std::vector<Names>;

Rows split_all(ByteSource source) {
    Rows rows;
    RecordReader reader(std::move(source), ',');
    while (const Record* record = reader.next()) {
        EXPECT_EQ(record->flaw, Record::Flaw::none);
        rows.emplace_back(record->cells.begin(), record->cells.end());
    }
    return rows;
}

Record::Flaw first_flaw(std::string_view text) {
    return RecordReader(bytes_of(text), ',').next()->flaw;
}

/// Rows of awkward cells, and their text as RFC 4180 writes it, with all three line ends.
struct RandomTable {
    Rows rows;
    std::string text;

    RandomTable(test::Random& random, std::size_t row_count) : rows(row_count) {
        const std::array pieces{"a", "bc", ",", "\"", "\n", "\r\n", " ", "\u00e9"};
        for (Names& row : rows) {
            row.resize(test::between(random, 2, 4));
            for (std::string& cell : row) {
                for (auto left = test::between(random, 0, 4); left > 0; --left) {
                    cell += pieces[test::between(random, 0, pieces.size() - 1)];
                }
                if (&cell != &row.front()) text += ',';
                append_cell(cell);
            }
            text += std::array{"\n", "\r\n", "\r"}[test::between(random, 0, 2)];
        }
    }

    void append_cell(const std::string& cell) {
        const std::string_view quote = cell.find_first_of(",\"\n") != std::string::npos ? "\"" : "";
        text += quote;
        for (const char character : cell) text.append(character == '"' ? 2 : 1, character);
        text += quote;
    }
};

TEST(Records, ReadsWhatWasWrittenOnEveryVectorTarget) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        test::for_seeds(5, [](test::Random& random) {
            const RandomTable table(random, 1000);
            EXPECT_EQ(split_all(bytes_of(table.text)), table.rows);
            const auto drip = [&, source = bytes_of(table.text)](std::span<char> buffer) {
                return source(buffer.first(test::between(random, 1, 9)));
            };
            EXPECT_EQ(split_all(drip), table.rows);
        });
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(Records, AQuoteInsideACellIsText) {
    EXPECT_EQ(split_all(bytes_of("5\" disk, \"a,b\" ,\"Fan\" stalled,=\"007\"")),
              (Rows{{"5\" disk", "a,b", "\"Fan\" stalled", "007"}}));
}

TEST(Records, NamesFlaws) {
    EXPECT_EQ(first_flaw("a,\"b\nc,d\n"), Record::Flaw::unclosed_quote);
    EXPECT_EQ(first_flaw("a,\"b\nc,\"d,e\"\n"), Record::Flaw::unclosed_quote);
    EXPECT_EQ(first_flaw("a,caf\xe9\n"), Record::Flaw::not_utf8);
    EXPECT_EQ(first_flaw(std::string(limits::row_bytes, 'a')), Record::Flaw::none);
    EXPECT_EQ(first_flaw(std::string(limits::row_bytes + 1, 'a')), Record::Flaw::too_long);
}

TEST(Records, WaitsForNoMoreOfAPipeThanOneRow) {
    int reads = 0;
    RecordReader endless(
        [&](std::span<char> buffer) {
            return ++reads, std::string_view("a,b\n").copy(buffer.data(), 4);
        },
        ',');
    EXPECT_EQ((*endless.next())[1], "b");
    EXPECT_EQ(reads, 1);
}

/// The texts of the records that the ranks read, in rank order.
std::string read_in_shares(const std::filesystem::path& path) {
    std::string mine;
    SkippedRows none(test::world(), {});
    const auto take = [&](const Record& record) {
        for (const std::string_view cell : record.cells) mine.append(cell).append("|");
    };
    SharedText(test::world(), path, "").read(0, ',', {take}, none);
    const std::vector<char> all = test::world().all_gather(mine).values;
    return {all.begin(), all.end()};
}

TEST(SharedText, QuotedLineBreaksAtBoundariesDoNotMatter) {
    const test::ScratchFolder folder;
    test::for_seeds(100, [&](test::Random& random) {
        const RandomTable table(random, test::between(random, 1, 30));
        std::string expected;
        for (const Names& row : table.rows) {
            for (const std::string& cell : row) expected.append(cell).append("|");
        }
        EXPECT_EQ(read_in_shares(folder.write("table.csv", table.text)), expected);
    });
}

TEST(SharedText, ReadsATextThatLooksTheSameInsideAndOutsideQuotes) {
    const test::ScratchFolder folder;
    std::string text;
    std::string expected;
    for (int row = 0; row < 50; ++row) {
        text += "\"\nx,y\n\"\n";
        expected += "\nx,y\n|";
    }
    EXPECT_EQ(read_in_shares(folder.write("table.csv", text)), expected);
}

}  // namespace
}  // namespace tocsin::input
