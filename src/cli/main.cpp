#include <exception>
#include <optional>

#include "command.hpp"
#include "tocsin/core/log.hpp"
#include "tocsin/output/text.hpp"
#include "tocsin/parallel/session.hpp"
#include "tocsin/parallel/stop_request.hpp"

namespace tocsin::cli {
namespace {

int run_program(const Names& arguments) {
    // Parsing comes first, so that a signal during MPI's slow start already counts as a request to
    // stop. A mistake waits until the ranks know which of them reports it.
    Invocation invocation;
    std::optional<Error> mistake;
    try {
        invocation = parse_command_line(arguments);
    } catch (const Error& error) {
        mistake = error;
    }
    if (invocation.command && invocation.command->stops_on_request()) {
        parallel::listen_for_stop_requests();
    }

    const parallel::Session session;
    const parallel::Communicator& ranks = session.world();
    const log::Level root_level = invocation.quiet ? log::Level::warning : log::Level::info;
    log::start(ranks.is_root() ? root_level : log::Level::error);
    try {
        ranks.together([&] {
            if (mistake) throw Error(*mistake);
        });
        if (invocation.command) {
            invocation.command->run(ranks, invocation.arguments);
        } else if (ranks.is_root()) {
            output::print(invocation.text);
        }
    } catch (const std::exception& exception) {
        return session.fail(as_error(exception));
    }
    return static_cast<int>(ExitStatus::done);
}

}  // namespace
}  // namespace tocsin::cli

int main(int argc, char** argv) {
    using namespace tocsin;
    try {
        log::start(log::Level::info);
        return cli::run_program({argv + 1, argv + argc});
    } catch (const std::exception& exception) {
        const Error error = as_error(exception);
        log::write(log::Level::error, error.what());
        return static_cast<int>(error.status());
    }
}
