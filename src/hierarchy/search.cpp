#include "tocsin/hierarchy/search.hpp"

#include <algorithm>
#include <limits>

#include "count_exchange.hpp"
#include "pair_queue.hpp"
#include "rivals.hpp"
#include "row_store.hpp"
#include "tocsin/output/progress.hpp"

namespace tocsin::hierarchy {
namespace {

void replay(RowStore& rows, std::span<const CountedPair> merges) {
    Ragged<Match> matches;
    Tally<Count> partners;
    partners.grow(rows.symbol_count() + merges.size());
    for (const CountedPair& merge : merges) {
        rows.find({&merge.pair, 1}, matches);
        rows.merge(merge.pair, matches[0], partners);
        partners.clear();
    }
}

/// The search goes in rounds. In each, the ranks agree on pairs of the highest count, merge them in
/// their own rows, and send the changes of the counts to the owners of the pairs.
class PairSearch {
public:
    PairSearch(const parallel::Communicator& ranks, RowStore rows, const Settings& settings,
               const store::Stage& stage, const Limits& limits)
        : ranks_(ranks),
          settings_(settings),
          stage_(stage),
          limits_(limits),
          rows_(std::move(rows)),
          matrix_items_(std::min(rows_.symbol_count(), limits.matrix_items)),
          queue_({settings.min_count, matrix_items_}),
          exchange_(ranks) {}

    SearchResult run() && {
        restore();
        count_all_pairs();
        output::Progress progress("hierarchy", "merges");
        while (merges_wanted() > 0) {
            const auto count = static_cast<Count>(ranks_.max(queue_.highest_count()));
            if (count == 0) break;
            const std::vector<Pair> pairs = agree_on_pairs(count);
            if (pairs.empty()) {
                recount_at_horizon(count);
            } else {
                merge_round(pairs, count);
            }
            if (is_time_to_pause(count)) {
                pause();
                progress.update(std::ssize(merges_));
            }
        }
        return {std::move(merges_), std::move(rows_).release()};
    }

private:
    /// The merges are all that a checkpoint needs, since rows and counts follow from them.
    void restore() {
        constexpr std::size_t merges_per_pause = 1024;
        const store::Arrays saved = stage_.saved();
        if (saved.empty()) return;
        merges_ = load_merges(saved, rows_.symbol_count());
        for (std::span left(merges_); !left.empty();) {
            const std::size_t taken = std::min(left.size(), merges_per_pause);
            replay(rows_, left.first(taken));
            left = left.subspan(taken);
            pause();
        }
    }

    void pause() {
        stage_.reached(std::exchange(unreported_merges_, 0), [&] { return save_merges(merges_); });
        effort_ = 0;
    }

    /// A pause is a collective, and would cost as much as a small round.
    bool is_time_to_pause(Count count) {
        constexpr std::int64_t effort_of_any_round = 1 << 12;
        constexpr std::int64_t effort_between_pauses = 1 << 17;
        effort_ += effort_of_any_round + count;
        return effort_ >= effort_between_pauses || unreported_merges_ >= stage_.steps_left();
    }

    [[nodiscard]] std::int64_t merges_wanted() const {
        return settings_.max_merges.value_or(std::numeric_limits<std::int64_t>::max()) -
               std::ssize(merges_);
    }

    void count_all_pairs() {
        RowStore::Census census = rows_.take_census();
        ranks_.sum_each(census.sets);
        ranks_.max_each(census.partners);
        supports_.assign(census.sets.begin(), census.sets.end());
        tally_.grow(rows_.symbol_count());
        count_pairs_below(matrix_items_);
        for (Symbol next = matrix_items_; next < rows_.symbol_count();) {
            std::vector<Symbol> symbols;
            for (std::int64_t read = 0; next < rows_.symbol_count() && read < limits_.round_symbols;
                 ++next) {
                if (supports_[next] < settings_.min_count) continue;
                symbols.push_back(next);
                read += census.partners[next];
            }
            count_pairs_of(symbols);
            pause();
        }
    }

    void recount_at_horizon(Count count) {
        // More at once would list partners that the first of them are about to take.
        const std::size_t most = limits_.partners / 2 + 1;
        std::vector<Symbol> symbols = ranks_.all_gather(queue_.at_horizon(count, most)).values;
        std::ranges::sort(symbols);
        symbols.erase(std::unique(symbols.begin(), symbols.end()), symbols.end());
        count_pairs_of(symbols);
    }

    /// A rank alone knows that a count is whole.
    [[nodiscard]] Count least_to_send() const {
        return ranks_.is_alone() ? settings_.min_count : 1;
    }

    void count_pairs_below(Item end) {
        const std::vector<Count> counts = rows_.count_pairs_below(end);
        auto count = counts.begin();
        for (Item newer = 0; newer < end; ++newer) {
            for (Item older = 0; older < newer; ++older, ++count) {
                if (*count >= least_to_send()) exchange_.gain({older, newer}, *count);
            }
        }
        update_queue(indices(end));
    }

    void count_pairs_of(std::span<const Symbol> symbols) {
        for (const Symbol symbol : symbols) {
            rows_.count_partners(symbol, tally_);
            tally_.drain([&](Symbol partner, Count count) {
                if (count >= least_to_send()) exchange_.gain({partner, symbol}, count);
            });
        }
        update_queue(symbols);
    }

    /// Collective. `counted` are the symbols whose pairs were just counted.
    void update_queue(std::span<const Symbol> counted) {
        exchange_.deliver();
        std::vector<CountedPair> pairs;
        for (const Symbol symbol : counted) {
            exchange_.take_gains(symbol, tally_);
            pairs.clear();
            tally_.drain([&](Symbol partner, Count count) {
                if (count >= settings_.min_count) pairs.push_back({{partner, symbol}, count});
            });
            queue_.list(symbol, pairs,
                        limits_.partners + limits_.partners_per_set * supports_[symbol]);
        }
        // Losses come last: a later merge of a round may lower a pair that an earlier one made.
        for (const auto losses : exchange_.losses()) queue_.lower(losses);
        exchange_.clear();
    }

    /// The first pairs of this count, in order and without a gap. None if a horizon comes first.
    std::vector<Pair> agree_on_pairs(Count count) {
        const std::size_t share = 1 + std::min<std::size_t>(limits_.round_pairs / ranks_.size(),
                                                            limits_.round_sets / count);
        Ragged<Pair> proposals = ranks_.all_gather(queue_.propose(count, share));
        Pair end = PairQueue::no_pair;
        for (std::size_t rank = 0; rank < proposals.size(); ++rank) {
            end = std::min(end, proposals[rank].back());
        }
        // Each proposal is sorted, so they are merged two by two.
        std::vector<Pair>& pairs = proposals.values;
        const auto start = [&](std::size_t rank) {
            return pairs.data() + proposals.offsets[std::min(rank, proposals.size())];
        };
        for (std::size_t width = 1; width < proposals.size(); width *= 2) {
            for (std::size_t rank = 0; rank + width < proposals.size(); rank += 2 * width) {
                std::inplace_merge(start(rank), start(rank + width), start(rank + 2 * width));
            }
        }
        pairs.erase(std::ranges::lower_bound(pairs, end), pairs.end());
        return std::move(pairs);
    }

    void merge_round(std::span<const Pair> pairs, Count count) {
        rows_.find(pairs, matches_);
        std::vector<std::uint32_t> winners = judge_.winners(ranks_, rows_, pairs, matches_);
        winners.resize(affordable(winners));
        tally_.grow(rows_.symbol_count() + winners.size());
        std::vector<Symbol> tokens;
        for (std::size_t i = 0; i < winners.size(); ++i) {
            if (i + 2 < winners.size()) rows_.prefetch(matches_[winners[i + 2]]);
            tokens.push_back(rows_.symbol_count());
            merge({pairs[winners[i]], count}, matches_[winners[i]]);
        }
        update_queue(tokens);
    }

    /// Collective. How many of the winners to merge in this round; at least one.
    [[nodiscard]] std::int64_t affordable(std::span<const std::uint32_t> winners) const {
        const std::int64_t most = std::min(
            {std::ssize(winners), merges_wanted(), stage_.steps_left() - unreported_merges_});
        if (most == 1) return 1;
        std::int64_t taken = 0;
        for (std::int64_t read = 0; taken < most && read < limits_.round_symbols; ++taken) {
            for (const Match& match : matches_[winners[taken]]) read += match.length;
        }
        return ranks_.min(taken);
    }

    void merge(const CountedPair& merged, std::span<const Match> matches) {
        const Symbol token = rows_.symbol_count();
        merges_.push_back(merged);
        supports_.push_back(merged.count);
        ++unreported_merges_;
        const Count here = rows_.merge(merged.pair, matches, tally_);
        const Count elsewhere = merged.count - here;
        if (here > 0) exchange_.lose(merged.pair, here);
        tally_.drain([&](Symbol partner, Count count) {
            if (count + elsewhere >= settings_.min_count) exchange_.gain({partner, token}, count);
            exchange_.lose(Pair::of(partner, merged.pair.older), count);
            exchange_.lose(Pair::of(partner, merged.pair.newer), count);
        });
    }

    const parallel::Communicator& ranks_;
    const Settings& settings_;
    const store::Stage& stage_;
    const Limits& limits_;

    RowStore rows_;
    Item matrix_items_;
    PairQueue queue_;
    Merges merges_;
    /// The sets that each symbol was in when it was first counted.
    std::vector<Count> supports_;
    std::int64_t unreported_merges_ = 0;
    std::int64_t effort_ = 0;

    CountExchange exchange_;
    RivalJudge judge_;
    Tally<Count> tally_;
    Ragged<Match> matches_;
};

}  // namespace

SearchResult merge_pairs(const parallel::Communicator& ranks, Ragged<Item> my_sets, Item item_count,
                         const Settings& settings, const store::Stage& stage,
                         const Limits& limits) {
    constexpr Count most_sets = std::numeric_limits<Count>::max();
    if (ranks.sum(static_cast<std::int64_t>(my_sets.size())) > most_sets) {
        throw bad_input("a hierarchy takes at most {} sets", most_sets);
    }
    return PairSearch(ranks, {std::move(my_sets), item_count}, settings, stage, limits).run();
}

SharedSets replay_merges(Ragged<Item> sets, Item item_count, const Merges& merges) {
    RowStore rows(std::move(sets), item_count);
    replay(rows, merges);
    return std::move(rows).release();
}

}  // namespace tocsin::hierarchy
