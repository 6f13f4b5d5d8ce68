#include "log_rows.hpp"

#include <algorithm>

#include "tocsin/core/error.hpp"
#include "vocabulary.hpp"
#include "written_time.hpp"

namespace tocsin::input {
namespace {

constexpr auto unknown_severity = static_cast<SeverityCode>(Severity::unknown);

void push_time(ParsedTime time, std::vector<Millis>& column, OpenDates& open) {
    if (time.day_first != time.month_first) {
        open.rows.push_back(column.size());
        open.month_first.push_back(time.month_first);
    }
    column.push_back(time.day_first);
}

/// Ids are only compared within a station, where 64 bits do not collide.
std::uint64_t instance_hash(std::string_view id) {
    const bool is_missing = id == "0" || (std::ranges::none_of(id, is_digit) && is_placeholder(id));
    return is_missing ? 0 : std::hash<std::string_view>()(id) | 1;
}

}  // namespace

void OpenDates::settle(DateOrder order, std::vector<Millis>& column) const {
    if (order != DateOrder::month_first) return;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        column[rows[index]] = month_first[index];
    }
}

/// Calls `visit(column, value)` with the value that stands for "not in this file".
template <typename Visit>
void RowParser::for_each_kept_column(const Visit& visit) {
    AlarmColumns& columns = rows_.columns;
    visit(columns.station, 0);
    visit(columns.type, 0);
    visit(columns.raised, 0);
    if (rows_.has_cleared) visit(columns.cleared, never_cleared);
    if (rows_.has_severity) visit(columns.severity, unknown_severity);
    if (rows_.has_object) visit(columns.object, rows_.objects.intern(""));
    if (rows_.has_instance) visit(rows_.instances, 0);
}

RowParser::RowParser(const LogLayout& layout, const InputOptions& options,
                     const Severities& severities, const std::string& file, LogRows& rows)
    : layout_(layout),
      severities_(severities),
      rows_(rows),
      filter_(options.filters.conditions, layout.header, file),
      station_pattern_(station_pattern_of(options.naming.station_pattern)),
      masks_numbers_(options.naming.mask_numbers),
      expects_dates_(layout.has_written_times && options.times.format.empty()),
      path_is_object_(station_pattern_ && !layout[Role::object] &&
                      !options.columns.contains(Role::object) &&
                      layout[Role::station] != layout[Role::alarm]),
      raised_parser_(options.times),
      cleared_parser_(options.times),
      dates_{file, {}, {}, {}} {
    std::ranges::transform(layout.columns, column_of_.begin(),
                           [](auto column) { return column.value_or(std::string::npos); });
    // People leave out the empty cleared time at the end of a row, but no other cell that counts.
    for (const auto column : layout.columns) {
        if (column && column != layout[Role::cleared])
            least_cells_ = std::max(least_cells_, *column + 1);
    }
    rows.has_cleared |= layout[Role::cleared].has_value();
    rows.has_severity |= layout[Role::severity] || layout[Role::previous_severity] ||
                         layout[Role::state] || severities.has_types();
    rows.has_object |= layout[Role::object] || path_is_object_;
    rows.has_instance |= layout[Role::instance].has_value();
    for_each_kept_column(
        [&](auto& column, auto absent) { column.resize(rows.columns.size(), absent); });
}

void RowParser::expect(std::size_t count) {
    for_each_kept_column([&](auto& column, auto /*absent*/) {
        if (column.size() + count <= column.capacity()) return;
        column.reserve(column.size() + std::max(count, column.size()));
    });
}

void RowParser::add(const Record& record) {
    if (cell(record, Role::time).empty() && record.filled_cells() == 0) return;
    try {
        add_data(record);
    } catch (const Error&) {
        if (!layout_.header.is_decoration(record)) throw;
    }
}

void RowParser::add_data(const Record& record) {
    if (record.cells.size() != layout_.header.columns.size()) {
        layout_.header.check_width(record, least_cells_);
    }
    const ParsedTime raised = raised_time(record);
    const SeverityCode stated = severity_in(record, Role::severity);
    const Kind kind = kind_of(record, stated);
    if (kind == Kind::note) {
        ++rows_.counts.clear;
        return;
    }
    // A clear need not repeat what the filter asks of its alarm, such as the severity.
    if (kind != Kind::clear && !filter_.keeps(record)) {
        ++rows_.counts.filtered;
        return;
    }
    if (kind == Kind::unknown) {
        throw bad_input(
            "the state {} is neither a raise nor a clear; leave such rows out with --where, or "
            "give --state-column none",
            in_quotes(cell(record, Role::state)));
    }

    const ParsedTime cleared = cleared_time(cell(record, Role::cleared));
    const std::string_view station_cell = cell(record, Role::station);
    const std::string_view type_cell = cell(record, Role::alarm);
    if (type_cell.empty() && kind == Kind::raise) throw bad_input("the alarm is missing");
    const Place place = places_.get(station_cell, [&] { return place_named(station_cell); });
    const Type type = types_.get(type_cell, [&] { return type_named(type_cell); });

    AlarmColumns& columns = rows_.columns;
    if (rows_.has_object) {
        const std::string_view object = cell(record, Role::object);
        const auto intern = [&] { return rows_.objects.intern(clean_name(object)); };
        columns.object.push_back(path_is_object_ ? place.object : objects_.get(object, intern));
    }
    columns.station.push_back(place.station);
    columns.type.push_back(type.item);
    push_time(raised, columns.raised, dates_.raised);
    if (rows_.has_cleared) push_time(cleared, columns.cleared, dates_.cleared);
    if (rows_.has_severity) {
        columns.severity.push_back(kind == Kind::clear ? says_cleared
                                                       : severity_of_alarm(record, stated, type));
    }
    if (rows_.has_instance) rows_.instances.push_back(instance_hash(cell(record, Role::instance)));
}

ParsedTime RowParser::raised_time(const Record& record) {
    std::string_view text = cell(record, Role::time);
    if (layout_[Role::date]) {
        text = joined_time_.assign(cell(record, Role::date)).append(" ").append(text);
    }
    // Among dates, a short number is a count or a stump, and not a second of 1970.
    if (expects_dates_ && !text.empty() && text.size() < 9 && !scan_time(text)) {
        throw bad_input("{} is no time with a date", in_quotes(text));
    }
    return raised_parser_.require(text);
}

ParsedTime RowParser::cleared_time(std::string_view cell) {
    if (cell.empty() || cell == last_placeholder_) return {never_cleared, never_cleared};
    if (const auto time = cleared_parser_.parse(cell)) return *time;
    if (!is_placeholder(cell) && !cell.starts_with("0000-00-00") && cell != "0") {
        return cleared_parser_.require(cell);
    }
    last_placeholder_ = cell;
    return {never_cleared, never_cleared};
}

RowParser::Kind RowParser::kind_of(const Record& record, SeverityCode severity) {
    if (layout_[Role::cleared]) return Kind::raise;
    const std::string_view state = cell(record, Role::state);
    const Kind stated = state.empty() ? Kind::raise : kinds_.get(state, [&] {
        const std::string_view meaning = meaning_of("state", state);
        if (meaning == "clear") return Kind::clear;
        // Only an instance id can tell which alarm a change belongs to.
        if (meaning == "change") return layout_[Role::instance] ? Kind::raise : Kind::note;
        if (meaning == "note") return Kind::note;
        return meaning == "raise" || is_placeholder(state) ? Kind::raise : Kind::unknown;
    });
    return stated != Kind::note && severity == says_cleared ? Kind::clear : stated;
}

SeverityCode RowParser::severity_in(const Record& record, Role role) {
    const std::string_view text = cell(record, role);
    if (text.empty()) return unknown_severity;
    return severity_codes_.get(text, [&] { return severities_.of_cell(text); });
}

SeverityCode RowParser::severity_of_alarm(const Record& record, SeverityCode stated,
                                          const Type& type) {
    SeverityCode code = type.severity.value_or(stated);
    if (code == says_cleared || (code == unknown_severity && !layout_[Role::severity])) {
        code = severity_in(record, Role::previous_severity);
    }
    if (code == not_understood) ++rows_.unknown_severities;
    return code < says_cleared ? code : unknown_severity;
}

RowParser::Place RowParser::place_named(std::string_view cell) {
    const std::string path = clean_name(cell);
    if (path.empty()) throw bad_input("the station is missing");
    std::string_view name = path;
    if (station_pattern_ && !is_placeholder(path)) {
        name = trimmed(station_pattern_->find_in(path).value_or(""));
        if (name.empty()) throw bad_input("--station-pattern finds nothing in {}", in_quotes(path));
    }
    return {rows_.stations.intern(name), path_is_object_ ? rows_.objects.intern(path) : 0};
}

RowParser::Type RowParser::type_named(std::string_view cell) {
    std::string name = clean_name(cell);
    // With its station in it, a text would be another type at every station.
    if (station_pattern_ && layout_[Role::station] == layout_[Role::alarm]) {
        if (const auto station = station_pattern_->find_in(name)) {
            name.replace(station->data() - name.data(), station->size(), 1, '*');
        }
    }
    if (masks_numbers_) name = mask_numbers(name);
    return {rows_.types.intern(name), severities_.of_type(name)};
}

FileDates RowParser::finish() && {
    dates_.evidence = raised_parser_.evidence();
    const std::span<std::int64_t> maxima = dates_.evidence.maxima();
    std::ranges::transform(maxima, cleared_parser_.evidence().maxima(), maxima.begin(),
                           std::ranges::max);
    return std::move(dates_);
}

}  // namespace tocsin::input
