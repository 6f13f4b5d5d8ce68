#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tocsin/core/tally.hpp"
#include "tocsin/hierarchy/search.hpp"

namespace tocsin::hierarchy {

/// A row that holds a pair. A slot is a number for one symbol of one row. Only `row` stays true
/// when the row changes.
struct Match {
    RowId row;
    std::uint32_t length;
    std::uint64_t older_slot;
    std::uint64_t newer_slot;
};

/// One rank's sets as weighted rows of rising symbols, and the means to find the rows of a pair.
class RowStore {
public:
    RowStore(Ragged<Item> sets, Item item_count);

    [[nodiscard]] Symbol symbol_count() const { return static_cast<Symbol>(columns_.size()); }
    [[nodiscard]] std::uint64_t slot_count() const { return symbols_.size(); }

    /// Makes list i of `matches` the rows that hold pair i.
    void find(std::span<const Pair> pairs, Ragged<Match>& matches);

    /// Starts to fetch the rows of a later `merge`.
    void prefetch(std::span<const Match> matches) const;

    /// Replaces the pair by a new token in all rows that hold it, and counts the token's partners.
    /// Returns the number of those sets.
    Count merge(Pair pair, std::span<const Match> matches, Tally<Count>& partners);

    /// The counts of all pairs of the first items, by `Pair::index`. One pass over the rows
    /// gives them much sooner than `count_partners` would.
    [[nodiscard]] std::vector<Count> count_pairs_below(Item end) const;

    /// Adds, for each older symbol, the number of sets that it shares with this one.
    void count_partners(Symbol symbol, Tally<Count>& tally) const;

    /// For each symbol, the sets in which it has company, and the symbols before it in its rows.
    struct Census {
        std::vector<std::int64_t> sets;
        std::vector<std::int64_t> partners;
    };
    [[nodiscard]] Census take_census() const;

    [[nodiscard]] SharedSets release() &&;

private:
    struct Row {
        std::uint64_t start;
        std::uint32_t length;
        Count weight;
    };

    /// Where to look for a symbol. Its lists are never updated, so they also name rows that have
    /// lost it.
    struct Column {
        std::vector<RowId> rows;
        /// The rows again, in buckets by older partner; only for a symbol that is searched often.
        std::unique_ptr<Ragged<RowId>> by_partner;
        std::uint64_t rows_searched = 0;
        std::uint64_t next_review = 0;
    };

    [[nodiscard]] ItemSpan symbols(RowId row) const {
        return {symbols_.data() + rows_[row].start, rows_[row].length};
    }
    /// Empty if the row lacks the symbol.
    [[nodiscard]] ItemSpan symbols_before(RowId row, Symbol symbol) const;
    template <typename Visit>
    void visit_rows(std::span<const RowId> rows, const Visit& visit) const;

    void merge_equal_rows(Ragged<Item>& sets);
    /// Each adds to `likely_` the rows that may hold the pair.
    void sift(Pair pair);
    void sift_column(Symbol symbol, Symbol partner);
    void sift_bucket(std::span<const RowId> bucket, Pair pair);
    void check_likely(std::span<const Pair> pairs, Ragged<Match>& matches) const;
    void review_index(Symbol symbol);

    std::vector<RowId> row_of_set_;
    std::vector<Symbol> symbols_;
    std::vector<Row> rows_;
    /// A Bloom filter of each row's symbols, or 0 once it holds no pair. Searches read these
    /// rather than the rows.
    std::vector<std::uint64_t> signatures_;
    std::vector<Column> columns_;
    Ragged<RowId> likely_;
    /// How many more entries all `by_partner` may have.
    std::uint64_t index_budget_;
};

}  // namespace tocsin::hierarchy
