#include "severities.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "cell_text.hpp"
#include "patterns.hpp"
#include "tocsin/core/error.hpp"
#include "tocsin/input/table.hpp"
#include "vocabulary.hpp"

namespace tocsin::input {
namespace {

SeverityCode code_of_word(std::string_view word) {
    const std::string_view meaning = meaning_of("severity", word);
    if (meaning == "cleared") return says_cleared;
    const auto* found = std::ranges::find(severity_names, meaning);
    return found != severity_names.end() ? found - severity_names.begin() : not_understood;
}

SeverityCode required_code(std::string_view word) {
    const SeverityCode code = code_of_word(word);
    if (code != not_understood) return code;
    throw bad_input("--severity-map: {} is none of critical, major, minor, warning, info, cleared",
                    in_quotes(word));
}

std::string value_key(std::string_view value) { return absl::AsciiStrToLower(clean_name(value)); }

}  // namespace

Severities::Severities(const parallel::Communicator& ranks, const InputOptions& options) {
    const std::string& map = options.severity_map;
    if (map.find('=') == std::string::npos || map.find('/') < map.find('=')) {
        if (!map.empty()) read_table(ranks, options);
        return;
    }
    for (const std::string& pair : split_at(',', map)) {
        const std::size_t sign = pair.rfind('=');
        if (sign == std::string::npos) {
            throw bad_input("--severity-map: expected VALUE=SEVERITY, not {}", in_quotes(pair));
        }
        by_value_[value_key(pair.substr(0, sign))] = required_code(pair.substr(sign + 1));
    }
}

void Severities::read_table(const parallel::Communicator& ranks, const InputOptions& options) {
    const Table table(ranks, options.severity_map, options.encoding, [](std::string_view name) {
        return is_column_name("severity", name) || is_column_name("alarm", name) ||
               is_column_name("mapped value", name);
    });
    const auto severity = column_for("severity", table.header());
    const auto value = column_for("mapped value", table.header());
    const auto type = column_for("alarm", table.header());
    if (!severity || (!value && !type)) {
        throw bad_input("{}: expected the columns severity and value or alarm, but found {}",
                        table.name(), quoted_list(table.header().columns));
    }
    table.for_each_row([&](const Record& row) {
        const SeverityCode code = required_code(row[*severity]);
        if (type && !row[*type].empty()) {
            const std::string name = clean_name(row[*type]);
            by_type_[options.naming.mask_numbers ? mask_numbers(name) : name] = code;
        } else if (value && !row[*value].empty()) {
            by_value_[value_key(row[*value])] = code;
        } else {
            throw bad_input("the row names no value and no alarm");
        }
    });
}

SeverityCode Severities::of_cell(std::string_view cell) const {
    const auto mapped = by_value_.find(value_key(cell));
    if (mapped != by_value_.end()) return mapped->second;
    if (is_placeholder(cell)) return static_cast<SeverityCode>(Severity::unknown);
    // "2 - Major" has a word as well as a number.
    const SeverityCode code = code_of_word(cell);
    const std::size_t word = cell.find_first_not_of("0123456789 -:(");
    return code == not_understood && word < cell.size() ? code_of_word(cell.substr(word)) : code;
}

std::optional<SeverityCode> Severities::of_type(const std::string& type) const {
    const auto found = by_type_.find(type);
    return found != by_type_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace tocsin::input
