#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "tocsin/input/text_file.hpp"

namespace tocsin::input {

/// As a separator: every line is one cell, and quotes mean nothing.
inline constexpr char whole_lines = '\n';

/// Spaces and control characters, which exports put around their cells.
constexpr bool is_padding(char character) { return static_cast<unsigned char>(character) <= ' '; }

constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
    return text;
}

/// One row of delimited text. Its views last until the next row is read.
struct Record {
    /// After a flaw above `not_utf8`, nobody can tell where the next row starts.
    enum class Flaw { none, not_utf8, unclosed_quote, too_long };

    /// Without their quotes.
    std::vector<std::string_view> cells;
    /// As in the file, without the line end.
    std::string_view text;
    /// How many lines come before it in what the reader has read.
    std::int64_t lines_before = 0;
    Flaw flaw = Flaw::none;

    /// Without padding; empty if the row has no such cell.
    [[nodiscard]] std::string_view operator[](std::size_t column) const {
        return column < cells.size() ? trimmed(cells[column]) : std::string_view();
    }
    [[nodiscard]] std::size_t filled_cells() const;
};

/// What is wrong, and what helps.
[[nodiscard]] std::string describe(Record::Flaw flaw);

/// Splits UTF-8 into records, a block at a time. Lines end in LF, CRLF or CR. A quote opens a cell
/// only at the cell's start, so `5" disk` is plain text.
class RecordReader {
public:
    RecordReader(ByteSource source, char separator);

    /// Null at the end. It waits for no more of a pipe than the record needs.
    [[nodiscard]] const Record* next();

    /// The bytes and the lines of all records so far.
    [[nodiscard]] std::uint64_t offset() const { return dropped_bytes_ + begin_; }
    [[nodiscard]] std::int64_t lines() const { return lines_; }

private:
    class Marks;

    /// False if the buffer ends before the record does.
    bool split_record();
    /// Adds the cell that starts at `start` and holds a quote at `quote`. Returns where it ends.
    std::size_t split_cell_with_quote(Marks& marks, std::size_t start, std::size_t quote);
    void refill();
    void find_invalid_byte();

    ByteSource source_;
    char separator_;
    std::vector<char> buffer_;
    /// A bit for each byte of the buffer that may end a cell or a quote.
    std::vector<std::uint64_t> marks_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    std::size_t first_invalid_ = 0;
    std::uint64_t dropped_bytes_ = 0;
    std::int64_t lines_ = 0;
    std::int64_t quoted_line_ends_ = 0;
    bool source_ended_ = false;
    Record record_;
    /// The cells that had doubled quotes, and so differ from the buffer.
    std::deque<std::string> unescaped_;
};

}  // namespace tocsin::input
