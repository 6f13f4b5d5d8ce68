#pragma once

#include <vector>

#include "tocsin/codetable/engine.hpp"

namespace tocsin::codetable {

/// An upper bound on the gain of adding a pattern, which costs one addition for each row.
///
/// With the sum of usages fixed, the size is at least a sum of one concave function for each entry,
/// and equals it now. So a use that an entry loses saves at most a known price, and a use that it
/// gains costs at least another. The second prices are shared out among the items, such that no
/// entry costs less than the shares of its items. Whatever covers the rest of a row then costs at
/// least the shares of that rest.
class GainBound {
public:
    /// The patterns that the bound is for.
    struct Scope {
        Weight most_usage;
        Place place;
        std::size_t length;
        std::size_t longest_row;
    };

    /// False if a pattern could change the sum of usages too much for a bound.
    [[nodiscard]] static bool exists(const Engine& engine, const Scope& scope);

    /// Holds until the engine's table changes.
    GainBound(const Engine& engine, const Scope& scope);

    /// The most that losing a use saves, less the entry's items' shares; 0 before the place.
    [[nodiscard]] double savings(EntryId entry) const { return savings_[entry]; }

    /// `pattern` has no rare items. `savings` is the weighted sum over the covers of its takers.
    [[nodiscard]] bool may_gain(ItemMask pattern, Weight usage, double savings) const;

private:
    [[nodiscard]] double cost(double usage, double spelling) const;
    void share_out(const std::vector<EntryId>& entries, const std::vector<double>& prices);

    const Engine& engine_;
    double log_usage_sum_;
    /// By item.
    std::vector<double> shares_;
    std::vector<double> savings_;
};

}  // namespace tocsin::codetable
