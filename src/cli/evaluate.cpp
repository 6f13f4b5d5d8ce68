#include "commands.hpp"
#include "input_options.hpp"
#include "job_command.hpp"
#include "model_options.hpp"
#include "tocsin/input/stored_input.hpp"
#include "tocsin/sharing/evaluation.hpp"

namespace tocsin::cli {
namespace {

class Evaluate : public JobCommand {
    void declare_work(Options& options) override {
        options.real("--training-share", training_share_,
                     "The share of the log's time span to learn from", 0.05, 0.99);
        options.text("--truth", truth_file_, "FILE",
                     "Planted patterns, as in the truth.jsonl of `simulate`");
        declare_input(options, input_);
        declare_topology(options, input_);
        declare_windowing(options, windowing_);
        search_.declare(options);
        declare_sharing_settings(options, fixed_);
    }

    std::string work(store::Job& job) override {
        search_.check();
        const parallel::Communicator& ranks = job.ranks();
        input::Transactions transactions =
            input::make_transactions(ranks, input::input_of_job(job, input_), windowing_);
        if (!transactions.is_log())
            throw bad_input("evaluate needs an alarm log, with stations and times");
        output::JsonObject summary;
        describe_input(summary, ranks, transactions);
        const sharing::Truth truth = load_truth(job, transactions);

        sharing::StationLog log(ranks, std::exchange(transactions, {}));
        const sharing::Period period{log.period().begin, log.cut(log.period(), training_share_)};
        if (period.end >= log.period().end)
            throw bad_input("the log is too short to split in time");
        const WeightedRows rows = log.pooled_rows(period);
        const codetable::SearchSettings search = search_.settings(true);
        const auto dictionary =
            codetable::mine(ranks, {rows, log.item_count(), {}}, search, job.stage("dictionary"));
        const auto outcomes = sharing::evaluate({log, period, dictionary, search}, fixed_, truth,
                                                job.stage("models"));

        job.phases().begin("results");
        summary.set("held_out_from", input::format_time(period.end))
            .set("models", sharing::outcomes_as_json(outcomes));
        job.write_root_result("summary.json", [&] { return summary.as_document(); });
        return sharing::describe_outcomes(outcomes);
    }

    sharing::Truth load_truth(store::Job& job, const input::Transactions& transactions) const {
        const store::Stage stage = job.side_input("truth");
        if (const store::Arrays saved = stage.saved(); !saved.empty())
            return sharing::Truth::from_arrays(saved);
        sharing::Truth truth;
        job.ranks().together([&] {
            if (!truth_file_.empty())
                truth.read(truth_file_, transactions.station_names, transactions.item_names);
        });
        stage.keep([&] { return truth.to_arrays(); });
        return truth;
    }

    input::InputOptions input_;
    input::Windowing windowing_;
    SearchOptions search_;
    sharing::FixedSettings fixed_;
    double training_share_ = 0.7;
    std::filesystem::path truth_file_;
};

}  // namespace

std::unique_ptr<Command> make_evaluate() { return std::make_unique<Evaluate>(); }

}  // namespace tocsin::cli
