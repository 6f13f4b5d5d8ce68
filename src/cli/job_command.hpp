#pragma once

#include <filesystem>

#include "command.hpp"
#include "tocsin/store/job.hpp"

namespace tocsin::cli {

void declare_schedule(Options& options, store::Schedule& schedule);

/// A command that fills a run folder, checkpoints, and can be resumed.
class JobCommand : public Command {
public:
    void declare(Options& options) final;
    void run(const parallel::Communicator& ranks, const Names& arguments) final;
    [[nodiscard]] bool stops_on_request() const final { return true; }

    /// Does the work of a new or resumed job, and marks it as finished.
    void complete(store::Job& job, const store::Schedule& schedule);

    [[nodiscard]] const store::Schedule& schedule() const { return schedule_; }

private:
    /// Declares all but --out and the options of checkpoints.
    virtual void declare_work(Options& options) = 0;

    /// Writes the results. Returns what the root prints once they are safe.
    virtual std::string work(store::Job& job) = 0;

    std::filesystem::path out_;
    bool overwrite_ = false;
    store::Schedule schedule_;
};

}  // namespace tocsin::cli
