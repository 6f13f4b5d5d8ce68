#include "tocsin/codetable/engine.hpp"

#include <algorithm>

namespace tocsin::codetable {
namespace {

/// Moves for each collective. Those after the one that is made were tried in vain, so a batch
/// starts small and doubles while nothing is made.
constexpr std::size_t first_batch = 2;
constexpr std::size_t largest_batch = 256;

std::vector<Weight> item_supports(const parallel::Communicator& ranks, const WeightedRows& rows,
                                  std::size_t item_count) {
    std::vector<Weight> supports(item_count);
    for (RowId row = 0; row < rows.size(); ++row) {
        for (const Item item : rows.sets[row]) supports[item] += rows.weights[row];
    }
    ranks.sum_each(supports);
    return supports;
}

/// Passes of a bubble sort, each starting one place later, which leaves some out of order. With a
/// true sort, Krimp ends up to 1% away from the tables of its authors' program; with this, at them.
template <typename Key>
void sort_roughly(std::vector<EntryId>& patterns, const Key& key) {
    for (auto start = patterns.begin(); !std::ranges::is_sorted(start, patterns.end(), {}, key);
         ++start) {
        for (auto at = start; at + 1 != patterns.end(); ++at) {
            if (key(at[0]) > key(at[1])) std::swap(at[0], at[1]);
        }
    }
}

}  // namespace

Engine::Engine(parallel::Communicator ranks, const WeightedRows& rows, PatternIndex start,
               Weight least_usage)
    : ranks_(std::move(ranks)),
      patterns_(std::move(start)),
      index_(rows.sets, patterns_.item_count()),
      covers_(rows, patterns_),
      size_(item_supports(ranks_, rows, patterns_.item_count())),
      standard_bits_(size_.total()),
      least_usage_(least_usage) {
    for (auto id = static_cast<EntryId>(patterns_.item_count()); id < patterns_.id_count(); ++id) {
        size_.add_entry(patterns_.items(id));
    }
    if (!patterns_.order().empty()) cover_all_rows();
}

void Engine::set_order(std::vector<EntryId> order) {
    patterns_.set_order(std::move(order));
    cover_all_rows();
}

void Engine::cover_all_rows() {
    covers_.try_all_patterns();
    sum_changes();
    covers_.commit();
    size_.apply(changes_);
}

Weight Engine::support(ItemSpan items) {
    index_.find(items, holders_);
    Weight total = 0;
    for (const RowId row : holders_) total += covers_.weight(row);
    return ranks_.sum(total);
}

void Engine::sum_changes() {
    changes_.clear();
    covers_.append_changes(changes_);
    if (!ranks_.is_alone()) ranks_.sum_sparse(changes_);
}

void Engine::try_locally(const Move& move) {
    if (!move.add.empty()) {
        // Just before a part of itself, a pattern can take only rows that use that part.
        const bool before_own_part = move.before != no_entry && patterns_.is_pattern(move.before) &&
                                     std::ranges::includes(move.add, patterns_.items(move.before));
        if (before_own_part) {
            index_.find_among(move.add, covers_.users(move.before), holders_);
        } else {
            index_.find(move.add, holders_);
        }
    }
    covers_.try_move(move, holders_);
}

Bits Engine::gain_of_changes(const Move& move) const {
    if (!move.add.empty()) {
        const auto added = std::ranges::find(changes_, patterns_.id_count(), &UsageChange::key);
        if (added == changes_.end() || added->value < least_usage_) return forbidden;
    }
    return size_.gain(changes_, move.add);
}

Bits Engine::try_move(const Move& move) {
    try_locally(move);
    sum_changes();
    return gain_of_changes(move);
}

Bits Engine::try_move(const Move& move, std::span<const RowId> holders) {
    covers_.try_move(move, holders);
    sum_changes();
    return gain_of_changes(move);
}

void Engine::commit(const Move& move) {
    if (move.add.empty()) {
        patterns_.remove(move.drop);
    } else {
        patterns_.insert(move.add, move.before);
        size_.add_entry(move.add);
    }
    covers_.commit();
    size_.apply(changes_);
    fallen_.clear();
    for (const auto& [entry, by] : changes_) {
        const bool fell = by < 0 && (!fall_parts_ || -by * *fall_parts_ >= size_.usage(entry));
        if (fell && patterns_.is_pattern(entry) && entry != move.drop) fallen_.push_back(entry);
    }
}

std::optional<std::size_t> Engine::make_first(std::span<const Move> moves, Bits least_gain) {
    std::size_t batch = ranks_.is_alone() ? 1 : first_batch;
    for (std::size_t begin = 0; begin < moves.size();) {
        const std::size_t end = std::min(begin + batch, moves.size());
        batch_changes_.clear();
        for (std::size_t i = begin; i < end; ++i) {
            const std::size_t known = batch_changes_.size();
            try_locally(moves[i]);
            covers_.append_changes(batch_changes_);
            for (UsageChange& change : std::span(batch_changes_).subspan(known))
                change.key |= i << 32;
        }
        if (!ranks_.is_alone()) ranks_.sum_sparse(batch_changes_);
        auto next = batch_changes_.begin();
        for (std::size_t i = begin; i < end; ++i) {
            changes_.clear();
            for (; next != batch_changes_.end() && next->key >> 32 == i; ++next) {
                changes_.push_back({static_cast<EntryId>(next->key), next->value});
            }
            if (gain_of_changes(moves[i]) < least_gain) continue;
            if (i + 1 != end) try_locally(moves[i]);
            commit(moves[i]);
            return i;
        }
        begin = end;
        if (!ranks_.is_alone()) batch = std::min(2 * batch, largest_batch);
    }
    return std::nullopt;
}

void Engine::prune() {
    const auto usage_of = [&](EntryId pattern) { return size_.usage(pattern); };
    std::ranges::sort(fallen_, {}, [&](EntryId pattern) { return patterns_.place(pattern); });
    std::vector<EntryId> waiting = fallen_;
    std::vector<Move> drops;
    while (true) {
        drops.clear();
        for (const EntryId pattern : waiting) drops.push_back({.drop = pattern});
        const std::optional<std::size_t> dropped = make_first(drops, 0);
        if (!dropped) return;
        waiting.erase(waiting.begin(), waiting.begin() + static_cast<std::ptrdiff_t>(*dropped) + 1);
        if (changes_.empty()) continue;

        sort_roughly(waiting, usage_of);
        std::ranges::sort(fallen_, {}, [&](EntryId pattern) { return patterns_.place(pattern); });
        for (const EntryId pattern : fallen_) {
            if (std::ranges::count(waiting, pattern) > 0) continue;
            const auto is_used_more = [&](EntryId other) {
                return usage_of(other) > usage_of(pattern);
            };
            waiting.insert(std::ranges::find_if(waiting, is_used_more), pattern);
        }
    }
}

void Engine::prune_all() {
    std::vector<Move> drops;
    for (const EntryId pattern : patterns_.order()) drops.push_back({.drop = pattern});
    std::ranges::stable_sort(drops, {}, [&](const Move& move) { return size_.usage(move.drop); });
    std::span<const Move> untried = drops;
    while (const auto dropped = make_first(untried, 0)) untried = untried.subspan(*dropped + 1);
}

void Engine::drop_rare_patterns() {
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (const EntryId pattern : std::vector(patterns_.order())) {
            if (size_.usage(pattern) >= std::max<Weight>(least_usage_, 1)) continue;
            const Move drop{.drop = pattern};
            try_move(drop);
            commit(drop);
            dropped = true;
        }
    }
}

}  // namespace tocsin::codetable
