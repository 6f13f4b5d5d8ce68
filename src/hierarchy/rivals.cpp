#include "rivals.hpp"

#include <algorithm>

namespace tocsin::hierarchy {
namespace {

/// A rank's opinion of a pair. The sum over the ranks keeps the two apart.
constexpr std::int64_t merged_here = 1;
constexpr std::int64_t beaten_here = std::int64_t{1} << 32;

}  // namespace

std::vector<std::uint32_t> RivalJudge::winners(const parallel::Communicator& ranks,
                                               const RowStore& rows, std::span<const Pair> pairs,
                                               const Ragged<Match>& matches) {
    list_claims(rows, pairs, matches);
    const std::vector<bool> loses = judge(ranks);
    std::vector<std::uint32_t> chosen;
    std::size_t rival = 0;
    for (std::uint32_t i = 0; i < pairs.size(); ++i) {
        const bool is_rival = rival < rivals_.size() && rivals_[rival] == i;
        if (!is_rival || !loses[rival++]) chosen.push_back(i);
    }
    return chosen;
}

void RivalJudge::list_claims(const RowStore& rows, std::span<const Pair> pairs,
                             const Ragged<Match>& matches) {
    taken_.resize(rows.slot_count());
    pairs_of_symbol_.grow(rows.symbol_count());
    for (const Pair pair : pairs) {
        ++pairs_of_symbol_[pair.older];
        ++pairs_of_symbol_[pair.newer];
    }
    rivals_.clear();
    claims_.clear();
    for (std::uint32_t i = 0; i < pairs.size(); ++i) {
        const bool shares_older = pairs_of_symbol_.peek(pairs[i].older) > 1;
        const bool shares_newer = pairs_of_symbol_.peek(pairs[i].newer) > 1;
        if (!shares_older && !shares_newer) continue;
        for (const Match& match : matches[i]) {
            if (shares_older) claims_.values.push_back(match.older_slot);
            if (shares_newer) claims_.values.push_back(match.newer_slot);
        }
        rivals_.push_back(i);
        claims_.close_list();
    }
    pairs_of_symbol_.clear();
}

void RivalJudge::mark(std::size_t rival, bool taken) {
    for (const std::uint64_t slot : claims_[rival]) taken_[slot] = taken;
}

// Each rank plays the merges through on its own rows, leaving out those that the others reported
// beaten in the pass before. As far as all ranks then agree, they have the one-at-a-time result.
// That part grows with every pass, and is nearly always the whole after a few.
std::vector<bool> RivalJudge::judge(const parallel::Communicator& ranks) {
    const std::size_t count = rivals_.size();
    const auto is_taken = [&](std::uint64_t slot) -> bool { return taken_[slot]; };
    std::vector<bool> beaten_elsewhere(count);
    std::vector<std::int64_t> mine(count);
    std::vector<std::int64_t> all(count);
    for (std::size_t agreed = 0; agreed < count;) {
        for (std::size_t i = agreed; i < count; ++i) {
            if (std::ranges::any_of(claims_[i], is_taken)) {
                mine[i] = beaten_here;
            } else {
                mine[i] = beaten_elsewhere[i] ? 0 : merged_here;
            }
            if (mine[i] == merged_here) mark(i, true);
            all[i] = mine[i];
        }
        ranks.sum_each(std::span(all).subspan(agreed));
        const auto is_agreed = [&](std::int64_t sum) {
            return sum == ranks.size() * merged_here || (sum > 0 && sum % beaten_here == 0);
        };
        while (agreed < count && is_agreed(all[agreed])) ++agreed;
        for (std::size_t i = agreed; i < count; ++i) {
            beaten_elsewhere[i] = all[i] - mine[i] >= beaten_here;
            if (mine[i] == merged_here) mark(i, false);
        }
    }
    std::vector<bool> loses(count);
    for (std::size_t i = 0; i < count; ++i) {
        loses[i] = mine[i] != merged_here;
        if (!loses[i]) mark(i, false);
    }
    return loses;
}

}  // namespace tocsin::hierarchy
