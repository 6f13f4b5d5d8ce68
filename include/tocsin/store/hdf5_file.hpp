#pragma once

#include <cstdint>
#include <filesystem>

#include "tocsin/store/arrays.hpp"

namespace tocsin::store {

/// The attribute `format_version` of every file that this release writes.
inline constexpr std::int64_t format_version = 1;

/// A file that cannot be read whole, as opposed to one from a newer release.
class DamagedFile : public Error {
public:
    explicit DamagedFile(const Error& error) : Error(error) {}
};

/// Writes every array with a checksum. The file is complete but not yet synced: see `StagedFile`.
void write_hdf5(const std::filesystem::path& path, const Arrays& arrays);

/// Reads every array and checks its checksum.
[[nodiscard]] Arrays read_hdf5(const std::filesystem::path& path);

}  // namespace tocsin::store
