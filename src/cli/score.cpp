#include "commands.hpp"

namespace tocsin::cli {

// Not built yet, so not offered.
std::unique_ptr<Command> make_score() { return nullptr; }

}  // namespace tocsin::cli
