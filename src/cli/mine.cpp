#include "commands.hpp"
#include "input_options.hpp"
#include "job_command.hpp"
#include "model_options.hpp"
#include "tocsin/apply/run_model.hpp"
#include "tocsin/core/log.hpp"
#include "tocsin/input/stored_input.hpp"
#include "tocsin/sharing/fit.hpp"
#include "tocsin/sharing/results.hpp"

namespace tocsin::cli {
namespace {

using sharing::Sharing;

/// What a run has found, and what its result files need beside it.
struct Findings {
    codetable::CodeTable dictionary;
    std::vector<Weight> supports;
    sharing::Model model;
};

class Mine : public JobCommand {
    void declare_work(Options& options) override {
        options.choice<Sharing>("--sharing", sharing_, "What a station learns from",
                                {{"kernel", Sharing::kernel},
                                 {"global", Sharing::global},
                                 {"isolated", Sharing::isolated}});
        options.integer("--top", top_, "Patterns to print", 0, 1'000'000);
        declare_input(options, input_);
        declare_topology(options, input_);
        declare_windowing(options, windowing_);
        search_.declare(options);
        declare_sharing_settings(options, fixed_);
    }

    std::string work(store::Job& job) override {
        search_.check();
        input::ParsedInput parsed = input::input_of_job(job, input_);
        job.phases().begin("transactions");
        input::Transactions transactions =
            input::make_transactions(job.ranks(), std::move(parsed), windowing_);
        output::JsonObject summary;
        describe_input(summary, job.ranks(), transactions);
        const apply::RunInfo info{"mine", transactions.item_names, transactions.station_names,
                                  windowing_, input_.naming};
        const Findings found = transactions.is_log() ? mine_log(job, std::move(transactions))
                                                     : mine_sets(job, transactions);

        job.phases().begin("results");
        write_results(job, info, found, summary);
        return describe_findings(found.dictionary, info.item_names);
    }

    void mine_dictionary(store::Job& job, const WeightedRows& rows, std::size_t item_count,
                         bool for_log, Findings& found) const {
        const Ragged<Item> none;
        const codetable::Problem problem{rows, item_count, none};
        found.dictionary = codetable::mine(job.ranks(), problem, search_.settings(for_log),
                                           job.stage("dictionary"));
        found.supports = codetable::supports(job.ranks(), problem, found.dictionary.patterns);
    }

    Findings mine_sets(store::Job& job, const input::Transactions& transactions) const {
        Findings found;
        mine_dictionary(job,
                        parallel::spread_rows(job.ranks(), merge_equal_sets(transactions.sets)),
                        transactions.item_names.size(), false, found);
        const std::int64_t count = job.ranks().sum(std::ssize(transactions.sets));
        found.model.network = sharing::pooled_code(found.dictionary, static_cast<double>(count));
        return found;
    }

    Findings mine_log(store::Job& job, input::Transactions&& transactions) const {
        sharing::StationLog log(job.ranks(), std::exchange(transactions, {}));
        Findings found;
        mine_dictionary(job, log.pooled_rows(log.period()), log.item_count(), true, found);
        log::info("the network dictionary has {} patterns", found.dictionary.patterns.size());
        const sharing::Training training{log, log.period(), found.dictionary,
                                         search_.settings(true)};
        sharing::Settings settings;
        if (sharing_ == Sharing::kernel) {
            settings = sharing::validate(training, fixed_, job.stage("validation"));
            log::info("settings: {}", sharing::describe(settings));
        }
        found.model = sharing::fit_model(training, sharing_, settings, job.stage("stations"));
        return found;
    }

    static void write_results(store::Job& job, const apply::RunInfo& info, const Findings& found,
                              output::JsonObject& summary) {
        // The largest file first, so that the disk takes it while the others are made.
        store::Arrays model = found.model.gather(job.ranks());
        job.write_model([&] {
            info.add_to(model);
            model.put("network/counts", found.dictionary.usages);
            model.put("network/supports", found.supports);
            return std::move(model);
        });
        const output::JsonNames items(info.item_names);
        job.write_root_result("patterns.jsonl", [&] {
            return sharing::pattern_lines(found.dictionary, found.supports, items);
        });
        if (!info.station_names.empty())
            sharing::write_station_patterns(job, found.model, info.station_names, items);
        summary.set("patterns", found.dictionary.patterns.size())
            .set("standard_bits", codetable::real_bits(found.dictionary.standard_bits))
            .set("compressed_bits", codetable::real_bits(found.dictionary.compressed_bits));
        if (found.model.sharing == Sharing::kernel)
            summary.set("settings", sharing::settings_as_json(found.model.settings));
        job.write_root_result("summary.json", [&] { return summary.as_document(); });
    }

    [[nodiscard]] std::string describe_findings(const codetable::CodeTable& dictionary,
                                                const Names& item_names) const {
        const double standard = codetable::real_bits(dictionary.standard_bits);
        const double compressed = codetable::real_bits(dictionary.compressed_bits);
        if (dictionary.patterns.empty()) {
            return "No pattern was found: no set of items occurs together often enough to pay for "
                   "its place in the table.\n";
        }
        return fmt::format(
            "{}{} patterns compress {:.0f} bits to {:.0f} ({:.1f}%).\n",
            top_ > 0 ? sharing::describe_top_patterns(dictionary, item_names, top_) : "",
            dictionary.patterns.size(), standard, compressed, 100 * compressed / standard);
    }

    input::InputOptions input_;
    input::Windowing windowing_;
    SearchOptions search_;
    Sharing sharing_ = Sharing::kernel;
    sharing::FixedSettings fixed_;
    std::size_t top_ = 10;
};

}  // namespace

std::unique_ptr<Command> make_mine() { return std::make_unique<Mine>(); }

}  // namespace tocsin::cli
