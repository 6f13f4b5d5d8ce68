#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

/// Messages on standard error. This facade keeps spdlog's headers in one file.
namespace tocsin::log {

enum class Level { info, warning, error };

/// Drops messages below `lowest`. All ranks but the first keep only errors.
void start(Level lowest);
[[nodiscard]] bool enabled(Level level);
void write(Level level, std::string_view message);

template <typename... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
    write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
    write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace tocsin::log
