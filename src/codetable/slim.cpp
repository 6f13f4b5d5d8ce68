// Slim (Smets and Vreeken 2012) as an iterated local search. A descent adds unions of entries while
// they gain, and prunes. Its result depends much on early ties, so later rounds shake the table and
// descend again, and the best table wins.

#include <algorithm>
#include <array>
#include <iterator>

#include "searches.hpp"
#include "tocsin/core/hash.hpp"
#include "tocsin/output/progress.hpp"
#include "union_queue.hpp"

namespace tocsin::codetable {
namespace {

/// A descent ends when a pass over all pairs gains less than one part in this many.
constexpr Bits descent_tolerance = 2000;
/// A union is tried at the front only if it would take at most this many times the rows counted.
constexpr Weight most_front_reach = 8;
/// Work is counted in trials of a union. Counting all pairs again costs about one for this many
/// cells, and the first descent one more for this many pairs of cells in a row.
constexpr std::int64_t cells_per_trial = 800;
constexpr std::int64_t pairs_per_trial = 1000;

/// How long the rounds go on. Work is counted and not timed, so results do not depend on clocks.
struct Budget {
    /// A small input gets rounds until the whole search has done this much work.
    std::int64_t work;
    /// Any input gets up to this many, until `patience` in a row have not paid.
    std::int64_t rounds;
    std::int64_t patience;
    /// A round pays if it gains one part in this many.
    Bits paying_parts;
};

Budget budget_of(Effort effort) {
    if (effort == Effort::low) return {0, 0, 0, 1};
    return effort == Effort::normal ? Budget{4200, 6, 1, 100} : Budget{100'000, 40, 20, 1000};
}

/// What the search remembers besides the table and the queue.
struct Memory {
    std::int64_t round = 0;
    std::int64_t rounds_without_gain = 0;
    std::int64_t work = 0;
    std::int64_t updates = 0;
    /// While positive, unions may lose a little and nothing is pruned.
    std::int64_t overshoot_left = 0;
    Bits bits_at_refill = 0;
    Bits best_bits = 0;
    std::vector<EntryId> best_order;

    template <typename Self, typename Visit>
    static void for_each_number(Self& self, const Visit& visit) {
        visit("round", self.round);
        visit("rounds_without_gain", self.rounds_without_gain);
        visit("work", self.work);
        visit("updates", self.updates);
        visit("overshoot_left", self.overshoot_left);
        visit("bits_at_refill", self.bits_at_refill);
        visit("best_bits", self.best_bits);
    }
};

class Slim {
public:
    Slim(Engine& engine, const SearchSettings& settings, std::int64_t cell_count)
        : engine_(engine),
          queue_(engine),
          budget_(budget_of(settings.effort)),
          cell_count_(cell_count) {}

    void start(std::int64_t pair_count) {
        memory_.work = pair_count / pairs_per_trial;
        engine_.drop_rare_patterns();
        engine_.prune_all();
        remember_as_best();
        refill();
    }

    void restore(const store::Arrays& state) {
        engine_.set_order(state.get<EntryId>("order"));
        queue_.restore(state);
        memory_.best_order = state.get<EntryId>("best_order");
        Memory::for_each_number(memory_, [&](const char* name, std::int64_t& number) {
            number = state.get_value<std::int64_t>(name);
        });
    }

    [[nodiscard]] store::Arrays save() const {
        const PatternIndex& patterns = engine_.patterns();
        std::vector<bool> is_best(patterns.id_count());
        for (const EntryId pattern : memory_.best_order) is_best[pattern] = true;
        Ragged<Item> by_id;
        for (auto id = static_cast<EntryId>(patterns.item_count()); id < patterns.id_count();
             ++id) {
            by_id.push_back(is_best[id] || !patterns.is_removed(id) ? patterns.items(id)
                                                                    : ItemSpan());
        }
        store::Arrays state;
        state.put_lists("patterns_by_id", std::move(by_id));
        state.put("order", patterns.order());
        state.put("best_order", memory_.best_order);
        queue_.save(state);
        Memory::for_each_number(
            memory_, [&](const char* name, std::int64_t number) { state.put_value(name, number); });
        return state;
    }

    [[nodiscard]] std::int64_t updates() const { return memory_.updates; }

    /// Tries one union, or turns to the next part of the search. False at the end.
    bool advance() {
        if (const std::optional<Union> candidate = queue_.pop()) {
            try_union(*candidate);
        } else if (queue_.temper().allowance > 0) {
            end_overshoot();
        } else if (memory_.bits_at_refill - total() > total() / descent_tolerance) {
            refill();
        } else {
            end_round();
            if (!has_another_round()) return false;
            shake();
        }
        return true;
    }

private:
    [[nodiscard]] Bits total() const { return engine_.size().total(); }

    void refill() {
        memory_.bits_at_refill = total();
        memory_.work +=
            cell_count_ / cells_per_trial + std::ssize(engine_.patterns().order()) / 8 + 4;
        queue_.refill();
    }

    // At the front of the order a union takes every row that holds it, which may find more than was
    // counted. Just before its parts it takes hardly more than those rows, and so rarely fails.
    void try_union(const Union& candidate) {
        const PatternIndex& patterns = engine_.patterns();
        Itemset items;
        std::ranges::merge(patterns.items(candidate.first), patterns.items(candidate.second),
                           std::back_inserter(items));
        if (patterns.find(items) != no_entry) return;
        const EntryId earlier_part =
            std::ranges::min(candidate.first, candidate.second, {},
                             [&](EntryId part) { return patterns.place(part); });
        const std::array moves{Move{items, patterns.at(0)}, Move{items, earlier_part}};
        const Bits least_gain =
            1 - queue_.allowance(candidate.first, candidate.second, candidate.together);
        const EntryId added = patterns.id_count();
        ++memory_.work;
        const bool tries_front = engine_.support(items) <= most_front_reach * candidate.together;
        if (!engine_.make_first(std::span(moves).subspan(tries_front ? 0 : 1), least_gain)) return;
        ++memory_.updates;
        if (memory_.overshoot_left > 0) {
            if (--memory_.overshoot_left == 0) return queue_.clear();
        } else {
            engine_.prune();
        }
        if (!patterns.is_removed(added)) queue_.add_unions_of(added);
    }

    void remember_as_best() {
        memory_.best_bits = total();
        memory_.best_order = engine_.patterns().order();
    }

    void end_round() {
        engine_.prune_all();
        const bool paid = memory_.best_bits - total() > total() / budget_.paying_parts;
        memory_.rounds_without_gain = paid ? 0 : memory_.rounds_without_gain + 1;
        if (total() <= memory_.best_bits) {
            remember_as_best();
        } else {
            engine_.set_order(memory_.best_order);
        }
        ++memory_.round;
    }

    [[nodiscard]] bool has_another_round() const {
        if (engine_.patterns().order().empty()) return false;
        return memory_.work < budget_.work ||
               (memory_.round <= budget_.rounds && memory_.rounds_without_gain < budget_.patience);
    }

    // Overshooting crosses dips where several unions pay only together, and is cheap, so it comes
    // first. Rebuilding around some items, in a blurred order, undoes early choices.
    void shake() {
        const std::uint64_t chance = stable_hash(static_cast<std::uint64_t>(memory_.round));
        if (memory_.round <= 2 || memory_.round % 3 == 1) {
            const double allowance =
                memory_.round <= 2 ? 0.6 : 0.4 + static_cast<double>(chance % 100) / 200;
            queue_.set_temper({.allowance = allowance});
            memory_.overshoot_left = std::ssize(engine_.patterns().order());
        } else {
            queue_.set_temper({.blur = 0.5, .seed = chance});
            const auto most_items = static_cast<std::uint64_t>(8 + 4 * memory_.rounds_without_gain);
            drop_patterns_around_items(1 + (chance >> 20) % most_items, chance);
        }
        refill();
    }

    void end_overshoot() {
        queue_.set_temper({});
        memory_.overshoot_left = 0;
        engine_.prune_all();
        refill();
    }

    void drop_patterns_around_items(std::size_t item_count, std::uint64_t seed) {
        const PatternIndex& patterns = engine_.patterns();
        std::vector<EntryId> order = patterns.order();
        std::vector<bool> chosen(patterns.item_count());
        for (std::size_t i = 0; i < item_count; ++i) {
            const std::uint64_t chance = stable_hash(seed + i);
            const ItemSpan items = patterns.items(order[chance % order.size()]);
            chosen[items[(chance >> 32) % items.size()]] = true;
        }
        std::erase_if(order, [&](EntryId pattern) {
            return std::ranges::any_of(patterns.items(pattern),
                                       [&](Item item) { return chosen[item]; });
        });
        engine_.set_order(std::move(order));
    }

    Engine& engine_;
    UnionQueue queue_;
    Budget budget_;
    std::int64_t cell_count_;
    Memory memory_;
};

}  // namespace

CodeTable mine_by_slim(const parallel::Communicator& ranks, const Problem& problem,
                       const SearchSettings& settings, const store::Stage& stage) {
    const store::Arrays saved = stage.saved();
    Engine engine(ranks, problem.rows,
                  saved.empty()
                      ? PatternIndex(problem.item_count, problem.start)
                      : PatternIndex(problem.item_count, saved.get_lists<Item>("patterns_by_id")),
                  settings.least_usage);
    engine.ignore_falls_below(16);
    Slim slim(engine, settings, ranks.sum(std::ssize(problem.rows.sets.values)));
    if (saved.empty()) {
        std::int64_t pairs = 0;
        for (const std::int64_t length : problem.rows.sets.lengths()) pairs += length * length;
        slim.start(ranks.sum(pairs));
    } else {
        slim.restore(saved);
    }
    std::optional<output::Progress> progress;
    if (settings.shows_progress) progress.emplace("dictionary", "updates");
    for (std::int64_t updates = slim.updates(); slim.advance(); updates = slim.updates()) {
        if (progress) progress->update(slim.updates());
        stage.reached(slim.updates() - updates, [&] { return slim.save(); });
    }
    return finish_table(engine);
}

}  // namespace tocsin::codetable
