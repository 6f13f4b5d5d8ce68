#include "tocsin/store/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "file_names.hpp"
#include "tocsin/core/log.hpp"
#include "tocsin/store/hdf5_file.hpp"
#include "tocsin/store/staged_file.hpp"

namespace tocsin::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view latest_checkpoint = "checkpoint.h5";
constexpr std::string_view previous_checkpoint = "checkpoint.previous.h5";

/// Every file that a command leaves in a run folder. The marks of a finished or resumable run come
/// first, so that a folder whose clearing was cut short passes for neither.
constexpr auto run_files = std::to_array<std::string_view>({
    previous_checkpoint,
    latest_checkpoint,
    RunFolder::run_record,
    "model.h5",
    "summary.json",
    "patterns.jsonl",
    "stations.jsonl",
    "merges.jsonl",
    "tokens.jsonl",
    "sets.jsonl",
    "hierarchy.dot",
});

}  // namespace

bool RunFolder::is_finished() const { return fs::exists(file(run_record)); }

bool RunFolder::has_checkpoint() const {
    return fs::exists(file(latest_checkpoint)) || fs::exists(file(previous_checkpoint));
}

bool RunFolder::holds_run() const {
    return std::ranges::any_of(run_files, [&](auto name) { return fs::exists(file(name)); });
}

void RunFolder::clear() const {
    for (const std::string_view name : run_files) fs::remove(file(name));
    fs::remove_all(input_folder());
}

void RunFolder::write_checkpoint(const Arrays& state) const {
    StagedFile staged(file(latest_checkpoint));
    write_hdf5(staged.temporary_path(), state);
    staged.commit(file(previous_checkpoint));
    sync_folder(path_);
}

Arrays RunFolder::read_checkpoint() const {
    const fs::path latest = file(latest_checkpoint);
    const fs::path previous = file(previous_checkpoint);
    if (!fs::exists(latest)) return read_hdf5(previous);
    try {
        return read_hdf5(latest);
    } catch (const DamagedFile& damage) {
        if (!fs::exists(previous)) throw;
        log::warning("{}; going back to {}", damage.what(), previous.string());
    }
    Arrays state = read_hdf5(previous);
    // Or the next checkpoint would keep the damaged file and drop the good one.
    fs::remove(latest);
    return state;
}

void RunFolder::remove_checkpoints() const {
    fs::remove(file(previous_checkpoint));
    fs::remove(file(latest_checkpoint));
    // What a killed process was writing.
    for (const std::string_view name : run_files) fs::remove(partial_path(file(name)));
}

Arrays RunFolder::read_model() const {
    if (!is_finished() && has_checkpoint()) {
        throw bad_input("the run in {} is not finished; finish it with `tocsin resume`",
                        path_.string());
    }
    if (!fs::exists(file("model.h5"))) throw bad_input("{} holds no model.h5", path_.string());
    return read_hdf5(file("model.h5"));
}

FolderLock::FolderLock(const fs::path& folder)
    : descriptor_(open((folder / lock_file_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) {
        throw failure("cannot write in {}: {}", folder.string(), std::strerror(errno));
    }
    if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
    if (errno == EWOULDBLOCK) {
        close(descriptor_);
        throw bad_input("{} is in use by another tocsin process", folder.string());
    }
    log::warning("the file system of {} has no locks ({}); start only one job in this folder",
                 folder.string(), std::strerror(errno));
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace tocsin::store
