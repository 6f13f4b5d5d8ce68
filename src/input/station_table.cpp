#include "station_table.hpp"

#include <algorithm>

#include "cell_text.hpp"

namespace tocsin::input {

std::string StationNamer::operator()(std::string_view cell) const {
    std::string name = clean_name(cell);
    if (!pattern_) return name;
    const std::string_view found = trimmed(pattern_->find_in(name).value_or(""));
    return found.empty() ? name : std::string(found);
}

std::optional<StationId> find_name(const Names& names, std::string_view name) {
    const auto found = std::ranges::lower_bound(names, name, natural_less);
    if (found == names.end() || *found != name) return std::nullopt;
    return found - names.begin();
}

std::vector<std::size_t> columns_naming(const Names& stations, const Table& table,
                                        const StationNamer& namer) {
    std::vector<bool> names_one(table.header().columns.size());
    table.for_each_row([&](const Record& row) {
        for (std::size_t column = 0; column < std::min(names_one.size(), row.cells.size());
             ++column) {
            if (!names_one[column] && find_name(stations, namer(row[column])))
                names_one[column] = true;
        }
    });
    auto columns = indices<std::size_t>(names_one.size());
    std::erase_if(columns, [&](std::size_t column) { return !names_one[column]; });
    return columns;
}

}  // namespace tocsin::input
