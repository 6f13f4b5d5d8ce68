#include "tocsin/input/header.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "cell_text.hpp"
#include "tocsin/core/error.hpp"
#include "vocabulary.hpp"

namespace tocsin::input {
namespace {

constexpr std::size_t rows_searched = 100;

struct HeadRow {
    Header as_header;
    std::size_t filled = 0;
    std::size_t expected_names = 0;
    Record::Flaw flaw = Record::Flaw::none;
};

/// The rows that one separator gives, and which of them would be the header.
struct Reading {
    std::vector<HeadRow> rows;
    std::size_t header = 0;
    /// Higher is more plausible: expected names, rows of the usual width, and that width.
    std::tuple<std::size_t, std::size_t, std::size_t> merit;
};

std::string label_of(std::string_view cell) {
    return key_of(cell.substr(0, cell.find_first_of(":=0123456789")));
}

template <typename Cells>
std::string_view first_filled(const Cells& cells) {
    for (const auto& cell : cells) {
        if (!trimmed(cell).empty()) return trimmed(cell);
    }
    return {};
}

std::vector<HeadRow> head_rows(std::string_view head, char separator) {
    std::vector<HeadRow> rows;
    RecordReader reader(bytes_of(head), separator);
    for (std::uint64_t begin = 0; rows.size() < rows_searched; begin = reader.offset()) {
        const Record* record = reader.next();
        if (record == nullptr) break;
        const std::size_t filled = record->filled_cells();
        if (filled == 0 && record->flaw == Record::Flaw::none) continue;
        Header row{separator, {}, record->lines_before, begin, reader.offset(), {}};
        row.end = std::min<std::uint64_t>(row.end, head.size());
        for (const std::string_view cell : record->cells) row.columns.push_back(clean_name(cell));
        rows.push_back({std::move(row), filled, 0, record->flaw});
    }
    return rows;
}

Reading read_with(char separator, std::string_view head, const NameTest& is_expected) {
    Reading reading{head_rows(head, separator), 0, {}};
    std::vector<HeadRow>& rows = reading.rows;
    std::map<std::size_t, std::size_t> rows_of_width;
    std::size_t width = 1;
    for (HeadRow& row : rows) {
        if (row.filled < 2) continue;
        const Names& cells = row.as_header.columns;
        row.expected_names = std::ranges::count_if(cells, is_expected);
        if (++rows_of_width[cells.size()] >= rows_of_width[width]) width = cells.size();
    }
    if (width == 1) return reading;

    // Titles have a cell or two, even where a spreadsheet has padded them with empty ones.
    const auto is_full = [&](const HeadRow& row) {
        return row.filled >= 2 && row.as_header.columns.size() + 1 >= width &&
               2 * row.filled > width && !row.as_header.columns.front().ends_with(':');
    };
    auto header = std::ranges::max_element(rows, {}, &HeadRow::expected_names);
    if (header->expected_names < 2) header = std::ranges::find_if(rows, is_full);
    if (header == rows.end()) header = rows.begin();
    reading.header = header - rows.begin();
    reading.merit = {header->expected_names, rows_of_width[width], width};
    return reading;
}

/// A first line such as `sep=;` tells spreadsheets the separator.
std::string_view possible_separators(std::string_view head) {
    const std::size_t at = head.substr(0, 8).find("sep=");
    if (at == std::string_view::npos || at + 4 >= head.size()) return ",;\t|";
    const char stated = head[at + 4];
    const bool is_usable = stated == '\t' || (stated > ' ' && stated < '\x7f' && stated != '"');
    return is_usable ? head.substr(at + 4, 1) : ",;\t|";
}

bool has_footer_word(std::string_view cell) {
    Names words = split_at(' ', cell.substr(0, cell.find(':')));
    std::erase_if(words, [](const std::string& word) { return key_of(word).empty(); });
    words.resize(std::min<std::size_t>(words.size(), 2));
    return std::ranges::any_of(words, is_footer_word);
}

/// "Total: 255", "255 rows selected", "Total,,,255", a rule or a comment.
bool is_footer(const Record& record, std::size_t width) {
    const std::string_view first = first_filled(record.cells);
    const std::size_t filled = record.filled_cells();
    if (record.text.find_first_not_of("-=+*_|,; \t") == std::string_view::npos) return true;
    if (first.starts_with("# ")) return true;
    if (first.starts_with('#') || first.starts_with("```")) return filled == 1;

    const auto is_other_text = [](std::string_view cell) {
        return !trimmed(cell).empty() && !number_in(cell) && !has_footer_word(cell);
    };
    return has_footer_word(first) &&
           ((filled == 2 && width > 2) || std::ranges::none_of(record.cells, is_other_text));
}

}  // namespace

std::optional<std::size_t> Header::find(std::string_view name) const {
    auto found = std::ranges::find(columns, clean_name(name));
    const std::string key = key_of(name);
    if (found == columns.end() && !key.empty()) found = std::ranges::find(columns, key, key_of);
    if (found == columns.end()) return std::nullopt;
    return found - columns.begin();
}

std::size_t Header::require(std::string_view name, std::string_view option,
                            std::string_view file) const {
    if (const auto column = find(name)) return *column;
    throw bad_input("{}:{}: {} names {}, but the columns are {}", file, lines_before + 1, option,
                    in_quotes(name), quoted_list(columns));
}

bool Header::is_repeated_by(const Record& record) const {
    for (std::size_t column = 0; column < std::max(columns.size(), record.cells.size()); ++column) {
        if (key_of(record[column]) != (column < columns.size() ? key_of(columns[column]) : "")) {
            return false;
        }
    }
    return true;
}

bool Header::is_decoration(const Record& record) const {
    const std::size_t filled = record.filled_cells();
    if (filled == 0 || is_repeated_by(record) || is_footer(record, columns.size())) return true;
    // "Site: North" above a list of links does not make a title of "Site 1,Site 2".
    const std::string_view first = first_filled(record.cells);
    const bool is_label = std::ranges::none_of(first.substr(0, first.find(':')), is_digit);
    return filled <= (is_label ? 2 : 1) && std::ranges::count(title_labels, label_of(first)) > 0;
}

void Header::check_width(const Record& record, std::size_t least) const {
    const std::size_t width = record.cells.size();
    if (width < least) {
        throw bad_input("the row has {} of the header's {} cells", width, columns.size());
    }
    for (std::size_t column = columns.size(); column < width; ++column) {
        if (record[column].empty()) continue;
        throw bad_input("the row has {} cells and the header {}; a cell with {} in it needs quotes",
                        width, columns.size(), in_quotes({&separator, 1}));
    }
}

Header find_header(std::string_view head, const NameTest& is_expected, std::string_view file) {
    std::optional<Reading> best;
    for (const char separator : possible_separators(head)) {
        if (best && head.find(separator) == std::string_view::npos) continue;
        Reading reading = read_with(separator, head, is_expected);
        if (!best || reading.merit > best->merit) best = std::move(reading);
    }
    if (best->rows.empty()) throw bad_input("{} is empty", file);

    const HeadRow& row = best->rows[best->header];
    Header header = row.as_header;
    if (row.flaw != Record::Flaw::none) {
        throw bad_input("{}:{}: {}", file, header.lines_before + 1, describe(row.flaw));
    }
    for (const HeadRow& title : std::span(best->rows).first(best->header)) {
        const std::string label = label_of(first_filled(title.as_header.columns));
        if (!label.empty()) header.title_labels.push_back(label);
    }
    return header;
}

}  // namespace tocsin::input
