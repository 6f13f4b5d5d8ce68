#include "row_store.hpp"

#include <algorithm>
#include <bit>

#include "tocsin/core/itemset_table.hpp"

namespace tocsin::hierarchy {
namespace {

constexpr std::uint64_t index_entries_per_symbol = 4;

constexpr std::uint64_t signature_bit(Symbol symbol) { return std::uint64_t{1} << (symbol % 64); }

std::uint64_t signature_of(ItemSpan symbols) {
    std::uint64_t signature = 0;
    for (const Symbol symbol : symbols) signature |= signature_bit(symbol);
    return symbols.size() > 1 ? signature : 0;
}

/// Where the symbol is, if it is there at all. Unlike `std::lower_bound`, it does not branch on
/// the comparisons. `symbols` is not empty.
std::size_t place_of(ItemSpan symbols, Symbol symbol) {
    std::size_t place = 0;
    for (std::size_t left = symbols.size(); left > 1; left -= left / 2) {
        place += symbols[place + left / 2] <= symbol ? left / 2 : 0;
    }
    return place;
}

bool holds(ItemSpan symbols, Symbol symbol) { return symbols[place_of(symbols, symbol)] == symbol; }

}  // namespace

RowStore::RowStore(Ragged<Item> sets, Item item_count) : columns_(item_count) {
    ItemsetTable table;
    row_of_set_.reserve(sets.size());
    for (std::size_t set = 0; set < sets.size(); ++set) {
        row_of_set_.push_back(table.intern(sets[set]));
    }
    sets = std::move(table).release();

    std::vector<std::uint32_t> occurrences(item_count);
    for (const Item item : sets.values) ++occurrences[item];
    for (Item item = 0; item < item_count; ++item) columns_[item].rows.reserve(occurrences[item]);
    rows_.reserve(sets.size());
    signatures_.reserve(sets.size());
    for (RowId row = 0; row < sets.size(); ++row) {
        const ItemSpan items = sets[row];
        rows_.push_back({sets.offsets[row], static_cast<std::uint32_t>(items.size()), 0});
        signatures_.push_back(signature_of(items));
        for (const Item item : items) columns_[item].rows.push_back(row);
    }
    for (const RowId row : row_of_set_) ++rows_[row].weight;
    symbols_ = std::move(sets.values);
    index_budget_ = index_entries_per_symbol * symbols_.size();
}

/// Fetches each row's header, and then its symbols, well before their turn.
template <typename Visit>
void RowStore::visit_rows(std::span<const RowId> rows, const Visit& visit) const {
    constexpr std::size_t lead = 8;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i + 2 * lead < rows.size()) __builtin_prefetch(&rows_[rows[i + 2 * lead]]);
        if (i + lead < rows.size()) __builtin_prefetch(symbols(rows[i + lead]).data());
        visit(rows[i]);
    }
}

std::uint64_t RowStore::slot(RowId row, Symbol symbol) const {
    return rows_[row].start + place_of(symbols(row), symbol);
}

ItemSpan RowStore::symbols_before(RowId row, Symbol symbol) const {
    const ItemSpan all = symbols(row);
    const std::size_t place = all.back() == symbol ? all.size() - 1 : place_of(all, symbol);
    return all.first(all[place] == symbol ? place : 0);
}

void RowStore::find(Pair pair, std::vector<RowId>& found) {
    Column& newer = columns_[pair.newer];
    std::size_t searched = 0;
    std::span<const RowId> likely;
    if (newer.by_partner) {
        const Ragged<RowId>& buckets = *newer.by_partner;
        likely = sift_bucket(buckets[pair.older & (buckets.size() - 1)], pair);
    } else {
        searched = std::min(newer.rows.size(), columns_[pair.older].rows.size());
        likely = searched == newer.rows.size() ? sift_column(pair.newer, pair.older)
                                               : sift_column(pair.older, pair.newer);
    }
    const std::size_t found_before = found.size();
    visit_rows(likely, [&](RowId row) {
        const ItemSpan all = symbols(row);
        if (holds(all, pair.older) && holds(all, pair.newer)) found.push_back(row);
    });
    if (newer.by_partner) return;
    newer.searched_in_vain += searched - (found.size() - found_before);
    review_index(pair.newer);
}

/// The symbol's rows that may hold the pair. Those that have surely lost the symbol are dropped.
std::span<const RowId> RowStore::sift_column(Symbol symbol, Symbol partner) {
    std::vector<RowId>& rows = columns_[symbol].rows;
    if (sifted_.size() < rows.size()) sifted_.resize(rows.size());
    const std::uint64_t own = signature_bit(symbol);
    const std::uint64_t both = own | signature_bit(partner);
    std::size_t kept = 0;
    std::size_t likely = 0;
    for (const RowId row : rows) {
        const std::uint64_t signature = signatures_[row];
        rows[kept] = row;
        kept += (signature & own) != 0 ? 1 : 0;
        sifted_[likely] = row;
        likely += (signature & both) == both ? 1 : 0;
    }
    rows.resize(kept);
    return std::span(sifted_).first(likely);
}

std::span<const RowId> RowStore::sift_bucket(std::span<const RowId> bucket, Pair pair) {
    if (sifted_.size() < bucket.size()) sifted_.resize(bucket.size());
    const std::uint64_t both = signature_bit(pair.older) | signature_bit(pair.newer);
    const auto may_hold = [&](RowId row) { return (signatures_[row] & both) == both; };
    // A row stands twice in a bucket that two of its symbols fall into.
    return {
        sifted_.begin(),
        std::unique(sifted_.begin(), std::ranges::copy_if(bucket, sifted_.begin(), may_hold).out)};
}

/// A common symbol has many rare pairs, and a search of its column for each would take quadratic
/// time. So it gets an index once searches have cost about as much as making one does.
void RowStore::review_index(Symbol symbol) {
    constexpr std::uint64_t searches_per_review = 12;
    constexpr std::uint64_t entries_per_bucket = 8;
    constexpr std::size_t shortest_column = 64;
    Column& column = columns_[symbol];
    if (column.rows.size() < shortest_column ||
        column.searched_in_vain < column.next_review + searches_per_review * column.rows.size()) {
        return;
    }
    std::uint64_t entries = 0;
    for (const RowId row : column.rows) entries += rows_[row].length - 1;
    column.next_review = column.searched_in_vain;
    if (column.searched_in_vain < 2 * entries || entries > index_budget_) return;

    const std::size_t bucket_count = std::bit_ceil(entries / entries_per_bucket + 1);
    column.by_partner = std::make_unique<Ragged<RowId>>(
        group_into_lists<RowId>(bucket_count, [&](const auto& emit) {
            visit_rows(column.rows, [&](RowId row) {
                for (const Symbol partner : symbols_before(row, symbol)) {
                    emit(partner & (bucket_count - 1), row);
                }
            });
        }));
    index_budget_ -= column.by_partner->values.size();
}

void RowStore::merge(Pair pair, std::span<const RowId> rows) {
    const Symbol token = symbol_count();
    std::vector<RowId>& column = columns_.emplace_back().rows;
    visit_rows(rows, [&](RowId row) {
        Symbol* const first = symbols_.data() + rows_[row].start;
        std::uint32_t kept = 0;
        std::uint64_t signature = signature_bit(token);
        for (const Symbol symbol : symbols(row)) {
            const std::uint32_t stays = std::min(symbol ^ pair.older, symbol ^ pair.newer) != 0;
            first[kept] = symbol;
            kept += stays;
            signature |= std::uint64_t{stays} << (symbol % 64);
        }
        first[kept] = token;
        rows_[row].length = kept + 1;
        signatures_[row] = kept > 0 ? signature : 0;
        if (kept == 0) return;
        if (column.empty()) column.reserve(rows.size());
        column.push_back(row);
    });
}

void RowStore::count_partners(Symbol symbol, Tally& tally) const {
    visit_rows(columns_[symbol].rows,
               [&](RowId row) { tally.add(symbols_before(row, symbol), rows_[row].weight); });
}

RowStore::Census RowStore::take_census() const {
    Census census{std::vector<std::int64_t>(symbol_count()),
                  std::vector<std::int64_t>(symbol_count())};
    for (RowId row = 0; row < rows_.size(); ++row) {
        if (signatures_[row] == 0) continue;
        std::int64_t before = 0;
        for (const Symbol symbol : symbols(row)) {
            census.sets[symbol] += rows_[row].weight;
            census.partners[symbol] += before++;
        }
    }
    return census;
}

SharedSets RowStore::release() && {
    SharedSets sets{{}, std::move(row_of_set_)};
    sets.distinct.offsets.reserve(rows_.size() + 1);
    std::uint64_t end = 0;
    for (RowId row = 0; row < rows_.size(); ++row) {
        for (const Symbol symbol : symbols(row)) symbols_[end++] = symbol;
        sets.distinct.offsets.push_back(end);
    }
    symbols_.resize(end);
    sets.distinct.values = std::move(symbols_);
    return sets;
}

}  // namespace tocsin::hierarchy
