#pragma once

#include <filesystem>
#include <string_view>

#include "tocsin/store/arrays.hpp"

namespace tocsin::store {

/// The files of one run. Nothing here is collective.
class RunFolder {
public:
    /// Written last, so it marks a finished run.
    static constexpr std::string_view run_record = "run.json";

    explicit RunFolder(std::filesystem::path path) : path_(std::move(path)) {}

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path file(std::string_view name) const { return path_ / name; }
    /// Where the parsed input is kept.
    [[nodiscard]] std::filesystem::path input_folder() const { return path_ / "input.parsed"; }
    /// Where it is written, until the run takes the place of any old one.
    [[nodiscard]] std::filesystem::path new_input_folder() const {
        return path_ / "input.parsed.partial";
    }

    [[nodiscard]] bool is_finished() const;
    [[nodiscard]] bool has_checkpoint() const;
    [[nodiscard]] bool holds_run() const;

    /// Removes the files that a run writes, and no others.
    void clear() const;

    /// Keeps the checkpoint before it too.
    void write_checkpoint(const Arrays& state) const;
    /// Falls back, with a warning, to the checkpoint before a damaged one.
    [[nodiscard]] Arrays read_checkpoint() const;
    void remove_checkpoints() const;

    /// The model of a finished run, or an error that says what the folder holds instead.
    [[nodiscard]] Arrays read_model() const;

private:
    std::filesystem::path path_;
};

/// Keeps other processes out of a run folder. The system drops the lock when its holder dies.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

private:
    int descriptor_;
};

}  // namespace tocsin::store
