#include "gain_bound.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace tocsin::codetable {
namespace {

using std::numbers::log2e;

/// Covers the rounding of sizes.
constexpr double margin_bits = 0.01;
constexpr int sharing_rounds = 4;

double least_usage_sum(const Engine& engine, const GainBound::Scope& scope) {
    return to_real(engine.size().usage_sum()) -
           to_real(scope.most_usage) * static_cast<double>(scope.longest_row);
}

}  // namespace

bool GainBound::exists(const Engine& engine, const Scope& scope) {
    return 2 * least_usage_sum(engine, scope) >= to_real(engine.size().usage_sum());
}

// u log2(e S / u) for the data, where the e pays for holding S fixed, and the entry's table row.
double GainBound::cost(double usage, double spelling) const {
    if (usage <= 0) return 0;
    const double code_length = log_usage_sum_ - stable_log2(usage);
    return usage * (code_length + log2e) + std::min(usage, 1.0) * (code_length + spelling);
}

GainBound::GainBound(const Engine& engine, const Scope& scope)
    : engine_(engine), log_usage_sum_(stable_log2(to_real(engine.size().usage_sum()))) {
    const PatternIndex& patterns = engine_.patterns();
    const CodeSize& size = engine_.size();
    const double most_change = to_real(scope.most_usage);
    std::vector<EntryId> later = indices(patterns.item_count());
    later.insert(
        later.end(),
        patterns.order().begin() + static_cast<std::ptrdiff_t>(patterns.position(scope.place)),
        patterns.order().end());
    // Each use less also shortens the code of every entry in the table.
    const auto entry_count =
        static_cast<double>(patterns.item_count() + patterns.order().size() + 1);
    const double shortening = entry_count * log2e / least_usage_sum(engine, scope);

    savings_.resize(patterns.id_count());
    std::vector<EntryId> fitting;
    std::vector<double> prices;
    for (const EntryId entry : later) {
        const double usage = to_real(size.usage(entry));
        const double now = cost(usage, size.spelling(entry));
        const double most_lost = std::min(usage, most_change);
        savings_[entry] =
            usage > 0
                ? (now - cost(usage - most_lost, size.spelling(entry))) / most_lost + shortening
                : 0;
        if (patterns.is_pattern(entry) &&
            patterns.items(entry).size() + scope.length > scope.longest_row)
            continue;
        fitting.push_back(entry);
        prices.push_back((cost(usage + most_change, size.spelling(entry)) - now) / most_change);
    }
    share_out(fitting, prices);
    for (const EntryId entry : later) {
        for (const Item item : patterns.items(entry)) savings_[entry] -= shares_[item];
    }
}

// Each round splits what is left of every price among the items whose shares still rise.
void GainBound::share_out(const std::vector<EntryId>& entries, const std::vector<double>& prices) {
    const PatternIndex& patterns = engine_.patterns();
    shares_.assign(patterns.item_count(), 0);
    std::vector<double> rises(shares_.size(), 1);
    std::vector<double> next;
    for (int round = 0; round < sharing_rounds; ++round) {
        next.assign(shares_.size(), HUGE_VAL);
        for (std::size_t i = 0; i < entries.size(); ++i) {
            double left = prices[i];
            double claims = 0;
            for (const Item item : patterns.items(entries[i])) {
                left -= shares_[item];
                claims += rises[item];
            }
            for (const Item item : patterns.items(entries[i])) {
                next[item] = std::min(next[item], left * rises[item] / claims);
            }
        }
        for (Item item = 0; item < shares_.size(); ++item) {
            shares_[item] += next[item];
            rises[item] = std::max(next[item], 1e-6);
        }
    }
}

bool GainBound::may_gain(ItemMask pattern, Weight usage, double savings) const {
    double share = 0;
    double spelling = 0;
    const std::array words{pattern.low, pattern.high};
    bitmap::for_each_bit(words, [&](Item item) {
        share += shares_[item];
        spelling += engine_.size().spelling(item);
    });
    return savings + to_real(usage) * share + margin_bits > cost(to_real(usage), spelling);
}

}  // namespace tocsin::codetable
