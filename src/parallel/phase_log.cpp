#include "tocsin/parallel/phase_log.hpp"

#include <array>
#include <chrono>
#include <ctime>
#include <fstream>

namespace tocsin::parallel {
namespace {

constexpr double micros_per_second = 1e6;

double to_seconds(std::int64_t micros) { return static_cast<double>(micros) / micros_per_second; }

// Not getrusage, whose peak starts at that of the parent process.
std::int64_t peak_bytes() {
    std::ifstream status("/proc/self/status");
    std::int64_t kilobytes = 0;
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    status >> kilobytes;
    return kilobytes * 1024;
}

}  // namespace

double cpu_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double RunCost::serial_share(int rank_count) const {
    double busiest = 0;
    double total = 0;
    for (const PhaseCost& phase : phases) {
        busiest += phase.busiest_compute_seconds;
        total += phase.total_compute_seconds;
    }
    if (rank_count == 1 || total <= 0) return 0;
    return (busiest * rank_count - total) / (rank_count - 1) / total;
}

PhaseLog::Reading PhaseLog::read() const {
    const Traffic traffic = ranks_.traffic();
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return {std::chrono::duration_cast<std::chrono::microseconds>(now).count(),
            static_cast<std::int64_t>((cpu_seconds() - traffic.cpu_seconds) * micros_per_second),
            traffic.collectives, traffic.bytes_sent};
}

void PhaseLog::begin(std::string name) {
    names_.push_back(std::move(name));
    starts_.push_back(read());
}

RunCost PhaseLog::summarise() const {
    const Reading now = read();
    RunCost cost{{}, ranks_.max(peak_bytes()), ranks_.sum(peak_bytes())};
    for (std::size_t phase = 0; phase < names_.size(); ++phase) {
        const Reading& start = starts_[phase];
        const Reading& end = phase + 1 < starts_.size() ? starts_[phase + 1] : now;
        std::array busiest{end.wall_micros - start.wall_micros,
                           end.compute_micros - start.compute_micros,
                           end.collectives - start.collectives, end.bytes_sent - start.bytes_sent};
        std::array total = busiest;
        ranks_.max_each(busiest);
        ranks_.sum_each(total);
        cost.phases.push_back({names_[phase], to_seconds(busiest[0]), to_seconds(busiest[1]),
                               to_seconds(total[1]), busiest[2], busiest[3], total[3]});
    }
    return cost;
}

}  // namespace tocsin::parallel
