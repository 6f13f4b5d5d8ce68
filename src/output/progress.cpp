#include "tocsin/output/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "tocsin/core/log.hpp"

namespace tocsin::output {
namespace {

constexpr int bar_width = 30;
constexpr const char* clear_line = "\r\033[K";

/// Without a total, a short block wanders along the bar.
std::string draw_bar(std::int64_t done, std::int64_t total, int frame) {
    std::string bar(bar_width, ' ');
    if (total > 0) {
        std::fill_n(bar.begin(), std::min(done, total) * bar_width / total, '=');
    } else {
        bar.replace(frame % (bar_width - 2), 3, "<=>");
    }
    return bar;
}

}  // namespace

Progress::Progress(std::string stage, std::string unit, std::int64_t total)
    : stage_(std::move(stage)),
      unit_(std::move(unit)),
      total_(total),
      on_terminal_(isatty(STDERR_FILENO) == 1),
      next_frame_(log::enabled(log::Level::info) ? Clock::now() + interval()
                                                 : Clock::time_point::max()) {}

Progress::~Progress() {
    if (on_terminal_ && frames_ > 0) std::fputs(clear_line, stderr);
}

Progress::Clock::duration Progress::interval() const {
    using namespace std::chrono_literals;
    // A batch log gets its first lines soon, and then one a minute.
    return on_terminal_ ? 100ms : std::min(2000ms * (frames_ + 1), 60'000ms);
}

void Progress::update(std::int64_t done) {
    if (Clock::now() < next_frame_) return;
    const std::string count = total_ > 0 ? fmt::format("{} of {} {}", done, total_, unit_)
                                         : fmt::format("{} {}", done, unit_);
    if (on_terminal_) {
        fmt::print(stderr, "{}{} [{}] {}", clear_line, stage_, draw_bar(done, total_, frames_),
                   count);
    } else {
        log::info("{}: {}", stage_, count);
    }
    ++frames_;
    next_frame_ = Clock::now() + interval();
}

}  // namespace tocsin::output
