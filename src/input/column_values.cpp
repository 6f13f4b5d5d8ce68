#include "column_values.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cell_text.hpp"
#include "vocabulary.hpp"
#include "written_time.hpp"

namespace tocsin::input {
namespace {

constexpr std::size_t rows_sampled = 1000;

bool has_digit(std::string_view text) { return std::ranges::any_of(text, is_digit); }

/// Looking a word up takes long, and no placeholder has a digit.
bool is_filled(const std::string& cell) { return has_digit(cell) || !is_placeholder(cell); }

}  // namespace

std::vector<ColumnValues> ColumnValues::sample(std::string_view head, const Header& header) {
    std::vector<ColumnValues> columns(header.columns.size());
    RecordReader reader(bytes_of(head.substr(header.end)), header.separator);
    for (std::size_t rows = 0; rows < rows_sampled;) {
        const Record* record = reader.next();
        if (record == nullptr) break;
        const bool may_be_decoration = record->filled_cells() < 3 || !has_digit(record->text);
        if (record->flaw != Record::Flaw::none ||
            (may_be_decoration && header.is_decoration(*record))) {
            continue;
        }
        for (std::size_t column = 0; column < columns.size(); ++column) {
            columns[column].cells_.emplace_back((*record)[column]);
        }
        ++rows;
    }
    return columns;
}

template <typename Test>
double ColumnValues::share(const Test& test) const {
    double filled = 0;
    double passed = 0;
    for (const std::string& cell : cells_) {
        const bool passes = !cell.empty() && test(cell);
        if (passes) ++passed;
        if (passes || is_filled(cell)) ++filled;
    }
    return filled > 0 ? passed / filled : 0;
}

std::size_t ColumnValues::distinct() const {
    return std::set<std::string_view>(cells_.begin(), cells_.end()).size();
}

bool ColumnValues::is_blank() const {
    return rows() > 0 && std::ranges::none_of(cells_, is_filled);
}

bool ColumnValues::rarely_repeats() const { return 2 * distinct() > rows(); }

bool ColumnValues::holds_times_of_day() const { return share(is_time_of_day) > 0.5; }

bool ColumnValues::holds_written_times() const {
    return share([](const auto& cell) { return scan_time(cell) && !number_in(cell); }) >
           share([](const auto& cell) { return number_in(cell).has_value(); });
}

bool ColumnValues::holds_bare_dates() const {
    const auto has_clock = [](const std::string& cell) {
        const auto time = scan_time(cell);
        return time && time->has_clock;
    };
    return std::ranges::none_of(cells_, has_clock) && holds_written_times();
}

bool ColumnValues::holds_spreadsheet_days() const {
    // The days of the years 2000 to 2063. Seconds with as many decimals are rare.
    const auto is_day = [](const std::string& cell) {
        const double number = number_in(cell).value_or(0);
        return number >= 36526 && number < 60000;
    };
    const auto has_long_fraction = [](const std::string& cell) { return cell.size() > 9; };
    return std::ranges::any_of(cells_, has_long_fraction) && is_day(cells_.front()) &&
           share(is_day) > 0.9;
}

bool ColumnValues::holds_flags() const {
    const auto is_word = [](const auto& cell) { return !has_digit(cell) && is_filled(cell); };
    const auto is_bit = [](const auto& cell) { return cell == "0" || cell == "1"; };
    return (share(is_word) > 0.5 && !holds_written_times()) ||
           (share(is_bit) == 1 && std::ranges::count(cells_, "1") > 0);
}

bool ColumnValues::holds_states(bool only) const {
    const auto is_standing = [](const auto& cell) {
        return meaning_of("state", cell) == "standing";
    };
    const double known = share([](const auto& cell) { return !meaning_of("state", cell).empty(); });
    return (only ? known == 1 : known > 0.5) && std::ranges::none_of(cells_, is_standing);
}

bool ColumnValues::counts_rows() const {
    std::size_t next = rows() > 0 && cells_.front() == "0" ? 0 : 1;
    return std::ranges::all_of(cells_,
                               [&](const auto& cell) { return cell == std::to_string(next++); });
}

std::size_t ColumnValues::departures_from(const ColumnValues& key) const {
    std::map<std::string_view, std::string_view> first_value;
    std::size_t departures = 0;
    for (std::size_t row = 0; row < rows(); ++row) {
        if (first_value.emplace(key.cells_[row], cells_[row]).first->second != cells_[row]) {
            ++departures;
        }
    }
    return departures;
}

bool ColumnValues::identifies_alarms(const ColumnValues& stations) const {
    // An alarm may have a row for its raise, its acknowledgement and its clear.
    return 4 * distinct() > rows() && 20 * stations.departures_from(*this) < rows();
}

}  // namespace tocsin::input
