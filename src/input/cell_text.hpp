#pragma once

#include <absl/strings/string_view.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tocsin/core/names.hpp"

namespace tocsin::input {

/// Debian builds Abseil with a string view of its own.
inline absl::string_view to_absl(std::string_view text) { return {text.data(), text.size()}; }

constexpr bool is_digit(char character) { return character >= '0' && character <= '9'; }
[[nodiscard]] bool is_ascii(std::string_view text);

/// One spelling for names that look the same: composed accents, a plain space for a no-break space
/// or a line break, no padding.
[[nodiscard]] std::string clean_name(std::string_view text);

/// What is left to compare of a column's name or a keyword: "Occurred On (NT)" gives "occurredon".
[[nodiscard]] std::string key_of(std::string_view text);

/// A finite number, with a decimal point or a decimal comma.
[[nodiscard]] std::optional<double> number_in(std::string_view text);

/// A user's text for a message: in quotes, short, and without control characters.
[[nodiscard]] std::string in_quotes(std::string_view text);
[[nodiscard]] std::string quoted_list(std::span<const std::string> texts);

[[nodiscard]] Names split_at(char separator, std::string_view text);

}  // namespace tocsin::input
