#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tocsin/core/error.hpp"
#include "tocsin/input/records.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::input {

/// An error in a row that skipping the row would not mend.
class LimitExceeded : public Error {
public:
    explicit LimitExceeded(const Error& error) : Error(error) {}
};

/// Where bad rows go instead of ending the run.
class SkippedRows {
public:
    struct Row {
        std::int64_t line;
        std::string problem;
        std::string text;
    };

    /// Collective. With an empty path, no row is skipped. It replaces no file but one of its own.
    SkippedRows(const parallel::Communicator& ranks, std::filesystem::path path);

    [[nodiscard]] bool is_allowed() const { return !path_.empty(); }
    /// Of all ranks.
    [[nodiscard]] std::int64_t count() const { return count_; }

    /// Collective. Writes the ranks' rows in rank order.
    void write(std::string_view file, std::span<const Row> rows);

private:
    void append(std::string_view text);

    parallel::Communicator ranks_;
    std::filesystem::path path_;
    std::ofstream stream_;
    std::int64_t count_ = 0;
};

/// A text file of which each rank reads a share. Ranks read a plain file directly; anything else
/// the root decodes and deals out. Construction and `read` are collective.
class SharedText {
public:
    struct Visitor {
        /// Gets this rank's records, and throws `bad_input` for a bad one.
        std::function<void(const Record&)> take;
        /// Called on all ranks after each round. The records of a round are in file order by rank.
        std::function<void()> end_round = [] {};
    };

    SharedText(parallel::Communicator ranks, std::filesystem::path path,
               const std::string& encoding);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// The first lines, on every rank.
    [[nodiscard]] std::string_view head() const { return head_; }
    /// How many bytes this rank will read, if that is known.
    [[nodiscard]] std::uint64_t expected_bytes() const;

    /// Reads the records from byte `begin` of the head on, once. The first bad row of the file is
    /// an error with its line, whichever rank meets it, unless it can be skipped.
    void read(std::uint64_t begin, char separator, const Visitor& visitor, SkippedRows& skipped);

private:
    struct Pass;

    void read_plain_shares(std::uint64_t begin, Pass& pass) const;
    void deal_out_chunks(Pass& pass);
    /// `open` gives the source, of which this rank reads the records that start before `limit`.
    void read_round(const std::function<ByteSource()>& open, std::uint64_t limit, Pass& pass) const;

    parallel::Communicator ranks_;
    std::filesystem::path path_;
    std::string name_;
    std::string head_;
    std::optional<std::uint64_t> plain_size_;
    /// On the root.
    std::optional<TextFile> file_;
};

/// A place from `from` on, and before `until`, where a record of a plain file starts. It reads
/// nothing before `from`, so it follows both readings, inside and outside quotes, until they meet.
[[nodiscard]] std::optional<std::uint64_t> find_record_start(
    const std::function<ByteSource(std::uint64_t)>& bytes_from, std::uint64_t from,
    std::uint64_t until, char separator);

}  // namespace tocsin::input
