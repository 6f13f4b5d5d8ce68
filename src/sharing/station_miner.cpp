#include "station_miner.hpp"

#include <algorithm>

namespace tocsin::sharing {
namespace {

/// A fainter row changes next to nothing, and costs as much time as any other.
constexpr double least_row_weight = 0.01;

// Heavy borrowing predicts best, but lets in patterns that are rare among the lenders. So in the
// search a station borrows at most a few times its own history, and a pattern must be expected half
// a time in that history. Three of the station's own transactions then always count for enough.
constexpr double shortest_history = 8;
constexpr double most_borrowed_histories = 5;

}  // namespace

StationMiner::StationMiner(const StationLog& log, const NetworkCode& network,
                           DictionaryCovers& covers, const Samples& samples, Weight least_usage)
    : log_(log),
      network_(network),
      covers_(covers),
      samples_(samples),
      least_usage_(least_usage),
      coder_(network),
      by_set_(log.set_count()),
      local_items_(log.item_count()),
      by_entry_(network.dictionary.id_count()) {}

double StationMiner::borrow(std::span<const Loan> loans, float Borrowing::*amount) {
    double from_all = 0;
    for (const auto& [lender, factor] : loans) {
        double total = 0;
        for (const Sample& sample : samples_[lender]) {
            RowWeight& weight = by_set_[sample.set];
            weight.borrowed += factor * sample.coefficient;
            weight.lenders_count += sample.count;
            total += factor * sample.coefficient;
        }
        from_all += total;
        if (total < least_row_weight) continue;
        auto known = std::ranges::find(code_.borrowings, lender, &Borrowing::lender);
        if (known == code_.borrowings.end()) known = code_.borrowings.insert(known, {lender, 0, 0});
        (*known).*amount = static_cast<float>(total);
    }
    return from_all;
}

StationProblem StationMiner::pose(StationId station, std::span<const Loan> by_link,
                                  std::span<const Loan> by_likeness) {
    code_ = {};
    code_.station = station;
    for (const Sample& sample : samples_[station]) {
        by_set_[sample.set] = {0, 0, static_cast<double>(sample.count), sample.recent_count};
        code_.own_transactions += sample.count;
    }
    double borrowed = borrow(by_link, &Borrowing::by_link);
    borrowed += borrow(by_likeness, &Borrowing::by_likeness);

    const auto own = static_cast<double>(code_.own_transactions);
    const double history = std::max(own, shortest_history);
    const double scale = borrowed > 0 ? most_borrowed_histories * history / borrowed : 1;
    StationProblem problem;
    problem.least_usage = least_usage_;
    if (own > 0)
        problem.least_usage = std::max(
            least_usage_, to_weight((own + std::min(1.0, scale) * borrowed) / history / 2));
    rows_.clear();
    by_set_.drain([&](SetId set, const RowWeight& weight) {
        // Without a history, faint loans are raised instead, up to what the lenders have seen.
        const double searched =
            own > 0 ? weight.count + std::min(1.0, scale) * weight.borrowed
                    : std::max(weight.borrowed,
                               std::min(weight.lenders_count, scale * weight.borrowed));
        if (std::max(searched, weight.borrowed) < least_row_weight) return;
        rows_.push_back({set, to_weight(weight.recent_count + weight.borrowed)});
        problem.rows.push_back(log_.items(set), std::max<Weight>(1, to_weight(searched)));
    });
    if (network_.lends_dictionary) problem.start = likely_patterns(problem);

    local_items_.update(problem.rows.sets.values, [](Item&) {});
    problem.items.assign(local_items_.ids().begin(), local_items_.ids().end());
    std::ranges::sort(problem.items);
    for (Item local = 0; local < problem.items.size(); ++local)
        local_items_[problem.items[local]] = local;
    for (Item& item : problem.rows.sets.values) item = local_items_.peek(item);
    for (Item& item : problem.start.values) item = local_items_.peek(item);
    local_items_.clear();
    return problem;
}

Ragged<Item> StationMiner::likely_patterns(const StationProblem& problem) {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        by_entry_.update(covers_.within(rows_[row].set),
                         [&](Weight& support) { support += problem.rows.weights[row]; });
    }
    std::vector<EntryId> likely;
    by_entry_.drain([&](EntryId pattern, Weight support) {
        if (support >= problem.least_usage) likely.push_back(pattern);
    });
    // The dictionary's ids rise in cover order.
    std::ranges::sort(likely);
    Ragged<Item> patterns;
    for (const EntryId pattern : likely) patterns.push_back(network_.dictionary.items(pattern));
    return patterns;
}

StationCode StationMiner::finish(const StationProblem& problem, const codetable::CodeTable& table) {
    Itemset items;
    for (std::size_t i = 0; i < table.patterns.size(); ++i) {
        items.clear();
        for (const Item local : table.patterns[i]) items.push_back(problem.items[local]);
        EntryId entry = network_.dictionary.find(items);
        if (entry == codetable::no_entry) {
            entry =
                network_.dictionary.id_count() + static_cast<EntryId>(code_.own_patterns.size());
            code_.own_patterns.push_back(items);
        }
        code_.patterns.push_back({entry, static_cast<float>(to_real(table.usage_of_pattern(i)))});
    }
    coder_.select(&code_);
    by_entry_.grow(network_.dictionary.id_count() + code_.own_patterns.size());
    for (const Row& row : rows_) {
        by_entry_.update(coder_.cover(log_.items(row.set), covers_.within(row.set)),
                         [&](Weight& usage) { usage += row.recent; });
        code_.transactions += to_real(row.recent);
    }
    code_.usages.reserve(by_entry_.ids().size());
    by_entry_.drain([&](EntryId entry, Weight usage) {
        code_.usages.push_back({entry, static_cast<float>(to_real(usage))});
    });
    std::ranges::sort(code_.usages, {}, &EntryUsage::entry);
    return std::move(code_);
}

}  // namespace tocsin::sharing
