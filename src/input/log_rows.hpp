#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "filters.hpp"
#include "name_table.hpp"
#include "severities.hpp"
#include "tocsin/input/limits.hpp"
#include "tocsin/input/read_input.hpp"

namespace tocsin::input {

/// One rank's rows of all files, with names numbered by this rank alone. A clear is a row too,
/// with the severity `says_cleared`.
struct LogRows {
    AlarmColumns columns;
    /// A hash of each row's instance id, or 0.
    std::vector<std::uint64_t> instances;
    NameTable stations{"stations", limits::stations};
    NameTable types{"alarm types", limits::item_names};
    NameTable objects{"objects", limits::objects};
    /// Acknowledgements and comments count as clear rows, but are not kept.
    RowCounts counts;
    std::int64_t unknown_severities = 0;

    /// The columns that any file so far has had; the same on all ranks.
    bool has_cleared = false;
    bool has_severity = false;
    bool has_object = false;
    bool has_instance = false;
};

/// The times of a column that change if the month turns out to come first.
struct OpenDates {
    std::vector<std::size_t> rows;
    std::vector<Millis> month_first;

    void settle(DateOrder order, std::vector<Millis>& column) const;
};

/// What one file's dates leave to be settled.
struct FileDates {
    std::string file;
    DateEvidence evidence;
    OpenDates raised;
    OpenDates cleared;
};

/// Turns the records of one file into rows.
class RowParser {
public:
    RowParser(const LogLayout& layout, const InputOptions& options, const Severities& severities,
              const std::string& file, LogRows& rows);

    /// Makes room for about so many more rows.
    void expect(std::size_t count);
    /// Throws `bad_input` for a bad row, and then has added nothing.
    void add(const Record& record);
    [[nodiscard]] FileDates finish() &&;

private:
    enum class Kind { raise, clear, note, unknown };

    struct Place {
        StationId station;
        /// The path that the station was taken from.
        std::uint32_t object;
    };

    struct Type {
        Item item;
        std::optional<SeverityCode> severity;
    };

    template <typename Visit>
    void for_each_kept_column(const Visit& visit);
    void add_data(const Record& record);
    ParsedTime raised_time(const Record& record);
    ParsedTime cleared_time(std::string_view cell);
    Kind kind_of(const Record& record, SeverityCode severity);
    SeverityCode severity_in(const Record& record, Role role);
    SeverityCode severity_of_alarm(const Record& record, SeverityCode stated, const Type& type);
    Place place_named(std::string_view cell);
    Type type_named(std::string_view cell);

    /// Empty for a role that the file lacks.
    [[nodiscard]] std::string_view cell(const Record& record, Role role) const {
        return record[column_of_[static_cast<std::size_t>(role)]];
    }

    const LogLayout& layout_;
    const Severities& severities_;
    LogRows& rows_;
    RowFilter filter_;
    std::optional<Pattern> station_pattern_;
    bool masks_numbers_;
    bool expects_dates_;
    bool path_is_object_;
    std::array<std::size_t, role_names.size()> column_of_{};
    std::size_t least_cells_ = 0;
    TimeParser raised_parser_;
    TimeParser cleared_parser_;
    FileDates dates_;
    std::string joined_time_;
    std::string last_placeholder_;
    CellCache<Place> places_;
    CellCache<Type> types_;
    CellCache<std::uint32_t> objects_;
    CellCache<SeverityCode> severity_codes_;
    CellCache<Kind> kinds_;
};

}  // namespace tocsin::input
