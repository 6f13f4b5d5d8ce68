#pragma once

#include <span>
#include <string>

#include "tocsin/output/json.hpp"
#include "tocsin/sharing/model.hpp"

// A model as the text of its result files, and as text for people.
namespace tocsin::sharing {

/// patterns.jsonl.
[[nodiscard]] std::string pattern_lines(const codetable::CodeTable& dictionary,
                                        std::span<const Weight> supports,
                                        const output::JsonNames& items);

/// The patterns that save the most bits, as a table.
[[nodiscard]] std::string describe_top_patterns(const codetable::CodeTable& dictionary,
                                                const Names& item_names, std::size_t count);

/// A station's patterns with their usages. Under global sharing, and for a null code, they are the
/// network's.
struct PatternUsage {
    ItemSpan items;
    double usage;
};
[[nodiscard]] std::vector<PatternUsage> patterns_of(const NetworkCode& network,
                                                    const StationCode* code);

/// Collective. Writes stations.jsonl.
void write_station_patterns(store::Job& job, const Model& model, const Names& station_names,
                            const output::JsonNames& items);

[[nodiscard]] output::JsonObject settings_as_json(const Settings& settings);

/// A line of `tables`, for the code that `coder` has selected. `quoted_station` may be "null".
[[nodiscard]] std::string table_line(const std::string& quoted_station, const Coder& coder,
                                     const output::JsonNames& items);

/// Whom a station borrowed from, and how its patterns differ from the network's.
[[nodiscard]] std::string explain_station(const Model& model, StationId station,
                                          const Names& station_names, const Names& item_names);

}  // namespace tocsin::sharing
