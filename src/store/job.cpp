#include "tocsin/store/job.hpp"

#include <algorithm>
#include <limits>

#include "file_names.hpp"
#include "tocsin/parallel/stop_request.hpp"
#include "tocsin/store/hdf5_file.hpp"

namespace tocsin::store {
namespace {

namespace fs = std::filesystem;

/// Long enough for the disk to take the input meanwhile, and for a small job to end without one.
constexpr Millis first_checkpoint_after = 500;

/// What the ranks do at a pause. They follow the highest that any of them asks for.
enum class Verdict : std::int64_t {
    go_on,
    first_checkpoint,
    checkpoint,
    out_of_steps,
    out_of_time,
    signalled
};

std::string_view describe_stop(Verdict verdict) {
    if (verdict == Verdict::signalled) return "on a signal";
    return verdict == Verdict::out_of_time ? "at the time limit" : "after the given steps";
}

/// The path as one word of a shell command.
std::string shell_word(const fs::path& path) {
    std::string text = (path.string().starts_with('-') ? "." / path : path).string();
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("_-./").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, is_plain)) return text;
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return word + "'";
}

}  // namespace

Arrays Stage::saved() const { return job_ != nullptr ? job_->state_.get_group(name_) : Arrays(); }

void Stage::reached(std::int64_t steps, const Snapshot& snapshot) const {
    if (job_ != nullptr) job_->pause_at(steps, [&] { keep(snapshot); });
}

void Stage::pause() const {
    if (job_ != nullptr) job_->pause_at(0, [] {});
}

void Stage::keep(const Snapshot& snapshot) const {
    if (job_ != nullptr) job_->state_.put_group(name_, snapshot());
}

std::int64_t Stage::steps_left() const {
    if (job_ == nullptr || !job_->schedule_.stop_after_steps) {
        return std::numeric_limits<std::int64_t>::max();
    }
    return *job_->schedule_.stop_after_steps - job_->steps_;
}

Job::Job(const parallel::Communicator& ranks, const fs::path& folder)
    : ranks_(ranks), folder_(folder), phases_(ranks) {}

Job::~Job() {
    results_.clear();
    // A run that failed before its first checkpoint leaves no folder behind.
    std::error_code ignored;
    if (lock_) fs::remove_all(folder_.new_input_folder(), ignored);
    if (created_folder_ && lock_ &&
        std::distance(fs::directory_iterator(folder_.path(), ignored), fs::directory_iterator()) ==
            1) {
        fs::remove(folder_.file(lock_file_name), ignored);
        fs::remove(folder_.path(), ignored);
    }
}

std::unique_ptr<Job> Job::start(const parallel::Communicator& ranks, const fs::path& folder,
                                bool overwrite, Names arguments) {
    std::unique_ptr<Job> job(new Job(ranks, folder));
    job->arguments_ = std::move(arguments);
    job->state_.put_names("arguments", job->arguments_);
    ranks.on_root([&] {
        std::error_code problem;
        job->created_folder_ = fs::create_directories(folder, problem);
        if (problem) throw bad_input("cannot create {}: {}", folder.string(), problem.message());
        job->lock_ = std::make_unique<FolderLock>(folder);
        if (overwrite || !job->folder_.holds_run()) return;
        if (job->folder_.has_checkpoint() && !job->folder_.is_finished()) {
            throw bad_input(
                "{} holds an unfinished run; go on with `tocsin resume {}`, or replace it with "
                "--overwrite",
                folder.string(), shell_word(folder));
        }
        throw bad_input(
            "{} holds another run; choose another --out, or replace it with --overwrite",
            folder.string());
    });
    return job;
}

std::unique_ptr<Job> Job::resume(const parallel::Communicator& ranks, const fs::path& folder) {
    std::unique_ptr<Job> job(new Job(ranks, folder));
    job->resumed_ = true;
    ranks.on_root([&] {
        if (job->folder_.is_finished()) return;
        // The lock comes first: a running job may have no checkpoint yet, or be about to finish.
        if (job->folder_.has_checkpoint() || fs::exists(job->folder_.file(lock_file_name))) {
            job->lock_ = std::make_unique<FolderLock>(folder);
        }
        if (job->folder_.is_finished()) return;
        if (!job->folder_.has_checkpoint()) {
            throw bad_input("{} holds no checkpoint; start the run again", folder.string());
        }
        job->state_ = job->folder_.read_checkpoint();
    });
    job->state_.broadcast(ranks);
    if (job->state_.empty()) return nullptr;
    job->arguments_ = job->state_.get_names("arguments");
    return job;
}

void Job::store_input(const std::function<Paths()>& write) {
    ranks_.on_root([&] {
        fs::remove_all(folder_.new_input_folder());
        fs::create_directory(folder_.new_input_folder());
    });
    unsynced_input_ = write();
    last_checkpoint_ = Clock::now();
}

void Job::settle_input() {
    if (!unsynced_input_) return;
    const Paths files = *std::exchange(unsynced_input_, std::nullopt);
    ranks_.together([&] { std::ranges::for_each(files, sync_file); });
    ranks_.on_root([&] {
        sync_folder(folder_.new_input_folder());
        folder_.clear();
        fs::rename(folder_.new_input_folder(), folder_.input_folder());
    });
}

Stage Job::stage(const std::string& name) {
    pause_at(0, [] {});
    phases_.begin(name);
    return {this, name};
}

void Job::pause_at(std::int64_t steps, const std::function<void()>& update_state) {
    using std::chrono::milliseconds;
    steps_ += steps;
    const Clock::time_point now = Clock::now();
    Verdict mine = Verdict::go_on;
    if (unsynced_input_ && now - last_checkpoint_ >= milliseconds(first_checkpoint_after))
        mine = Verdict::first_checkpoint;
    if (now - last_checkpoint_ >= milliseconds(schedule_.checkpoint_every)) {
        mine = Verdict::checkpoint;
    }
    if (schedule_.stop_after_steps && steps_ >= *schedule_.stop_after_steps) {
        mine = Verdict::out_of_steps;
    }
    if (schedule_.time_limit && now - started_ >= milliseconds(*schedule_.time_limit)) {
        mine = Verdict::out_of_time;
    }
    if (parallel::stop_requested()) mine = Verdict::signalled;

    const auto verdict = static_cast<Verdict>(ranks_.max(static_cast<std::int64_t>(mine)));
    if (verdict == Verdict::go_on) return;
    if (unsynced_input_) write_first_checkpoint();
    if (verdict == Verdict::first_checkpoint) return;
    const Clock::time_point start = Clock::now();
    update_state();
    ranks_.on_root([&] { folder_.write_checkpoint(state_); });
    last_checkpoint_ = Clock::now();
    checkpoint_time_ += last_checkpoint_ - start;
    if (verdict == Verdict::checkpoint) return;
    throw Error(ExitStatus::stopped,
                fmt::format("stopped {} with a checkpoint; go on with: tocsin resume {}",
                            describe_stop(verdict), shell_word(folder_.path())));
}

void Job::write_first_checkpoint() {
    settle_input();
    ranks_.on_root([&] { folder_.write_checkpoint(state_); });
}

StagedFile& Job::stage_result(std::string_view name) {
    return *results_.emplace_back(std::make_unique<StagedFile>(folder_.file(name)));
}

void Job::write_result(std::string_view name, std::string_view my_text) {
    ranks_.on_root([&] { stage_result(name); });
    ranks_.stream_to_root(my_text, [&](std::string_view text) { results_.back()->append(text); });
    ranks_.on_root([&] { results_.back()->close(); });
}

void Job::write_root_result(std::string_view name, const std::function<void(StagedFile&)>& write) {
    ranks_.on_root([&] {
        write(stage_result(name));
        results_.back()->close();
    });
}

void Job::write_root_result(std::string_view name, const std::function<std::string()>& make_text) {
    write_root_result(name, [&](StagedFile& file) { file.append(make_text()); });
}

void Job::write_model(const std::function<Arrays()>& make_model) {
    write_root_result("model.h5",
                      [&](StagedFile& file) { write_hdf5(file.temporary_path(), make_model()); });
}

void Job::commit_results() {
    ranks_.on_root([&] {
        for (const auto& result : std::exchange(results_, {})) result->commit();
        sync_folder(folder_.path());
    });
}

void Job::finish(const std::string& run_record) {
    // The results must be on disk before the mark that says so, and that before the checkpoints go.
    settle_input();
    commit_results();
    write_root_result(RunFolder::run_record, [&] { return run_record; });
    commit_results();
    ranks_.on_root([&] { folder_.remove_checkpoints(); });
}

}  // namespace tocsin::store
