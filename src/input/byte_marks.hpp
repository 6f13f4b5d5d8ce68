#pragma once

#include <cstdint>
#include <span>

namespace tocsin::input {

/// Sets bit i of `marks` where byte i of `text` is a line end, `separator` or `quote`. It reads 64
/// bytes for each word of marks, and returns whether all of them are ASCII.
bool mark_delimiters(const char* text, char separator, char quote, std::span<std::uint64_t> marks);

}  // namespace tocsin::input
