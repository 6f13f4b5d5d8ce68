#include "tocsin/input/shared_text.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "tocsin/parallel/partition.hpp"

namespace tocsin::input {
namespace {

constexpr std::size_t head_bytes = std::size_t{1} << 17;
constexpr std::size_t chunk_bytes = std::size_t{1} << 20;
constexpr std::uint64_t to_the_end = std::numeric_limits<std::uint64_t>::max();

/// Whole lines, unless not even the first one ends.
std::string_view head_of(Lookahead& text) {
    const std::string_view head = text.peek(head_bytes);
    const std::size_t line_end = head.find_last_of("\r\n", head_bytes - 2);
    if (head.size() < head_bytes || line_end == std::string_view::npos) return head;
    return head.substr(0, line_end + (head.substr(line_end).starts_with("\r\n") ? 2 : 1));
}

/// The source with a quote in place of its first byte.
ByteSource inside_quotes(ByteSource source) {
    return [source = std::move(source), is_first = true](std::span<char> buffer) mutable {
        const std::size_t count = source(buffer);
        if (std::exchange(is_first, false) && count > 0) buffer.front() = '"';
        return count;
    };
}

/// Cuts a text into chunks of whole records.
class Chunker {
public:
    Chunker(Lookahead& text, char separator)
        : reader_(
              [this, &text](std::span<char> buffer) {
                  const std::size_t count = text(buffer);
                  pending_.append(buffer.data(), count);
                  return count;
              },
              separator) {}

    /// Appends nothing at the end of the text.
    void append_chunk(std::vector<char>& target) {
        const std::uint64_t start = reader_.offset();
        while (reader_.offset() - start < chunk_bytes && reader_.next() != nullptr) {
        }
        const std::size_t size = std::min<std::size_t>(reader_.offset() - start, pending_.size());
        target.insert(target.end(), pending_.data(), pending_.data() + size);
        pending_.erase(0, size);
    }

private:
    std::string pending_;
    RecordReader reader_;
};

/// Throws the problem of a record that is bad in itself or to `take`.
void visit_record(const Record& record, const SharedText::Visitor& visitor) {
    if (record.flaw == Record::Flaw::none) return visitor.take(record);
    if (record.flaw == Record::Flaw::not_utf8) throw bad_input("{}", describe(record.flaw));
    throw LimitExceeded(bad_input("{}", describe(record.flaw)));
}

}  // namespace

std::optional<std::uint64_t> find_record_start(
    const std::function<ByteSource(std::uint64_t)>& bytes_from, std::uint64_t from,
    std::uint64_t until, char separator) {
    RecordReader lines(bytes_from(from), whole_lines);
    const Record* rest_of_line = lines.next();
    if (rest_of_line == nullptr || rest_of_line->flaw == Record::Flaw::too_long)
        return std::nullopt;
    const std::uint64_t line = from + lines.offset();
    if (line >= until) return std::nullopt;
    if (separator == whole_lines) return line;

    RecordReader outside(bytes_from(line), separator);
    RecordReader inside(inside_quotes(bytes_from(line - 1)), separator);
    // If the line does start in a quote that is never closed, an earlier rank reports that.
    if (inside.next()->flaw > Record::Flaw::not_utf8) return line;
    while (line - 1 + inside.offset() < until) {
        if (outside.offset() + 1 == inside.offset()) return line + outside.offset();
        RecordReader& behind = outside.offset() + 1 < inside.offset() ? outside : inside;
        const Record* record = behind.next();
        if (record == nullptr || record->cells.empty()) break;
    }
    return std::nullopt;
}

struct SharedText::Pass {
    char separator;
    const Visitor& visitor;
    SkippedRows& skipped;
    /// In the rounds so far.
    std::int64_t lines;
};

SharedText::SharedText(parallel::Communicator ranks, std::filesystem::path path,
                       const std::string& encoding)
    : ranks_(std::move(ranks)), path_(std::move(path)), name_(display_name(path_)) {
    std::int64_t size = -1;
    ranks_.on_root([&] {
        file_ = open_text(path_, encoding);
        head_ = head_of(file_->text);
        if (file_->plain_size >= head_.size()) size = static_cast<std::int64_t>(*file_->plain_size);
    });
    ranks_.broadcast(head_);
    size = ranks_.max(size);
    if (size >= 0) plain_size_ = size;
}

std::uint64_t SharedText::expected_bytes() const { return plain_size_.value_or(0) / ranks_.size(); }

void SharedText::read(std::uint64_t begin, char separator, const Visitor& visitor,
                      SkippedRows& skipped) {
    RecordReader above(bytes_of(head().substr(0, begin)), whole_lines);
    while (above.next() != nullptr) {
    }
    Pass pass{separator, visitor, skipped, above.lines()};
    if (plain_size_) return read_plain_shares(begin, pass);

    // The head has been looked at, so one read takes all of this.
    std::string passed(begin, '\0');
    if (ranks_.is_root() && begin > 0) file_->text(passed);
    if (!ranks_.is_alone()) return deal_out_chunks(pass);
    read_round([&] { return ByteSource(std::ref(file_->text)); }, to_the_end, pass);
}

void SharedText::read_plain_shares(std::uint64_t begin, Pass& pass) const {
    const std::uint64_t size = *plain_size_;
    const auto bytes_from = [&](std::uint64_t from) { return bytes_of_file(path_, from, size); };
    const auto shares = parallel::Partition::even(size - begin, ranks_.size());
    std::vector<std::uint64_t> start;
    ranks_.together([&] {
        const int rank = ranks_.rank();
        const auto found = rank == 0 ? begin
                                     : find_record_start(bytes_from, begin + shares.begin(rank),
                                                         begin + shares.end(rank), pass.separator);
        if (found) start.push_back(*found);
    });
    // A rank that found no start leaves its share to the rank before it.
    Ragged<std::uint64_t> starts = ranks_.all_gather(start);
    starts.values.push_back(size);
    const std::uint64_t my_begin = starts.values[starts.offsets[ranks_.rank()]];
    const std::uint64_t my_end = starts.values[starts.offsets[ranks_.rank() + 1]];
    read_round([&] { return bytes_from(my_begin); }, my_end - my_begin, pass);
}

void SharedText::deal_out_chunks(Pass& pass) {
    std::optional<Chunker> chunker;
    if (ranks_.is_root()) chunker.emplace(file_->text, pass.separator);
    while (true) {
        Ragged<char> chunks;
        ranks_.together([&] {
            for (int rank = 0; rank < ranks_.size(); ++rank) {
                if (chunker) chunker->append_chunk(chunks.values);
                chunks.close_list();
            }
        });
        if (ranks_.max(std::ssize(chunks.values)) == 0) return;
        const std::vector<char> mine = ranks_.exchange(std::move(chunks)).values;
        read_round([&] { return bytes_of({mine.data(), mine.size()}); }, to_the_end, pass);
    }
}

void SharedText::read_round(const std::function<ByteSource()>& open, std::uint64_t limit,
                            Pass& pass) const {
    std::vector<SkippedRows::Row> bad_rows;
    bool must_stop = false;
    std::int64_t my_lines = 0;
    ranks_.together([&] {
        RecordReader reader(open(), pass.separator);
        while (!must_stop && reader.offset() < limit) {
            const Record* record = reader.next();
            if (record == nullptr) break;
            try {
                visit_record(*record, pass.visitor);
            } catch (const Error& error) {
                bad_rows.push_back({record->lines_before, error.what(), std::string(record->text)});
                must_stop = !pass.skipped.is_allowed() ||
                            dynamic_cast<const LimitExceeded*>(&error) != nullptr;
            }
        }
        my_lines = reader.lines();
    });

    // Only now is it known at which line this rank began.
    const std::int64_t first_line = 1 + pass.lines + ranks_.sum_before(my_lines);
    pass.lines += ranks_.sum(my_lines);
    for (SkippedRows::Row& row : bad_rows) row.line += first_line;
    ranks_.together([&] {
        if (!must_stop) return;
        throw bad_input("{}:{}: {}", name_, bad_rows.back().line, bad_rows.back().problem);
    });
    pass.skipped.write(name_, bad_rows);
    pass.visitor.end_round();
}

}  // namespace tocsin::input
