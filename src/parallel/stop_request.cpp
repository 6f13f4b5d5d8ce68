#include "tocsin/parallel/stop_request.hpp"

#include <atomic>
#include <csignal>

namespace tocsin::parallel {
namespace {

// The program's one global: a signal handler can reach nothing else.
std::atomic<bool> signal_arrived{false};
static_assert(std::atomic<bool>::is_always_lock_free);

void note_signal(int /*signal*/) { signal_arrived = true; }

}  // namespace

void listen_for_stop_requests() {
    struct sigaction action {};
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGUSR1, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
}

bool stop_requested() { return signal_arrived; }

}  // namespace tocsin::parallel
