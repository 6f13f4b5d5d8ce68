#include "tocsin/core/log.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <memory>

namespace tocsin::log {
namespace {

spdlog::level::level_enum to_spdlog(Level level) {
    if (level == Level::info) return spdlog::level::info;
    return level == Level::warning ? spdlog::level::warn : spdlog::level::err;
}

}  // namespace

void start(Level lowest) {
    auto logger =
        std::make_shared<spdlog::logger>("", std::make_shared<spdlog::sinks::stderr_sink_st>());
    logger->set_pattern("[%T] %l: %v");
    logger->set_level(to_spdlog(lowest));
    spdlog::set_default_logger(std::move(logger));
}

bool enabled(Level level) { return spdlog::should_log(to_spdlog(level)); }

void write(Level level, std::string_view message) { spdlog::log(to_spdlog(level), "{}", message); }

}  // namespace tocsin::log
