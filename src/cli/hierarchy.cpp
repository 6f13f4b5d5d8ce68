#include "commands.hpp"
#include "input_options.hpp"
#include "job_command.hpp"
#include "tocsin/apply/run_model.hpp"
#include "tocsin/hierarchy/drawing.hpp"
#include "tocsin/hierarchy/results.hpp"
#include "tocsin/hierarchy/search.hpp"
#include "tocsin/input/stored_input.hpp"

namespace tocsin::cli {
namespace {

class Hierarchy : public JobCommand {
    void declare_work(Options& options) override {
        options.integer("--min-count", settings_.min_count,
                        "Merge a pair only if this many sets hold it", 2,
                        std::numeric_limits<hierarchy::Count>::max());
        options.integer("--max-merges", settings_.max_merges, "End after this many merges", 0);
        options.integer("--top", top_, "Tokens to start the tree and the graph from", 0, 1'000'000);
        declare_input(options, input_);
        declare_windowing(options, windowing_);
    }

    std::string work(store::Job& job) override {
        const parallel::Communicator& ranks = job.ranks();
        input::Transactions transactions =
            input::make_transactions(ranks, input::input_of_job(job, input_), windowing_);
        const Names& names = transactions.item_names;
        const auto item_count = static_cast<Item>(names.size());
        output::JsonObject summary;
        describe_input(summary, ranks, transactions);
        const std::int64_t input_symbols = ranks.sum(std::ssize(transactions.sets.values));

        hierarchy::SearchResult found = hierarchy::merge_pairs(
            ranks, std::move(transactions.sets), item_count, settings_, job.stage("hierarchy"));

        job.phases().begin("results");
        const hierarchy::Tokens tokens(item_count, std::move(found.merges));
        write_lists(job, tokens, names, found.sets);
        std::int64_t symbols = input_symbols + static_cast<std::int64_t>(tokens.member_count());
        for (const hierarchy::CountedPair& merge : tokens.merges()) symbols -= merge.count;
        summary.set("merges", tokens.merges().size())
            .set("tokens", tokens.kept().size())
            .set("input_symbols", input_symbols)
            .set("symbols", symbols);
        job.write_root_result("summary.json", [&] { return summary.as_document(); });
        job.write_root_result("hierarchy.dot",
                              [&] { return hierarchy::draw_graph(tokens, names, top_); });
        job.write_model([&] {
            store::Arrays model;
            apply::RunInfo{"hierarchy", names, transactions.station_names, windowing_,
                           input_.naming}
                .add_to(model);
            model.put_group("merges", hierarchy::save_merges(tokens.merges()));
            return model;
        });
        return fmt::format("{} merges left {} tokens; {} symbols became {}.\n{}",
                           tokens.merges().size(), tokens.kept().size(), input_symbols, symbols,
                           hierarchy::draw_tree(tokens, names, top_));
    }

    /// Every rank formats a share of each file.
    static void write_lists(store::Job& job, const hierarchy::Tokens& tokens, const Names& names,
                            const hierarchy::SharedSets& sets) {
        const hierarchy::SymbolWriter writer(names, tokens.merges().size());
        const auto shares = parallel::Partition::even(tokens.merges().size(), job.ranks().size());
        const std::size_t first = shares.begin(job.ranks().rank());
        const std::size_t end = shares.end(job.ranks().rank());
        job.write_result("merges.jsonl", hierarchy::merge_lines(tokens, writer, first, end));
        job.write_result("tokens.jsonl", hierarchy::token_lines(tokens, writer, first, end));
        job.write_result("sets.jsonl", writer.lines(sets));
    }

    input::InputOptions input_;
    input::Windowing windowing_;
    hierarchy::Settings settings_;
    std::size_t top_ = 10;
};

}  // namespace

std::unique_ptr<Command> make_hierarchy() { return std::make_unique<Hierarchy>(); }

}  // namespace tocsin::cli
