#pragma once

#include <fmt/core.h>

#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

namespace tocsin {

enum class ExitStatus { done = 0, failed = 1, bad_input = 2, stopped = 75 };

/// An end to the run with a message that is fit for users.
class Error : public std::runtime_error {
public:
    Error(ExitStatus status, const std::string& message)
        : std::runtime_error(message), status_(status) {}

    [[nodiscard]] ExitStatus status() const { return status_; }

private:
    ExitStatus status_;
};

/// Bad usage or bad input: something that the user can mend.
template <typename... Args>
[[nodiscard]] Error bad_input(fmt::format_string<Args...> format, Args&&... args) {
    return {ExitStatus::bad_input, fmt::format(format, std::forward<Args>(args)...)};
}

/// A failure of the surroundings, such as a full disk.
template <typename... Args>
[[nodiscard]] Error failure(fmt::format_string<Args...> format, Args&&... args) {
    return {ExitStatus::failed, fmt::format(format, std::forward<Args>(args)...)};
}

/// Any exception as the status and message that it should end the program with.
[[nodiscard]] Error as_error(const std::exception& exception);

}  // namespace tocsin
