#include "row_store.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <bit>

#include "tocsin/core/hash.hpp"

namespace tocsin::hierarchy {
namespace {

/// How many rows ahead of their turn are fetched.
constexpr std::size_t lead = 12;
constexpr std::uint64_t index_entries_per_symbol = 4;

constexpr std::uint64_t signature_bit(Symbol symbol) { return std::uint64_t{1} << (symbol % 64); }

auto adding(Count weight) {
    return [weight](Count& count) { count += weight; };
}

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

}  // namespace

RowStore::RowStore(Ragged<Item> sets, Item item_count) : columns_(item_count) {
    merge_equal_rows(sets);
    std::vector<std::uint32_t> occurrences(item_count);
    for (const Item item : symbols_) ++occurrences[item];
    for (Item item = 0; item < item_count; ++item) columns_[item].rows.reserve(occurrences[item]);
    signatures_.reserve(rows_.size());
    for (RowId row = 0; row < rows_.size(); ++row) {
        signatures_.push_back(signature_of(symbols(row)));
        for (const Item item : symbols(row)) columns_[item].rows.push_back(row);
    }
    index_budget_ = index_entries_per_symbol * symbols_.size();
}

/// In place. Equal sets stay apart if another has their hash, which costs time and nothing else.
void RowStore::merge_equal_rows(Ragged<Item>& sets) {
    std::vector<RowId>& hashes = row_of_set_;
    hashes.reserve(sets.size());
    for (std::size_t set = 0; set < sets.size(); ++set) {
        hashes.push_back(static_cast<RowId>(stable_hash(sets[set])));
    }
    symbols_ = std::move(sets.values);
    rows_.reserve(sets.size());
    absl::flat_hash_map<std::uint32_t, RowId> row_of_hash;
    std::uint64_t end = 0;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        if (set + lead < sets.size()) row_of_hash.prefetch(hashes[set + lead]);
        const ItemSpan items(symbols_.data() + sets.offsets[set],
                             symbols_.data() + sets.offsets[set + 1]);
        const auto fresh = static_cast<RowId>(rows_.size());
        RowId row = row_of_hash.try_emplace(hashes[set], fresh).first->second;
        if (row == fresh || !std::ranges::equal(symbols(row), items)) {
            row = fresh;
            rows_.push_back({end, static_cast<std::uint32_t>(items.size()), 0});
            for (const Item item : items) symbols_[end++] = item;
        }
        ++rows_[row].weight;
        row_of_set_[set] = row;
    }
    symbols_.resize(end);
}

/// Fetches each row's header, and then its symbols, well before their turn.
template <typename Visit>
void RowStore::visit_rows(std::span<const RowId> rows, const Visit& visit) const {
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i + 2 * lead < rows.size()) __builtin_prefetch(&rows_[rows[i + 2 * lead]]);
        if (i + lead < rows.size()) __builtin_prefetch(symbols(rows[i + lead]).data());
        visit(rows[i]);
    }
}

ItemSpan RowStore::symbols_before(RowId row, Symbol symbol) const {
    const ItemSpan all = symbols(row);
    const std::size_t place = all.back() == symbol ? all.size() - 1 : place_of(all, symbol);
    return all.first(all[place] == symbol ? place : 0);
}

// The rows of many pairs are checked in one go, so that even a rare pair's are fetched in time.
void RowStore::find(std::span<const Pair> pairs, Ragged<Match>& matches) {
    constexpr std::size_t rows_in_one_go = 1 << 12;
    for (const Pair pair : pairs) {
        __builtin_prefetch(&columns_[pair.older]);
        __builtin_prefetch(&columns_[pair.newer]);
    }
    matches.clear();
    while (!pairs.empty()) {
        likely_.clear();
        while (likely_.size() < pairs.size() && likely_.values.size() < rows_in_one_go) {
            sift(pairs[likely_.size()]);
        }
        check_likely(pairs, matches);
        pairs = pairs.subspan(likely_.size());
    }
}

void RowStore::check_likely(std::span<const Pair> pairs, Ragged<Match>& matches) const {
    std::size_t list = 0;
    std::uint64_t checked = 0;
    visit_rows(likely_.values, [&](RowId row) {
        for (; checked == likely_.offsets[list + 1]; ++list) matches.close_list();
        ++checked;
        const Pair pair = pairs[list];
        const ItemSpan all = symbols(row);
        const std::size_t older = place_of(all, pair.older);
        const std::size_t newer = place_of(all, pair.newer);
        if (Pair{all[older], all[newer]} != pair) return;
        const Row& found = rows_[row];
        matches.values.push_back({row, found.length, found.start + older, found.start + newer});
    });
    for (; list < likely_.size(); ++list) matches.close_list();
}

void RowStore::sift(Pair pair) {
    Column& newer = columns_[pair.newer];
    if (newer.by_partner) {
        const Ragged<RowId>& buckets = *newer.by_partner;
        sift_bucket(buckets[pair.older & (buckets.size() - 1)], pair);
    } else {
        const std::size_t searched = std::min(newer.rows.size(), columns_[pair.older].rows.size());
        if (searched == newer.rows.size()) {
            sift_column(pair.newer, pair.older);
        } else {
            sift_column(pair.older, pair.newer);
        }
        newer.rows_searched += searched;
        review_index(pair.newer);
    }
    likely_.close_list();
}

/// Also drops the rows that have surely lost the symbol.
void RowStore::sift_column(Symbol symbol, Symbol partner) {
    constexpr std::size_t block_size = 256;
    std::vector<RowId>& rows = columns_[symbol].rows;
    const std::uint64_t own = signature_bit(symbol);
    const std::uint64_t both = own | signature_bit(partner);
    std::array<std::uint64_t, block_size> signatures;
    std::array<RowId, block_size> likely;
    std::size_t kept = 0;
    for (std::size_t first = 0; first < rows.size(); first += block_size) {
        // In a loop of their own, many of these loads are under way at once.
        const std::size_t count = std::min(block_size, rows.size() - first);
        for (std::size_t i = 0; i < count; ++i) signatures[i] = signatures_[rows[first + i]];
        std::size_t likely_count = 0;
        for (std::size_t i = 0; i < count; ++i) {
            rows[kept] = likely[likely_count] = rows[first + i];
            kept += (signatures[i] & own) != 0 ? 1 : 0;
            likely_count += (signatures[i] & both) == both ? 1 : 0;
        }
        likely_.values.insert(likely_.values.end(), likely.data(), likely.data() + likely_count);
    }
    rows.resize(kept);
}

void RowStore::sift_bucket(std::span<const RowId> bucket, Pair pair) {
    const std::uint64_t both = signature_bit(pair.older) | signature_bit(pair.newer);
    for (const RowId row : bucket) __builtin_prefetch(&signatures_[row]);
    for (std::size_t i = 0; i < bucket.size(); ++i) {
        // A row stands twice in a bucket that two of its symbols fall into.
        const bool repeats = i > 0 && bucket[i] == bucket[i - 1];
        if (!repeats && (signatures_[bucket[i]] & both) == both)
            likely_.values.push_back(bucket[i]);
    }
}

/// A common symbol has many rare pairs, and a search of its column for each would take quadratic
/// time. So it gets an index once searches have cost about as much as making one does.
void RowStore::review_index(Symbol symbol) {
    constexpr std::uint64_t searches_per_review = 12;
    constexpr std::uint64_t entries_per_bucket = 8;
    constexpr std::size_t shortest_column = 64;
    Column& column = columns_[symbol];
    if (column.rows.size() < shortest_column ||
        column.rows_searched < column.next_review + searches_per_review * column.rows.size()) {
        return;
    }
    std::uint64_t entries = 0;
    for (const RowId row : column.rows) entries += rows_[row].length - 1;
    column.next_review = column.rows_searched;
    if (column.rows_searched < 2 * entries || entries > index_budget_) return;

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

void RowStore::prefetch(std::span<const Match> matches) const {
    for (const Match& match : matches.first(std::min(matches.size(), lead))) {
        __builtin_prefetch(&rows_[match.row]);
        __builtin_prefetch(&signatures_[match.row]);
        __builtin_prefetch(&symbols_[match.older_slot]);
        __builtin_prefetch(&symbols_[match.newer_slot]);
    }
}

// GCC drops a call that does nothing but prefetch, unless `flatten` inlines it first.
[[gnu::flatten]] Count RowStore::merge(Pair pair, std::span<const Match> matches,
                                       Tally<Count>& partners) {
    const Symbol token = symbol_count();
    std::vector<RowId>& column = columns_.emplace_back().rows;
    Count sets = 0;
    for (std::size_t i = 0; i < matches.size(); ++i) {
        if (i + lead < matches.size()) prefetch(matches.subspan(i + lead, 1));
        const RowId id = matches[i].row;
        Row& row = rows_[id];
        Symbol* const first = &symbols_[row.start];
        const std::uint32_t kept = --row.length - 1;
        std::uint64_t signature = signature_bit(token);
        for (std::uint32_t place = 0; place < kept; ++place) {
            // Each symbol moves down by as many of the pair as stood before it.
            const std::uint32_t shift =
                (first[place] >= pair.older ? 1 : 0) + (first[place + 1] >= pair.newer ? 1 : 0);
            first[place] = first[place + shift];
            signature |= signature_bit(first[place]);
        }
        first[kept] = token;
        signatures_[id] = kept > 0 ? signature : 0;
        sets += row.weight;
        if (kept == 0) continue;
        partners.update({first, kept}, adding(row.weight));
        if (column.empty()) column.reserve(matches.size() - i);
        column.push_back(id);
    }
    return sets;
}

std::vector<Count> RowStore::count_pairs_below(Item end) const {
    std::vector<Count> counts(Pair::count_below(end));
    for (RowId row = 0; row < rows_.size(); ++row) {
        const ItemSpan items = symbols(row);
        const Count weight = rows_[row].weight;
        for (std::size_t newer = 1; newer < items.size() && items[newer] < end; ++newer) {
            Count* const by_older = &counts[Pair::count_below(items[newer])];
            for (const Item older : items.first(newer)) by_older[older] += weight;
        }
    }
    return counts;
}

void RowStore::count_partners(Symbol symbol, Tally<Count>& tally) const {
    visit_rows(columns_[symbol].rows, [&](RowId row) {
        tally.update(symbols_before(row, symbol), adding(rows_[row].weight));
    });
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
