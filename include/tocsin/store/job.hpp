#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tocsin/core/ids.hpp"
#include "tocsin/parallel/communicator.hpp"
#include "tocsin/parallel/phase_log.hpp"
#include "tocsin/store/arrays.hpp"
#include "tocsin/store/run_folder.hpp"
#include "tocsin/store/staged_file.hpp"

namespace tocsin::store {

/// When a job checkpoints and when it stops. None of this changes its result.
struct Schedule {
    Millis checkpoint_every = 60'000;
    std::optional<Millis> time_limit;
    std::optional<std::int64_t> stop_after_steps;
};

class Job;

/// What a long algorithm sees of its job: the state to go on from, and points at which it may be
/// saved or stopped. A default-constructed stage belongs to no job, and never does either.
class Stage {
public:
    /// Called on all ranks, so it may hold collectives. Only the root's result is kept.
    using Snapshot = std::function<Arrays()>;

    Stage() = default;

    /// The stage's state in the checkpoint that the job resumed from, on every rank; else empty.
    [[nodiscard]] Arrays saved() const;

    /// A stage within this one. `keep` on the outer stage leaves it alone.
    [[nodiscard]] Stage part(const std::string& name) const { return {job_, name_ + "." + name}; }

    /// Collective; call it at least every second or so. Counts `steps` more steps, the same on all
    /// ranks. Writes a checkpoint if one is due; if the job must stop, writes one and throws.
    void reached(std::int64_t steps, const Snapshot& snapshot) const;

    /// Collective. As `reached`, where nothing has changed that a checkpoint holds.
    void pause() const;

    /// Puts the state of a finished stage into all later checkpoints.
    void keep(const Snapshot& snapshot) const;

    /// How many more steps `--stop-after-steps` allows.
    [[nodiscard]] std::int64_t steps_left() const;

private:
    friend class Job;
    Stage(Job* job, std::string name) : job_(job), name_(std::move(name)) {}

    Job* job_ = nullptr;
    std::string name_;
};

/// One run of a long command in its folder. All member functions but the accessors are collective.
class Job {
public:
    /// Locks the folder of a new run. An old run in it is refused unless `overwrite` is set, and
    /// even then stays until the first checkpoint. `arguments` is the command line for a resume.
    [[nodiscard]] static std::unique_ptr<Job> start(const parallel::Communicator& ranks,
                                                    const std::filesystem::path& folder,
                                                    bool overwrite, Names arguments);

    /// Locks the folder and loads its checkpoint. Null if the run is finished.
    [[nodiscard]] static std::unique_ptr<Job> resume(const parallel::Communicator& ranks,
                                                     const std::filesystem::path& folder);

    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job();

    [[nodiscard]] const parallel::Communicator& ranks() const { return ranks_; }
    [[nodiscard]] const RunFolder& folder() const { return folder_; }
    [[nodiscard]] const Names& arguments() const { return arguments_; }
    [[nodiscard]] bool is_resumed() const { return resumed_; }
    [[nodiscard]] parallel::PhaseLog& phases() { return phases_; }
    [[nodiscard]] double checkpoint_seconds() const { return checkpoint_time_.count(); }
    void set_schedule(const Schedule& schedule) { schedule_ = schedule; }

    /// Lets `write` fill `folder().new_input_folder()` and return this rank's files.
    /// They reach the disk while the job goes on. The first checkpoint follows within a
    /// moment, or at any stop; from then on the job can be resumed.
    using Paths = std::vector<std::filesystem::path>;
    void store_input(const std::function<Paths()>& write);

    /// For an input that is small enough for the checkpoints: keep it before the first stage.
    [[nodiscard]] Stage side_input(const std::string& name) { return {this, name}; }

    /// Pauses, and begins a phase of that name.
    [[nodiscard]] Stage stage(const std::string& name);

    // Results get their names in `finish`.

    /// The file holds the text of all ranks, in rank order.
    void write_result(std::string_view name, std::string_view my_text);
    /// The root's text alone; the function runs only there.
    void write_root_result(std::string_view name, const std::function<std::string()>& make_text);
    void write_root_result(std::string_view name, const std::function<void(StagedFile&)>& write);
    /// Writes model.h5; `make_model` runs only on the root.
    void write_model(const std::function<Arrays()>& make_model);
    /// Writes run.json, which marks the run as finished, and drops the checkpoints.
    void finish(const std::string& run_record);

private:
    friend class Stage;
    using Clock = std::chrono::steady_clock;

    Job(const parallel::Communicator& ranks, const std::filesystem::path& folder);
    void pause_at(std::int64_t steps, const std::function<void()>& update_state);
    StagedFile& stage_result(std::string_view name);
    void commit_results();
    void settle_input();
    void write_first_checkpoint();

    parallel::Communicator ranks_;
    RunFolder folder_;
    std::unique_ptr<FolderLock> lock_;
    bool created_folder_ = false;
    parallel::PhaseLog phases_;
    Names arguments_;
    bool resumed_ = false;
    /// Set until the first checkpoint.
    std::optional<Paths> unsynced_input_;
    std::vector<std::unique_ptr<StagedFile>> results_;
    Arrays state_;
    Schedule schedule_;
    std::int64_t steps_ = 0;
    Clock::time_point started_ = Clock::now();
    Clock::time_point last_checkpoint_ = started_;
    std::chrono::duration<double> checkpoint_time_{0};
};

}  // namespace tocsin::store
