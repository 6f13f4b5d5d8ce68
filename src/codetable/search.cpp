#include "searches.hpp"

namespace tocsin::codetable {

namespace {

constexpr std::size_t least_sorted_rows = 2000;

}  // namespace

store::Arrays CodeTable::to_arrays() const {
    store::Arrays arrays;
    arrays.put_lists("patterns", patterns);
    arrays.put("usages", usages);
    arrays.put_value("standard_bits", standard_bits);
    arrays.put_value("compressed_bits", compressed_bits);
    return arrays;
}

CodeTable CodeTable::from_arrays(const store::Arrays& arrays) {
    return {arrays.get_lists<Item>("patterns"), arrays.get<Weight>("usages"),
            arrays.get_value<Bits>("standard_bits"), arrays.get_value<Bits>("compressed_bits")};
}

CodeTable finish_table(Engine& engine) {
    engine.drop_rare_patterns();
    CodeTable table{
        engine.patterns().in_order(), {}, engine.standard_bits(), engine.size().total()};
    for (Item item = 0; item < engine.patterns().item_count(); ++item) {
        table.usages.push_back(engine.size().usage(item));
    }
    for (const EntryId pattern : engine.patterns().order()) {
        table.usages.push_back(engine.size().usage(pattern));
    }
    return table;
}

CodeTable mine(const parallel::Communicator& ranks, const Problem& problem,
               const SearchSettings& settings, const store::Stage& stage) {
    if (const store::Arrays saved = stage.saved(); saved.contains("compressed_bits")) {
        return CodeTable::from_arrays(saved);
    }
    const auto search = settings.search == Search::slim ? mine_by_slim : mine_by_krimp;
    // The engine covers 64 rows at a time, and is quickest when they have few patterns between
    // them.
    const bool sorts = problem.rows.size() > least_sorted_rows;
    const WeightedRows sorted = sorts ? with_alike_rows_together(problem.rows) : WeightedRows();
    CodeTable table = search(
        ranks, {sorts ? sorted : problem.rows, problem.item_count, problem.start}, settings, stage);
    stage.keep([&] { return table.to_arrays(); });
    return table;
}

std::vector<Weight> supports(const parallel::Communicator& ranks, const Problem& problem,
                             const Ragged<Item>& patterns) {
    const counting::VerticalIndex index(problem.rows.sets, problem.item_count);
    std::vector<Weight> totals(patterns.size());
    std::vector<RowId> holders;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        index.find(patterns[i], holders);
        for (const RowId row : holders) totals[i] += problem.rows.weights[row];
    }
    ranks.sum_each(totals);
    return totals;
}

}  // namespace tocsin::codetable
