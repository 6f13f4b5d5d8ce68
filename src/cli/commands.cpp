#include "commands.hpp"

namespace tocsin::cli {

std::vector<CommandEntry> all_commands() {
    return {
        {"inspect", "Show how an export is understood", make_inspect},
        {"mine", "Find the patterns of the network and of each station", make_mine},
        {"resume", "Go on with a stopped run, at any rank count", make_resume},
        {"tables", "Print the stations' codes", make_tables},
        {"score", "Measure how surprising a new log is to each station", make_score},
        {"evaluate", "Compare ways of sharing between stations on held-out data", make_evaluate},
        {"hierarchy", "Find nested groups by merging the most frequent pairs", make_hierarchy},
        {"encode", "Rewrite sets in a run's tokens or patterns", make_encode},
        {"simulate", "Write a simulated network, its alarm log and the truth", make_simulate},
    };
}

}  // namespace tocsin::cli
