#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

namespace tocsin::store {

/// A file that appears whole or not at all. It is written under a temporary name, which is removed
/// unless `commit` is reached.
class StagedFile {
public:
    explicit StagedFile(std::filesystem::path target);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    /// For a library that writes the file itself.
    [[nodiscard]] const std::filesystem::path& temporary_path() const { return temporary_; }
    void append(std::string_view text);

    /// Ends the writing, and sets the file on its way to the disk.
    void close();

    /// Syncs the file and renames it into place. With `keep_old_as`, the file that it replaces
    /// moves there, once the new one is safe on disk.
    void commit(const std::filesystem::path& keep_old_as = {});

private:
    void check_stream() const;

    std::filesystem::path target_;
    std::filesystem::path temporary_;
    std::ofstream stream_;
};

/// Sets a file on its way to the disk, so that `sync_file` has less to wait for.
void start_syncing(const std::filesystem::path& file);
void sync_file(const std::filesystem::path& file);
/// Makes the renames in a folder survive a power cut.
void sync_folder(const std::filesystem::path& folder);

}  // namespace tocsin::store
