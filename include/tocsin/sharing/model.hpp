#pragma once

#include <span>
#include <vector>

#include "tocsin/codetable/search.hpp"
#include "tocsin/sharing/settings.hpp"
#include "tocsin/sharing/station_code.hpp"
#include "tocsin/store/arrays.hpp"

namespace tocsin::sharing {

/// The codes that `mine` leaves in model.h5.
struct Model {
    Sharing sharing = Sharing::global;
    Settings settings;
    NetworkCode network;
    /// In rising order of station. While mining, each rank has a run of them; none under global
    /// sharing, where every station has the network's code.
    std::vector<StationCode> codes;

    /// Null for a station that has the network's code.
    [[nodiscard]] const StationCode* code_of(StationId station) const;

    /// Collective; whole on the root.
    [[nodiscard]] store::Arrays gather(const parallel::Communicator& ranks) const;
    [[nodiscard]] static Model from_arrays(const store::Arrays& arrays, std::size_t item_count);
};

/// The network's code from plain counts, as for .dat files and global sharing.
[[nodiscard]] NetworkCode pooled_code(const codetable::CodeTable& dictionary, double transactions);

/// Collective. The codes of all ranks in rank order, on the root.
[[nodiscard]] store::Arrays gather_codes(const parallel::Communicator& ranks,
                                         std::span<const StationCode> codes);
[[nodiscard]] std::vector<StationCode> codes_from_arrays(const store::Arrays& arrays);

}  // namespace tocsin::sharing
