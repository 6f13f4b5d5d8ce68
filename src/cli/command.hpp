#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "options.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::cli {

class Command {
public:
    virtual ~Command() = default;

    virtual void declare(Options& options) = 0;

    /// Runs on every rank. `arguments` is the command's name and its options in a form that parses
    /// again, with those from a --config file written out.
    virtual void run(const parallel::Communicator& ranks, const Names& arguments) = 0;

    /// Whether a signal makes the command save its state, instead of ending it.
    [[nodiscard]] virtual bool stops_on_request() const { return false; }
};

struct CommandEntry {
    std::string_view name;
    std::string_view summary;
    std::unique_ptr<Command> (*make)();
};

/// In the order of the help.
[[nodiscard]] std::vector<CommandEntry> all_commands();

/// A parsed command line: a command with its options set, or else a text to print.
struct Invocation {
    std::unique_ptr<Command> command;
    Names arguments;
    std::string text;
    bool quiet = false;
};

/// `arguments` is without the program's name.
[[nodiscard]] Invocation parse_command_line(Names arguments);

}  // namespace tocsin::cli
