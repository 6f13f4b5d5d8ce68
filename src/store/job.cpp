#include "tocsin/store/job.hpp"

#include <algorithm>
#include <limits>

#include "file_names.hpp"
#include "tocsin/parallel/stop_request.hpp"
#include "tocsin/store/staged_file.hpp"

namespace tocsin::store {
namespace {

namespace fs = std::filesystem;

/// What the ranks do at a pause. They follow the highest that any of them asks for.
enum class Verdict : std::int64_t { go_on, checkpoint, out_of_steps, out_of_time, signalled };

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
    // A run that failed before it stored anything leaves no folder behind.
    std::error_code ignored;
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

void Job::store_input(const std::function<void()>& write) {
    ranks_.on_root([&] {
        folder_.clear();
        fs::create_directory(folder_.input_folder());
    });
    write();
    ranks_.on_root([&] { sync_folder(folder_.input_folder()); });
    write_checkpoint();
    pause();
}

Stage Job::stage(const std::string& name) {
    phases_.begin(name);
    return {this, name};
}

void Job::pause_at(std::int64_t steps, const std::function<void()>& update_state) {
    using std::chrono::milliseconds;
    steps_ += steps;
    const Clock::time_point now = Clock::now();
    Verdict mine = Verdict::go_on;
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
    update_state();
    checkpoint_time_ += Clock::now() - now;
    write_checkpoint();
    if (verdict == Verdict::checkpoint) return;
    throw Error(ExitStatus::stopped,
                fmt::format("stopped {} with a checkpoint; go on with: tocsin resume {}",
                            describe_stop(verdict), shell_word(folder_.path())));
}

void Job::write_checkpoint() {
    const Clock::time_point start = Clock::now();
    ranks_.on_root([&] { folder_.write_checkpoint(state_); });
    last_checkpoint_ = Clock::now();
    checkpoint_time_ += last_checkpoint_ - start;
}

void Job::write_result(std::string_view name, std::string_view my_text) const {
    std::optional<StagedFile> staged;
    ranks_.on_root([&] { staged.emplace(folder_.file(name)); });
    ranks_.stream_to_root(my_text, [&](std::string_view text) { staged->append(text); });
    ranks_.on_root([&] { staged->commit(); });
}

void Job::write_root_result(std::string_view name,
                            const std::function<std::string()>& make_text) const {
    ranks_.on_root([&] {
        StagedFile staged(folder_.file(name));
        staged.append(make_text());
        staged.commit();
    });
}

void Job::write_model(const std::function<Arrays()>& make_model) const {
    ranks_.on_root([&] { write_whole(folder_.file("model.h5"), make_model()); });
}

void Job::finish(const std::string& run_record) const {
    // The results must be on disk before the mark that says so, and that before the checkpoints go.
    ranks_.on_root([&] { sync_folder(folder_.path()); });
    write_root_result(RunFolder::run_record, [&] { return run_record; });
    ranks_.on_root([&] {
        sync_folder(folder_.path());
        folder_.remove_checkpoints();
    });
}

}  // namespace tocsin::store
