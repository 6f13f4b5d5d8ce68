#include "tocsin/input/log_layout.hpp"

#include <algorithm>
#include <set>

#include "cell_text.hpp"
#include "column_values.hpp"
#include "tocsin/core/error.hpp"
#include "vocabulary.hpp"

namespace tocsin::input {
namespace {

std::string_view name_of(Role role) { return role_names[static_cast<std::size_t>(role)]; }

std::optional<Role> role_named(std::string_view name) {
    const auto* found = std::ranges::find(role_names, name);
    if (found == role_names.end()) return std::nullopt;
    return static_cast<Role>(found - role_names.begin());
}

/// The left side of an entry of column_names.txt.
struct RoleRule {
    std::optional<Role> role;
    std::optional<Role> after;
    bool needs_proof;

    explicit RoleRule(std::string_view text) : needs_proof(text.ends_with('?')) {
        constexpr std::string_view link = " after ";
        const std::size_t at = text.find(link);
        role = role_named(text.substr(0, std::min(at, text.find('?'))));
        if (at != std::string_view::npos) after = role_named(text.substr(at + link.size()));
    }
};

class RoleFinder {
public:
    RoleFinder(std::string_view head, Header header, std::string_view file)
        : layout_{std::move(header), {}},
          values_(ColumnValues::sample(head, layout_.header)),
          file_(file) {
        for (const std::string& name : layout_.header.columns) keys_.push_back(key_of(name));
    }

    void choose(Role role, const std::string& name) {
        if (name == "none" && !layout_.header.find(name)) {
            declined_.insert(role);
        } else {
            column(role) = layout_.header.require(name, option_of(role), file_);
        }
    }

    LogLayout find(bool station_may_be_in_text) && {
        for (const VocabularyEntry& entry : known_columns()) apply(entry);
        for (const auto& [role, candidate] : last_resorts_) {
            if (is_open(role) && !is_taken(candidate, role)) column(role) = candidate;
        }
        if (station_may_be_in_text && is_open(Role::station)) {
            column(Role::station) = column(Role::alarm);
        }
        for (const Role role : {Role::time, Role::station, Role::alarm}) require(role);

        if (column(Role::cleared)) column(Role::state).reset();
        if (const auto time = column(Role::time)) {
            layout_.has_written_times = values_[*time].holds_written_times();
            layout_.may_have_serial_times = values_[*time].holds_spreadsheet_days();
        }
        if (const auto instance = column(Role::instance)) {
            layout_.numbers_its_rows = values_[*instance].counts_rows();
        }
        return std::move(layout_);
    }

private:
    std::optional<std::size_t>& column(Role role) {
        return layout_.columns[static_cast<std::size_t>(role)];
    }

    [[nodiscard]] bool is_open(Role role) const {
        return !layout_[role] && !declined_.contains(role);
    }

    /// The user may take the station out of the alarm's text.
    [[nodiscard]] bool is_taken(std::size_t candidate, Role role) const {
        const bool is_spare = role == Role::alarm && layout_[Role::station] == candidate &&
                              is_column_name("alarm", layout_.header.columns[candidate]) &&
                              !is_column_name("station", layout_.header.columns[candidate]);
        return !is_spare && std::ranges::count(layout_.columns, candidate) > 0;
    }

    void apply(const VocabularyEntry& entry) {
        const RoleRule rule(entry.meaning);
        if (!rule.role || !is_open(*rule.role) || (rule.after && !layout_[*rule.after])) return;
        const Role role = *rule.role;
        Names rivals;
        for (std::size_t candidate = 0; candidate < keys_.size(); ++candidate) {
            if (!entry.has(keys_[candidate]) || is_taken(candidate, role)) continue;
            const std::string& name = layout_.header.columns[candidate];
            if (const std::string_view why = misfit(rule, candidate); !why.empty()) {
                misfits_[role] += fmt::format(" ({} {})", in_quotes(name), why);
            } else if (!column(role) || values_[candidate] != values_[*column(role)]) {
                rivals.push_back(name);
                column(role) = column(role).value_or(candidate);
            }
        }
        const bool decides_result = role <= Role::alarm || role == Role::cleared;
        if (rivals.size() > 1 && decides_result) {
            throw bad_input("{}:{}: the {} column may be any of {}; choose with {}", file_,
                            layout_.header.lines_before + 1, name_of(role), quoted_list(rivals),
                            option_of(role));
        }
    }

    /// Why the values do not fit the role; empty if they do.
    std::string_view misfit(const RoleRule& rule, std::size_t candidate) {
        const ColumnValues& values = values_[candidate];
        if (rule.role == Role::cleared) {
            return values.holds_flags() || values.holds_times_of_day() ? "holds no times" : "";
        }
        if (values.is_blank()) {
            // Its first rows say nothing about the rest.
            if (!rule.needs_proof && rule.role != Role::date) {
                last_resorts_.emplace_back(*rule.role, candidate);
            }
            return "is empty";
        }
        switch (*rule.role) {
            case Role::time:
                return time_misfit(candidate);
            case Role::date:
                return layout_[Role::time] && values_[*layout_[Role::time]].holds_times_of_day()
                           ? ""
                           : "is not needed";
            case Role::state:
                return values.holds_states(rule.needs_proof) ? "" : "holds no states";
            case Role::alarm:
                if (!rule.needs_proof || !identifies_alarms(values)) return "";
                if (values.rows() < few_rows) last_resorts_.emplace_back(Role::alarm, candidate);
                return "numbers single alarms, not types";
            case Role::instance:
                return !rule.needs_proof || is_finer_than_types(values) ? "" : "numbers types";
            case Role::object:
                // Where no clears must be matched, free text is not worth its memory.
                return layout_[Role::cleared] && values.rows() >= few_rows &&
                               values.rarely_repeats()
                           ? "is free text"
                           : "";
            default:
                return "";
        }
    }

    std::string_view time_misfit(std::size_t candidate) {
        const ColumnValues& values = values_[candidate];
        if (values.holds_times_of_day()) {
            const auto is_date = [](const std::string& name) {
                return is_column_name("date", name);
            };
            return layout_[Role::date] || std::ranges::any_of(layout_.header.columns, is_date)
                       ? ""
                       : "has no date; name its column with --date-column";
        }
        if (!values.holds_bare_dates()) return "";
        if (std::ranges::none_of(values_, &ColumnValues::holds_times_of_day)) {
            last_resorts_.emplace_back(Role::time, candidate);
        }
        return "has no time of day";
    }

    [[nodiscard]] bool identifies_alarms(const ColumnValues& values) const {
        return layout_[Role::station] && values.identifies_alarms(values_[*layout_[Role::station]]);
    }

    [[nodiscard]] bool is_finer_than_types(const ColumnValues& values) const {
        return layout_[Role::alarm] && identifies_alarms(values) &&
               values.departures_from(values_[*layout_[Role::alarm]]) > 0;
    }

    void require(Role role) {
        if (!is_open(role)) return;
        const bool is_unsplit = keys_.size() == 1;
        throw bad_input("{}:{}: found no {} column among {}{}; {}", file_,
                        layout_.header.lines_before + 1, name_of(role),
                        quoted_list(layout_.header.columns), misfits_[role],
                        is_unsplit ? "separate columns by commas, semicolons, tabs or bars, or "
                                     "give --input-format sets for one set a line"
                                   : "name it with " + option_of(role));
    }

    /// In so few rows, types need not repeat.
    static constexpr std::size_t few_rows = 50;

    LogLayout layout_;
    std::vector<ColumnValues> values_;
    std::string_view file_;
    Names keys_;
    std::set<Role> declined_;
    std::map<Role, std::string> misfits_;
    /// Columns that fit badly, but that take a role which nothing else does.
    std::vector<std::pair<Role, std::size_t>> last_resorts_;
};

}  // namespace

std::string option_of(Role role) {
    std::string option = fmt::format("--{}-column", name_of(role));
    std::ranges::replace(option, ' ', '-');
    return option;
}

std::string LogLayout::describe() const {
    std::string text = fmt::format("header on line {}, separator {}", header.lines_before + 1,
                                   in_quotes({&header.separator, 1}));
    for (std::size_t role = 0; role < columns.size(); ++role) {
        if (!columns[role]) continue;
        text += fmt::format(", {} {}", role_names[role], in_quotes(header.columns[*columns[role]]));
    }
    return text;
}

Header find_log_header(std::string_view head, const ColumnChoices& choices, std::string_view file) {
    std::set<std::string> expected;
    for (const auto& [role, name] : choices) expected.insert(key_of(name));
    for (const VocabularyEntry& entry : known_columns()) {
        if (RoleRule(entry.meaning).role) expected.insert(entry.keys.begin(), entry.keys.end());
    }
    expected.erase("");
    return find_header(
        head, [&](std::string_view cell) { return expected.contains(key_of(cell)); }, file);
}

LogLayout find_log_layout(std::string_view head, Header header, const ColumnChoices& choices,
                          bool station_may_be_in_text, std::string_view file) {
    RoleFinder finder(head, std::move(header), file);
    for (const auto& [role, name] : choices) finder.choose(role, name);
    return std::move(finder).find(station_may_be_in_text);
}

}  // namespace tocsin::input
