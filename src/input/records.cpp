#include "tocsin/input/records.hpp"

#include <fmt/core.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "byte_marks.hpp"
#include "tocsin/input/limits.hpp"

namespace tocsin::input {
namespace {

/// A block stays in the cache between the read and the split. Small files never need one so large.
constexpr std::size_t first_block_bytes = std::size_t{1} << 13;
constexpr std::size_t full_block_bytes = std::size_t{1} << 17;
constexpr std::size_t no_mark = std::string_view::npos;

std::string without_doubled_quotes(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); at += text[at] == '"' ? 2 : 1) plain += text[at];
    return plain;
}

}  // namespace

/// Walks over the set bits of the marks.
class RecordReader::Marks {
public:
    Marks(std::span<const std::uint64_t> words, std::size_t from)
        : words_(words), word_(from / 64), bits_(words[word_] & (~std::uint64_t{0} << from % 64)) {}

    std::size_t next() {
        while (bits_ == 0) {
            if (word_ + 1 == words_.size()) return no_mark;
            bits_ = words_[++word_];
        }
        const std::size_t at = 64 * word_ + std::countr_zero(bits_);
        bits_ &= bits_ - 1;
        return at;
    }

private:
    std::span<const std::uint64_t> words_;
    std::size_t word_;
    std::uint64_t bits_;
};

std::size_t Record::filled_cells() const {
    return std::ranges::count_if(cells, [](auto cell) { return !trimmed(cell).empty(); });
}

std::string describe(Record::Flaw flaw) {
    if (flaw == Record::Flaw::not_utf8) {
        return "the text is not valid UTF-8, or not valid in the given encoding; name the file's "
               "encoding, as in --encoding windows-1252";
    }
    if (flaw == Record::Flaw::unclosed_quote) return "a quote opens here and is not closed";
    return fmt::format("the row is longer than the limit of {} bytes, or a quote is not closed",
                       limits::row_bytes);
}

RecordReader::RecordReader(ByteSource source, char separator)
    : source_(std::move(source)), separator_(separator) {}

const Record* RecordReader::next() {
    while (begin_ == end_ || !split_record()) {
        const bool is_too_long = end_ - begin_ > limits::row_bytes + 1;
        if (!source_ended_ && !is_too_long) {
            refill();
            continue;
        }
        if (begin_ == end_) return nullptr;
        record_ = {
            {}, {}, lines_, is_too_long ? Record::Flaw::too_long : Record::Flaw::unclosed_quote};
        begin_ = end_;
        source_ended_ = true;
        break;
    }
    return &record_;
}

bool RecordReader::split_record() {
    const char* const text = buffer_.data();
    record_.cells.clear();
    record_.flaw = Record::Flaw::none;
    quoted_line_ends_ = 0;
    if (!unescaped_.empty()) unescaped_.clear();

    // Joined files have a byte-order mark at each joint.
    const std::size_t first = begin_ + (std::memcmp(text + begin_, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    Marks marks(marks_, begin_);
    std::size_t at = first - 1;
    do {
        const std::size_t start = at + 1;
        at = marks.next();
        if (at == no_mark) return false;
        if (text[at] != '"') {
            record_.cells.emplace_back(text + start, at - start);
            continue;
        }
        // A copy, so that the common case keeps its marks in registers.
        Marks copy = marks;
        at = split_cell_with_quote(copy, start, at);
        marks = copy;
        if (at == no_mark) return false;
    } while (text[at] == separator_ && separator_ != whole_lines);

    const bool is_return = text[at] == '\r';
    if (is_return && at + 1 == end_ && !source_ended_) return false;
    if (at - begin_ > limits::row_bytes) record_.flaw = Record::Flaw::too_long;
    record_.text = {text + first, at - first};
    record_.lines_before = lines_;
    lines_ += 1 + quoted_line_ends_;
    begin_ = at + (is_return && text[at + 1] == '\n' ? 2 : 1);
    if (first_invalid_ < begin_) {
        record_.flaw = std::max(record_.flaw, Record::Flaw::not_utf8);
        find_invalid_byte();
    }
    return true;
}

std::size_t RecordReader::split_cell_with_quote(Marks& marks, std::size_t start,
                                                std::size_t quote) {
    const char* const text = buffer_.data();
    const auto between = [&](std::size_t from, std::size_t to) {
        return std::string_view(text + from, to - from);
    };
    // Spreadsheets keep leading zeros in ="007".
    const std::string_view lead = trimmed(between(start, quote));
    const bool opens = lead.empty() || lead == "=";
    const std::int64_t line_ends_before = quoted_line_ends_;
    bool has_doubled_quotes = false;
    std::size_t close = quote;
    while (opens && (close = marks.next()) != no_mark) {
        if (text[close] == '"') {
            if (text[close + 1] != '"') break;
            has_doubled_quotes = true;
            marks.next();
        } else if (text[close] == '\r' || (text[close] == '\n' && text[close - 1] != '\r')) {
            ++quoted_line_ends_;
        }
    }
    std::size_t end = marks.next();
    while (end != no_mark && text[end] == '"') end = marks.next();
    if (end == no_mark) return no_mark;

    if (!opens || !trimmed(between(close + 1, end)).empty()) {
        // `"Fan" stalled` is plain text. Over several lines, another row's quote has closed it.
        if (quoted_line_ends_ != line_ends_before) record_.flaw = Record::Flaw::unclosed_quote;
        record_.cells.push_back(between(start, end));
    } else if (has_doubled_quotes) {
        record_.cells.emplace_back(
            unescaped_.emplace_back(without_doubled_quotes(between(quote + 1, close))));
    } else {
        record_.cells.push_back(between(quote + 1, close));
    }
    return end;
}

void RecordReader::refill() {
    if (begin_ > 0) std::copy(buffer_.data() + begin_, buffer_.data() + end_, buffer_.data());
    dropped_bytes_ += begin_;
    end_ -= std::exchange(begin_, 0);

    constexpr std::size_t slack = 128;
    const std::size_t block = std::max(
        end_, std::clamp<std::size_t>(dropped_bytes_, first_block_bytes, full_block_bytes));
    buffer_.resize(std::max(buffer_.size(), end_ + block + slack));
    const std::size_t count = source_(std::span(buffer_).subspan(end_, block));
    end_ += count;
    source_ended_ = count == 0;
    if (source_ended_ && end_ > 0) buffer_[end_++] = '\n';
    std::fill_n(buffer_.data() + end_, slack - 1, '\0');

    marks_.resize(end_ / 64 + 1);
    const char quote = separator_ == whole_lines ? whole_lines : '"';
    first_invalid_ = end_;
    if (!mark_delimiters(buffer_.data(), separator_, quote, marks_)) find_invalid_byte();
}

void RecordReader::find_invalid_byte() {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(buffer_.data());
    for (std::size_t at = begin_; at < end_;) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, bytes + at, sizeof eight);
        if ((eight & 0x8080808080808080) == 0) {
            at += sizeof eight;
            continue;
        }
        first_invalid_ = at;
        UChar32 character = 0;
        U8_NEXT(bytes, at, end_, character);
        if (character < 0 || character == undecodable) return;
    }
    first_invalid_ = end_;
}

}  // namespace tocsin::input
