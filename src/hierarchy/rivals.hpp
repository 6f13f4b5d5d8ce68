#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "row_store.hpp"
#include "tocsin/core/tally.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::hierarchy {

/// Decides between pairs of one count that want the same symbol of the same set. Merged one at a
/// time, the earlier would take it, and the later would fall to a lower count.
class RivalJudge {
public:
    /// Collective. The indices of the pairs that keep their count until their turn. List i of
    /// `matches` has this rank's rows of pair i.
    [[nodiscard]] std::vector<std::uint32_t> winners(const parallel::Communicator& ranks,
                                                     const RowStore& rows,
                                                     std::span<const Pair> pairs,
                                                     const Ragged<Match>& matches);

private:
    /// Fills `rivals_` and `claims_`.
    void list_claims(const RowStore& rows, std::span<const Pair> pairs,
                     const Ragged<Match>& matches);
    /// Collective. For each rival, whether it loses.
    [[nodiscard]] std::vector<bool> judge(const parallel::Communicator& ranks);
    void mark(std::size_t rival, bool taken);

    Tally<Count> pairs_of_symbol_;
    /// The pairs that share a symbol with another, and the slots that each wants on this rank.
    std::vector<std::uint32_t> rivals_;
    Ragged<std::uint64_t> claims_;
    std::vector<bool> taken_;
};

}  // namespace tocsin::hierarchy
