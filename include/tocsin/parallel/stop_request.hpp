#pragma once

namespace tocsin::parallel {

/// From now on SIGUSR1, SIGTERM and SIGINT ask this process to stop instead of ending it. A second
/// SIGINT still ends it at once.
void listen_for_stop_requests();

/// Whether this rank got such a signal. Others may not have, so agree on it in a collective.
[[nodiscard]] bool stop_requested();

}  // namespace tocsin::parallel
