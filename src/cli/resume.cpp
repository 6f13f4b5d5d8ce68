#include <algorithm>

#include "commands.hpp"
#include "job_command.hpp"
#include "tocsin/core/log.hpp"

namespace tocsin::cli {
namespace {

class Resume : public Command {
public:
    void declare(Options& options) override {
        options.text("run", run_, "RUN", "Folder of the run");
        declare_schedule(options, schedule_);
    }

    void run(const parallel::Communicator& ranks, const Names& arguments) override {
        const auto job = store::Job::resume(ranks, run_);
        if (!job) return log::info("the run in {} is already finished", run_.string());
        const Invocation original = parse_command_line(job->arguments());
        auto& command = dynamic_cast<JobCommand&>(*original.command);
        // The interval carries over. The limits do not: they would stop every resume too.
        const auto sets_interval = [](const std::string& argument) {
            return argument.starts_with("--checkpoint-every");
        };
        if (std::ranges::none_of(arguments, sets_interval)) {
            schedule_.checkpoint_every = command.schedule().checkpoint_every;
        }
        log::info("resuming `{}` in {}", job->arguments().front(), run_.string());
        command.complete(*job, schedule_);
    }

    [[nodiscard]] bool stops_on_request() const override { return true; }

private:
    std::filesystem::path run_;
    store::Schedule schedule_;
};

}  // namespace

std::unique_ptr<Command> make_resume() { return std::make_unique<Resume>(); }

}  // namespace tocsin::cli
