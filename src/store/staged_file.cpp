#include "tocsin/store/staged_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "file_names.hpp"
#include "tocsin/core/error.hpp"

namespace tocsin::store {
namespace {

namespace fs = std::filesystem;

Error cannot_write(const fs::path& path, int code) {
    return failure("cannot write {}: {}", path.string(), std::strerror(code));
}

/// Returns 0 or an errno.
int sync(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno;
    const int code = fsync(descriptor) == 0 ? 0 : errno;
    close(descriptor);
    return code;
}

}  // namespace

StagedFile::StagedFile(fs::path target)
    : target_(std::move(target)),
      temporary_(partial_path(target_)),
      stream_(temporary_, std::ios::binary) {
    check_stream();
}

StagedFile::~StagedFile() {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
}

void StagedFile::check_stream() const {
    if (!stream_) throw cannot_write(target_, errno);
}

void StagedFile::append(std::string_view text) {
    stream_ << text;
    check_stream();
}

void StagedFile::close() {
    if (!stream_.is_open()) return;
    stream_.close();
    check_stream();
    start_syncing(temporary_);
}

void StagedFile::commit(const fs::path& keep_old_as) {
    close();
    if (const int code = sync(temporary_); code != 0) throw cannot_write(target_, code);
    std::error_code problem;
    if (!keep_old_as.empty() && fs::exists(target_)) fs::rename(target_, keep_old_as, problem);
    if (!problem) fs::rename(temporary_, target_, problem);
    if (problem) throw cannot_write(target_, problem.value());
}

void start_syncing(const fs::path& file) {
    // Only a hint: whatever fails here fails again in `sync_file`.
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    close(descriptor);
}

void sync_file(const fs::path& file) {
    if (const int code = sync(file); code != 0) throw cannot_write(file, code);
}

void sync_folder(const fs::path& folder) {
    // EINVAL is how a file system says that it does not sync folders.
    if (const int code = sync(folder); code != 0 && code != EINVAL)
        throw cannot_write(folder, code);
}

}  // namespace tocsin::store
