#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tocsin/core/ids.hpp"
#include "tocsin/core/names.hpp"

// Text for people to read on a terminal.
namespace tocsin::output {

/// Writes to standard output, and fails if it cannot.
void print(std::string_view text);

/// A user's name with its control characters made visible, so that it cannot steer a terminal.
[[nodiscard]] std::string printable(std::string_view name);

/// "Mains Failure + Battery Low".
[[nodiscard]] std::string join_names(const Names& names, ItemSpan ids);

/// Rows of cells as aligned columns. The last column is set flush left, the others flush right.
[[nodiscard]] std::string format_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace tocsin::output
