#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tocsin/core/names.hpp"
#include "tocsin/input/records.hpp"

namespace tocsin::input {

/// How a table starts: its separator, its columns, and what stands above them.
struct Header {
    char separator = ',';
    Names columns;
    /// Where the row of column names starts and ends, in lines and in bytes.
    std::int64_t lines_before = 0;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    /// The rows above it, up to their first digit or colon.
    Names title_labels;

    /// Case, spaces and punctuation count only between columns that are otherwise alike.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
    /// As `find`, but an error that names `option` and lists the columns.
    [[nodiscard]] std::size_t require(std::string_view name, std::string_view option,
                                      std::string_view file) const;

    /// Whether a row is blank, a footer, or a header or title again where files were joined. Ask
    /// only of rows that make no sense as data.
    [[nodiscard]] bool is_decoration(const Record& record) const;
    [[nodiscard]] bool is_repeated_by(const Record& record) const;

    /// Throws `bad_input` for a row with fewer than `least` cells, or with text past the columns.
    void check_width(const Record& record, std::size_t least) const;
};

using NameTest = std::function<bool(std::string_view)>;

/// Finds the header in the first lines of a table: the row with the most names that the caller
/// expects or, failing that, the first row that is as wide as most.
[[nodiscard]] Header find_header(std::string_view head, const NameTest& is_expected,
                                 std::string_view file);

}  // namespace tocsin::input
