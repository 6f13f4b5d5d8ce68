#pragma once

#include <optional>
#include <vector>

#include "tocsin/codetable/engine.hpp"
#include "tocsin/core/tally.hpp"
#include "tocsin/store/arrays.hpp"

namespace tocsin::codetable {

/// Two entries that are used together, and so a candidate pattern.
struct Union {
    /// The estimated gain, with the allowance.
    Bits promise;
    Weight together;
    /// The usages when `together` was counted; once they have drifted, it is stale.
    Weight first_usage;
    Weight second_usage;
    EntryId first;
    EntryId second;
};

/// Slim's candidates, best first. No table of pairs is kept up to date: counts mostly fall, so a
/// stale one serves as a bound, and is counted again only when it comes to the top. The queue is
/// the same on every rank, and its member functions are collective.
class UnionQueue {
public:
    explicit UnionQueue(Engine& engine) : engine_(engine) {}

    /// How the queue strays from the greedy choice.
    struct Temper {
        /// A union may lose this share of the cost of spelling it out.
        double allowance = 0;
        /// A promise is lowered by a random share of up to this much.
        double blur = 0;
        std::uint64_t seed = 0;
    };

    void set_temper(const Temper& temper) { temper_ = temper; }
    [[nodiscard]] const Temper& temper() const { return temper_; }
    [[nodiscard]] Bits allowance(EntryId first, EntryId second, Weight together) const;

    /// Replaces the queue by the best unions of every entry. Each rank sums the counts of its share
    /// of the entries, and only their best are gathered.
    void refill();
    /// Adds the best unions of one entry.
    void add_unions_of(EntryId entry);
    /// Removes and returns the best union, freshly counted.
    [[nodiscard]] std::optional<Union> pop();
    void clear() { heap_.clear(); }

    void save(store::Arrays& state) const;
    void restore(const store::Arrays& state);

private:
    void count_partners(EntryId entry);
    [[nodiscard]] std::optional<Union> estimate(EntryId first, EntryId second,
                                                Weight together) const;
    [[nodiscard]] bool is_usable(EntryId entry) const;
    [[nodiscard]] std::vector<Union> best_of_all_entries();
    [[nodiscard]] std::vector<Union> best_of_my_entries();
    void keep_best_of_my_entries(EntryId begin, EntryId end, std::vector<Union>& found);
    void keep_best_of_tally(EntryId entry, bool only_commoner, std::vector<Union>& found);
    [[nodiscard]] bool is_commoner(EntryId partner, EntryId entry) const;
    [[nodiscard]] bool is_fresh(const Union& candidate) const;
    void recount(std::span<const Union> stale);
    void push(const Union& candidate);

    Engine& engine_;
    Temper temper_;
    std::vector<Union> heap_;
    Tally<Weight> partners_;
};

}  // namespace tocsin::codetable
