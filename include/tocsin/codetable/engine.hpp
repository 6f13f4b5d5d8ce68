#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tocsin/codetable/code_size.hpp"
#include "tocsin/codetable/pattern_index.hpp"
#include "tocsin/codetable/row_covers.hpp"
#include "tocsin/counting/vertical_index.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::codetable {

/// A code table over weighted rows that are spread over ranks. Every rank holds the table and its
/// size, and the covers of its own rows. All that changes the table or gives a gain is collective,
/// and gives the same result however the rows are spread.
class Engine {
public:
    /// `rows` are this rank's, and must outlive the engine. No pattern is added with a usage below
    /// `least_usage`.
    Engine(parallel::Communicator ranks, const WeightedRows& rows, PatternIndex start,
           Weight least_usage);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    [[nodiscard]] const parallel::Communicator& ranks() const { return ranks_; }
    [[nodiscard]] const PatternIndex& patterns() const { return patterns_; }
    [[nodiscard]] const CodeSize& size() const { return size_; }
    [[nodiscard]] RowCovers& covers() { return covers_; }
    [[nodiscard]] const counting::VerticalIndex& index() const { return index_; }
    [[nodiscard]] Bits standard_bits() const { return standard_bits_; }
    [[nodiscard]] Weight least_usage() const { return least_usage_; }

    /// The weight of the rows that hold the items.
    [[nodiscard]] Weight support(ItemSpan items);

    /// The gain of a move that adds a pattern of too little usage.
    static constexpr Bits forbidden = std::numeric_limits<Bits>::min();

    /// The exact gain of one move, and with `holders` as for `RowCovers::try_move`.
    Bits try_move(const Move& move);
    Bits try_move(const Move& move, std::span<const RowId> holders);
    /// Makes the move that was tried last.
    void commit(const Move& move);

    /// Makes the first of the moves that gains at least `least_gain`, and returns its index. Ranks
    /// try several for each collective, with the result of trying one by one.
    std::optional<std::size_t> make_first(std::span<const Move> moves, Bits least_gain);

    /// As `PatternIndex::set_order`, and covers all rows anew.
    void set_order(std::vector<EntryId> order);

    /// Tries to drop the patterns whose usage the last move lowered; one goes if the total does not
    /// rise. They are tried in cover order until a used one has gone, and then roughly least used
    /// first, as in the program of Krimp's authors.
    void prune();
    /// From now on a fall counts only if it is at least one part in this many of what is left. A
    /// trial costs as much as the pattern is used, and a much used pattern falls a little very
    /// often.
    void ignore_falls_below(Weight parts) { fall_parts_ = parts; }
    /// Tries once to drop each pattern, least used first.
    void prune_all();
    /// Drops the patterns below the least usage, whatever it costs.
    void drop_rare_patterns();

private:
    void cover_all_rows();
    void try_locally(const Move& move);
    [[nodiscard]] Bits gain_of_changes(const Move& move) const;
    void sum_changes();

    parallel::Communicator ranks_;
    PatternIndex patterns_;
    counting::VerticalIndex index_;
    RowCovers covers_;
    CodeSize size_;
    Bits standard_bits_;
    Weight least_usage_;
    std::optional<Weight> fall_parts_;

    std::vector<RowId> holders_;
    std::vector<UsageChange> changes_;
    std::vector<UsageChange> batch_changes_;
    std::vector<EntryId> fallen_;
};

}  // namespace tocsin::codetable
