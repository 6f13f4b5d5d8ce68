// Highway's shared library calibrates the timer of its benchmark module whenever it is loaded,
// which takes longer than mining a small file. The program uses no such benchmark, so its own
// definition takes the place of the library's. The tocsin libraries leave this to whoever links
// them.

#include <cstdint>

namespace hwy::platform {

std::uint64_t TimerResolution() { return 1; }  // NOLINT(readability-identifier-naming)

}  // namespace hwy::platform
