#pragma once

#include <filesystem>
#include <string_view>

namespace tocsin::store {

inline constexpr std::string_view lock_file_name = ".lock";

/// Where a file is until it is whole.
[[nodiscard]] inline std::filesystem::path partial_path(std::filesystem::path target) {
    return target += ".partial";
}

}  // namespace tocsin::store
