#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "patterns.hpp"
#include "tocsin/input/read_input.hpp"
#include "tocsin/input/table.hpp"

// What the tables that name stations have in common.
namespace tocsin::input {

/// A station's name in a table beside the log. A name without the pattern is taken to be bare.
class StationNamer {
public:
    explicit StationNamer(const Naming& naming)
        : pattern_(station_pattern_of(naming.station_pattern)) {}

    [[nodiscard]] std::string operator()(std::string_view cell) const;

private:
    std::optional<Pattern> pattern_;
};

/// The place of a name among names in natural order.
[[nodiscard]] std::optional<StationId> find_name(const Names& names, std::string_view name);

/// The columns of which some cell is one of `stations`.
[[nodiscard]] std::vector<std::size_t> columns_naming(const Names& stations, const Table& table,
                                                      const StationNamer& namer);

/// Links between the places of `stations`, which may repeat a name. An end past them stands for
/// something that stations share.
struct NamedGraph {
    std::string file;
    Names stations;
    std::uint32_t shared_count = 0;
    std::vector<Link> links;
};

/// Both are collective. `logged` are the stations of the log.
[[nodiscard]] NamedGraph read_topology(const parallel::Communicator& ranks,
                                       const InputOptions& options, const Names& logged,
                                       const Findings& findings);
[[nodiscard]] NamedGraph read_properties(const parallel::Communicator& ranks,
                                         const InputOptions& options, const Names& logged,
                                         const Findings& findings);

}  // namespace tocsin::input
