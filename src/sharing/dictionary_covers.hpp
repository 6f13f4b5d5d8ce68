#pragma once

#include <vector>

#include "tocsin/codetable/pattern_index.hpp"
#include "tocsin/sharing/station_log.hpp"

namespace tocsin::sharing {

/// What the dictionary finds in each of a log's itemsets, worked out when it is first asked for. A
/// result is valid until the next call.
class DictionaryCovers {
public:
    using EntryId = codetable::EntryId;

    DictionaryCovers(const StationLog& log, const codetable::PatternIndex& dictionary)
        : log_(log), dictionary_(dictionary) {}

    /// The patterns within the set, in cover order.
    [[nodiscard]] std::span<const EntryId> within(SetId set) {
        const Found& found = find(set);
        return {entries_.data() + found.first, found.within_count};
    }

    [[nodiscard]] std::span<const EntryId> cover(SetId set) {
        const Found& found = find(set);
        return {entries_.data() + found.first + found.within_count, found.cover_size};
    }

    /// Collective. By entry, the uses for each transaction of what the stations of all ranks lend.
    /// `transactions` gets how many that is.
    [[nodiscard]] std::vector<double> network_usages(std::span<const StationId> stations,
                                                     const Samples& samples, double& transactions);

private:
    struct Found {
        std::uint64_t first = 0;
        std::uint32_t within_count = 0;
        /// Zero until it is known.
        std::uint32_t cover_size = 0;
    };

    const Found& find(SetId set) {
        if (set >= found_.size() || found_[set].cover_size == 0) work_out(set);
        return found_[set];
    }
    void work_out(SetId set);

    const StationLog& log_;
    const codetable::PatternIndex& dictionary_;
    std::vector<Found> found_;
    std::vector<EntryId> entries_;
    std::vector<EntryId> scratch_;
};

}  // namespace tocsin::sharing
