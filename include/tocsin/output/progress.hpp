#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace tocsin::output {

/// Progress of one stage on standard error: a bar on a terminal, a plain line now and then in a
/// batch log. It shows nothing on ranks that do not log, nor for a stage that ends quickly.
class Progress {
public:
    /// A `total` of 0 means that it is not known. `unit` is a plural, such as "stations".
    Progress(std::string stage, std::string unit, std::int64_t total = 0);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void update(std::int64_t done);

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] Clock::duration interval() const;

    std::string stage_;
    std::string unit_;
    std::int64_t total_;
    bool on_terminal_;
    int frames_ = 0;
    Clock::time_point next_frame_;
};

}  // namespace tocsin::output
