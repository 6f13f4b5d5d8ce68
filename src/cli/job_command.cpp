#include "job_command.hpp"

#include "tocsin/output/json.hpp"
#include "tocsin/output/text.hpp"

namespace tocsin::cli {
namespace {

/// All that may differ between two runs with the same results.
std::string run_record(store::Job& job) {
    const parallel::RunCost cost = job.phases().summarise();
    std::vector<output::JsonObject> phases;
    double seconds = 0;
    for (const parallel::PhaseCost& phase : cost.phases) {
        seconds += phase.wall_seconds;
        phases.emplace_back()
            .set("name", phase.name)
            .set("wall_seconds", phase.wall_seconds)
            .set("busiest_compute_seconds", phase.busiest_compute_seconds)
            .set("total_compute_seconds", phase.total_compute_seconds)
            .set("collectives", phase.collectives)
            .set("busiest_bytes_sent", phase.busiest_bytes_sent)
            .set("total_bytes_sent", phase.total_bytes_sent);
    }
    return output::JsonObject()
        .set("version", TOCSIN_VERSION)
        .set("arguments", job.arguments())
        .set("ranks", job.ranks().size())
        .set_flag("resumed", job.is_resumed())
        .set("wall_seconds", seconds)
        .set("checkpoint_seconds", job.checkpoint_seconds())
        .set("serial_share", cost.serial_share(job.ranks().size()))
        .set("busiest_peak_bytes", cost.busiest_peak_bytes)
        .set("total_peak_bytes", cost.total_peak_bytes)
        .set("phases", phases)
        .as_document();
}

}  // namespace

void declare_schedule(Options& options, store::Schedule& schedule) {
    options.group("Checkpoints");
    options.duration("--checkpoint-every", schedule.checkpoint_every, "Time between checkpoints");
    options.duration("--time-limit", schedule.time_limit,
                     "Stop with a checkpoint after this long, and exit 75");
    options.integer("--stop-after-steps", schedule.stop_after_steps,
                    "Stop likewise after N merges, accepted updates or finished stations", 1);
}

void JobCommand::declare(Options& options) {
    options.add(
        {.name = "--out", .value_name = "RUN", .help = "Folder for the results", .required = true},
        [this](const std::string& folder) { out_ = folder; });
    options.flag("--overwrite", overwrite_, "Replace a run that is already there");
    declare_work(options);
    declare_schedule(options, schedule_);
}

void JobCommand::run(const parallel::Communicator& ranks, const Names& arguments) {
    complete(*store::Job::start(ranks, out_, overwrite_, arguments), schedule_);
}

void JobCommand::complete(store::Job& job, const store::Schedule& schedule) {
    job.set_schedule(schedule);
    const std::string closing_text = work(job);
    job.finish(run_record(job));
    job.ranks().on_root([&] {
        output::print(fmt::format("{}Results are in {}\n", closing_text,
                                  output::printable(job.folder().path().string())));
    });
}

}  // namespace tocsin::cli
