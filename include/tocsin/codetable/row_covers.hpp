#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tocsin/codetable/code_size.hpp"
#include "tocsin/codetable/pattern_index.hpp"
#include "tocsin/core/bitmap.hpp"
#include "tocsin/core/itemset_table.hpp"
#include "tocsin/core/tally.hpp"

namespace tocsin::codetable {

/// One change of a code table: it adds a pattern, or drops one.
struct Move {
    Itemset add{};
    /// As for `PatternIndex::insert`.
    EntryId before = no_entry;
    EntryId drop = no_entry;
};

/// The greedy cover of each of one rank's rows, kept up to date through moves. A move is first
/// tried, which re-covers only the rows that it changes, 64 at a time with a word for each item.
class RowCovers {
public:
    /// Covers every row by single items. `patterns` must outlive this.
    RowCovers(const WeightedRows& rows, const PatternIndex& patterns);

    [[nodiscard]] Weight weight(RowId row) const { return rows_[row].weight; }
    /// In no order.
    [[nodiscard]] std::span<const EntryId> cover(RowId row) const {
        return {&cells_[rows_[row].first_cell], rows_[row].cover_size};
    }
    /// The rows whose cover has the entry, in no order. Valid until the next commit.
    [[nodiscard]] std::span<const RowId> users(EntryId entry);
    /// The weight of the rows whose cover has both entries.
    [[nodiscard]] Weight co_usage(EntryId first, EntryId second);

    /// Tries covering all rows anew, after the table has changed wholesale.
    void try_all_patterns();
    /// `holders` are the rows that hold the added pattern; those that cannot use it may be missing.
    void try_move(const Move& move, std::span<const RowId> holders);

    /// Appends what the last trial does to the usages. Its added pattern has the next id.
    void append_changes(std::vector<UsageChange>& changes);
    /// Makes the last trial the cover.
    void commit();

    /// From now on, commits note the rows whose covers they change.
    void note_edited_rows() { edited_.emplace(rows_.size()); }
    /// Those since the last call.
    [[nodiscard]] std::vector<RowId> take_edited_rows();

private:
    using Word = bitmap::Word;

    struct Row {
        Weight weight;
        std::uint32_t first_cell;
        std::uint32_t cover_size;
    };
    /// Rows that left the list stay in it until it is next read.
    struct Users {
        std::vector<RowId> joined;
        std::vector<RowId> left;
    };
    /// An entry comes to, or leaves, some rows of the block that starts at `changed_rows_[block]`.
    struct Edit {
        Word rows;
        std::uint32_t block;
        EntryId entry;
    };

    void begin_trial();
    void cover_again(std::span<const RowId> rows, const Move& move, Place from);
    void keep_released_from(Place from);
    void keep_displaced(ItemSpan added, Place from);
    void cover_block(const Move& move, Place from);
    [[nodiscard]] Word free_rows(ItemSpan items) const;
    void use_where_free(EntryId entry, ItemSpan items);
    void use(EntryId entry, Word rows);
    [[nodiscard]] Weight weigh(const Edit& edit) const;
    void drop_departed(Users& users);

    const PatternIndex& patterns_;
    std::vector<Row> rows_;
    std::vector<EntryId> cells_;
    std::vector<Users> users_;
    /// By row; zero between uses.
    std::vector<std::uint32_t> marks_;

    std::optional<Tally<bool>> edited_;

    std::vector<RowId> changed_rows_;
    std::vector<Edit> arrivals_;
    std::vector<Edit> removals_;
    Tally<Weight> changes_;

    std::uint32_t block_start_ = 0;
    /// By entry, the rows of the block that gave it up; by item, those where it is uncovered.
    Tally<Word> released_;
    Tally<Word> free_;
    std::vector<std::uint64_t> fitting_;
};

}  // namespace tocsin::codetable
