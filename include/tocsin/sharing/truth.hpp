#pragma once

#include <filesystem>
#include <vector>

#include "tocsin/core/ids.hpp"
#include "tocsin/store/arrays.hpp"

namespace tocsin::sharing {

/// The patterns that were planted in a log: pattern i at `stations[i]`.
struct Truth {
    std::vector<StationId> stations;
    /// Items that the log lacks have ids past its own.
    Ragged<Item> patterns;

    /// Adds those of a truth.jsonl.
    void read(const std::filesystem::path& path, const Names& station_names,
              const Names& item_names);

    [[nodiscard]] store::Arrays to_arrays() const;
    [[nodiscard]] static Truth from_arrays(const store::Arrays& arrays);

    [[nodiscard]] Ragged<ItemSpan> by_station(std::size_t station_count) const;
};

}  // namespace tocsin::sharing
