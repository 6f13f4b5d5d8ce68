// Krimp (Vreeken, van Leeuwen and Siebes 2011). Its miner needs all distinct rows on every rank, so
// the ranks split the candidates instead: each mines and tests its share against its own copy of
// the table, and they agree on the earliest candidate that gains. That is the result of testing one
// by one.

#include <algorithm>
#include <map>
#include <numeric>

#include "candidate_screen.hpp"
#include "searches.hpp"
#include "small_trial.hpp"
#include "tocsin/counting/frequent_sets.hpp"
#include "tocsin/output/progress.hpp"
#include "tocsin/parallel/partition.hpp"

namespace tocsin::codetable {
namespace {

using counting::CandidateBand;
using counting::Grade;
using counting::Milestone;

/// Tests after the accepted candidate are lost, so the number between two collectives starts at one
/// and doubles up to this.
constexpr std::size_t most_tests_per_round = 8192;
/// Rounds shorter than this do not stop to ask about checkpoints.
constexpr std::size_t least_tests_per_pause = 32;

constexpr std::ptrdiff_t prefetch_distance = 6;

/// How far a rank has tested: all of its candidates up to and with `reached`.
struct Report {
    enum class Kind : std::int64_t { gains, paused, band_ended, all_tested };

    Kind kind = Kind::all_tested;
    Milestone reached{{0, 0}, {}};
};

Report earliest_report(const parallel::Communicator& ranks, Report mine) {
    if (ranks.is_alone()) return mine;
    std::vector<std::int64_t> fields{static_cast<std::int64_t>(mine.kind),
                                     mine.reached.grade.support};
    fields.insert(fields.end(), mine.reached.items.begin(), mine.reached.items.end());
    const Ragged<std::int64_t> all = ranks.all_gather(fields);
    for (std::size_t rank = 0; rank < all.size(); ++rank) {
        const auto items = all[rank].subspan(2);
        Milestone reached{{all[rank][1], items.size()}, {items.begin(), items.end()}};
        if (reached < mine.reached)
            mine = {static_cast<Report::Kind>(all[rank][0]), std::move(reached)};
    }
    return mine;
}

/// The table in Krimp's cover order: length falling, support falling, then lexicographic.
class OrderedTable {
public:
    OrderedTable(const WeightedRows& rows, std::size_t item_count, const Ragged<Item>& start,
                 Weight least_usage)
        : engine_({}, rows, PatternIndex(item_count, start), least_usage), supports_(item_count) {
        engine_.covers().note_edited_rows();
        if (start.empty()) return;
        const std::vector<Weight> of_start = supports({}, {rows, item_count, start}, start);
        supports_.insert(supports_.end(), of_start.begin(), of_start.end());
        std::vector<EntryId> order = engine_.patterns().order();
        std::ranges::sort(order, [&](EntryId a, EntryId b) {
            const ItemSpan items = engine_.patterns().items(b);
            return precedes(a, {supports_[b], items.size()}, items);
        });
        engine_.set_order(std::move(order));
    }

    [[nodiscard]] Engine& engine() { return engine_; }

    /// The first pattern that an itemset goes before.
    [[nodiscard]] EntryId successor(Grade grade, ItemSpan items) const {
        const std::vector<EntryId>& order = engine_.patterns().order();
        const auto next = std::ranges::partition_point(
            order, [&](EntryId pattern) { return precedes(pattern, grade, items); });
        return next == order.end() ? no_entry : *next;
    }

    /// Whether a pattern is of a grade, so that where its candidates go depends on their items.
    [[nodiscard]] bool is_of(EntryId pattern, Grade grade) const {
        return pattern != no_entry &&
               grade == Grade{supports_[pattern], engine_.patterns().items(pattern).size()};
    }

    void accept(const Milestone& candidate) {
        const Move move{candidate.items, successor(candidate.grade, candidate.items)};
        engine_.try_move(move);
        engine_.commit(move);
        supports_.push_back(candidate.grade.support);
        engine_.prune();
    }

private:
    [[nodiscard]] bool precedes(EntryId pattern, Grade grade, ItemSpan items) const {
        const ItemSpan own = engine_.patterns().items(pattern);
        if (own.size() != grade.length) return own.size() > grade.length;
        if (supports_[pattern] != grade.support) return supports_[pattern] > grade.support;
        return std::ranges::lexicographical_compare(own, items);
    }

    Engine engine_;
    /// By entry.
    std::vector<Weight> supports_;
};

/// Walks one rank's band of candidates.
class BandTester {
public:
    BandTester(const CandidateBand& band, OrderedTable& table, const WeightedRows& rows)
        : band_(band),
          table_(table),
          rows_(rows),
          small_trial_(table.engine(), rows),
          bucket_(band.buckets().begin()) {}

    /// Tests up to `quota` candidates, and stays at one that gains.
    Report test(std::size_t quota) {
        for (; bucket_ != band_.buckets().end(); ++bucket_, next_ = 0, is_placed_ = false) {
            const auto& candidates = bucket_->second.candidates;
            const std::size_t count = candidates.size();
            for (auto candidate = candidates.begin() + static_cast<std::ptrdiff_t>(next_);
                 candidate != candidates.end(); ++candidate) {
                if (next_ + prefetch_distance < count)
                    band_.prefetch_holders(candidate[prefetch_distance]);
                if (gains(*candidate)) return {Report::Kind::gains, milestone(*candidate)};
                ++next_;
                if (--quota == 0) return {Report::Kind::paused, milestone(*candidate)};
            }
        }
        return band_.last() ? Report{Report::Kind::band_ended, *band_.last()} : Report{};
    }

    /// Goes to the first candidate after one that has changed the table.
    void restart_after(const Milestone& accepted) {
        bucket_ = band_.buckets().lower_bound(accepted.grade);
        next_ = 0;
        is_placed_ = false;
        const std::vector<RowId> edited = table_.engine().covers().take_edited_rows();
        for (auto& [length, screen] : screens_) screen.forget(edited);
        if (bucket_ == band_.buckets().end()) return;
        const auto& candidates = bucket_->second.candidates;
        next_ = std::ranges::partition_point(
                    candidates,
                    [&](const auto& candidate) { return milestone(candidate) <= accepted; }) -
                candidates.begin();
    }

private:
    [[nodiscard]] Milestone milestone(const CandidateBand::Candidate& candidate) const {
        Milestone found{bucket_->first, {}};
        CandidateBand::get_items(*bucket_, candidate, found.items);
        return found;
    }

    void place(const CandidateBand::Candidate& candidate) {
        const Grade grade = bucket_->first;
        CandidateBand::get_items(*bucket_, candidate, move_.add);
        move_.before = table_.successor(grade, move_.add);
        is_placed_ = !table_.is_of(move_.before, grade);
        screen_ =
            &screens_.try_emplace(grade.length, table_.engine(), rows_, grade.length).first->second;
        screen_->aim(grade.support, move_.before);
    }

    bool gains(const CandidateBand::Candidate& candidate) {
        if (!is_placed_) place(candidate);
        const auto for_each_holder = [&](const auto& visit) {
            return band_.for_each_holder(candidate, visit);
        };
        const bool is_exact = !candidate.mask.has_rare();
        if (is_exact && !screen_->may_gain(candidate.mask, for_each_holder)) return false;
        CandidateBand::get_items(*bucket_, candidate, move_.add);
        Engine& engine = table_.engine();
        std::optional<Bits> gain =
            is_exact ? small_trial_.gain(move_, screen_->takers()) : engine.try_move(move_);
        if (!gain) gain = engine.try_move(move_, screen_->takers());
        return *gain > 0 && engine.patterns().find(move_.add) == no_entry;
    }

    const CandidateBand& band_;
    OrderedTable& table_;
    const WeightedRows& rows_;
    SmallTrial small_trial_;
    CandidateBand::Buckets::const_iterator bucket_;
    std::size_t next_ = 0;
    /// Whether `move_.before` and `screen_` hold for the rest of the bucket.
    bool is_placed_ = false;
    Move move_;
    /// By length, since lengths take turns as the support falls.
    std::map<std::size_t, CandidateScreen> screens_;
    CandidateScreen* screen_ = nullptr;
};

Weight workable_support(const counting::FrequentSets& sets, const SearchSettings& settings) {
    const auto limit = static_cast<double>(settings.max_candidates);
    if (settings.may_raise_support) return counting::support_for_count(sets, limit);
    if (counting::is_count_at_most(sets, limit)) return sets.min_support;
    const Weight advice = counting::support_for_count(sets, std::min(limit / 2, 1e7));
    throw bad_input(
        "a support of {} gives more than {} candidates; use --min-support {}{}, or raise "
        "--max-candidates",
        sets.min_support / unit_weight, settings.max_candidates, advice / unit_weight,
        sets.closed_only ? "" : " or --candidates closed");
}

class Krimp {
public:
    Krimp(const parallel::Communicator& ranks, const WeightedRows& rows, const Problem& problem,
          const SearchSettings& settings, const store::Stage& stage, const store::Arrays& saved)
        : ranks_(ranks),
          settings_(settings),
          stage_(stage),
          table_(rows, problem.item_count,
                 saved.empty() ? problem.start : saved.get_lists<Item>("patterns"),
                 settings.least_usage),
          sets_{rows, table_.engine().index(), 0, settings.closed_only} {
        const Weight total = std::reduce(rows.weights.begin(), rows.weights.end());
        sets_.min_support = std::max(settings.min_support.of(total / unit_weight) * unit_weight,
                                     settings.least_usage);
        sets_.min_support = workable_support(sets_, settings);
        if (settings.shows_progress) progress_.emplace("dictionary", "updates");
        if (saved.empty()) {
            table_.engine().prune_all();
        } else {
            tested_.items = saved.get<Item>("tested_items");
            tested_.grade = {saved.get_value<Weight>("tested_support"), tested_.items.size()};
        }
    }

    CodeTable run() {
        for (bool is_last = false; !is_last;) {
            CandidateBand band(tested_, settings_.band_capacity);
            fill(band);
            is_last = test_band(band) == Report::Kind::all_tested;
        }
        return finish_table(table_.engine());
    }

private:
    void fill(CandidateBand& band) {
        const auto all_done = [&](bool done) {
            pause(0);
            return ranks_.min(done ? 1 : 0) == 1;
        };
        counting::mine_band(sets_, {ranks_.rank(), ranks_.size()}, band, [&] { all_done(false); });
        while (!all_done(true)) {
        }
    }

    Report::Kind test_band(const CandidateBand& band) {
        BandTester tester(band, table_, sets_.rows);
        for (std::size_t quota = 1;;) {
            const Report earliest = earliest_report(ranks_, tester.test(quota));
            tested_ = earliest.reached;
            if (earliest.kind == Report::Kind::gains) {
                table_.accept(tested_);
                tester.restart_after(tested_);
                quota = 1;
                pause(1);
            } else if (earliest.kind == Report::Kind::paused) {
                if (quota >= least_tests_per_pause) pause(0);
                quota = std::min(2 * quota, most_tests_per_round);
            } else {
                return earliest.kind;
            }
        }
    }

    void pause(std::int64_t updates) {
        if (progress_) progress_->update(updates_ += updates);
        stage_.reached(updates, [&] {
            store::Arrays state;
            state.put_lists("patterns", table_.engine().patterns().in_order());
            state.put("tested_items", tested_.items);
            state.put_value("tested_support", tested_.grade.support);
            return state;
        });
    }

    const parallel::Communicator& ranks_;
    const SearchSettings& settings_;
    const store::Stage& stage_;
    OrderedTable table_;
    counting::FrequentSets sets_;
    /// All candidates up to and with this one are tested.
    Milestone tested_;
    std::optional<output::Progress> progress_;
    std::int64_t updates_ = 0;
};

}  // namespace

CodeTable mine_by_krimp(const parallel::Communicator& ranks, const Problem& problem,
                        const SearchSettings& settings, const store::Stage& stage) {
    const WeightedRows rows = parallel::all_gather_rows(ranks, problem.rows);
    return Krimp(ranks, rows, problem, settings, stage, stage.saved()).run();
}

}  // namespace tocsin::codetable
