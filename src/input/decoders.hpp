#pragma once

#include <string>

#include "tocsin/input/text_file.hpp"

// Each wraps a source in a library's streaming decoder. `name` is the file's, for messages.
namespace tocsin::input {

/// Both read joined archives as one, and refuse one that is cut short.
[[nodiscard]] ByteSource gunzipped(ByteSource source, const std::string& name);
[[nodiscard]] ByteSource unzstded(ByteSource source, const std::string& name);

/// What is not valid in `encoding` becomes `undecodable`.
[[nodiscard]] ByteSource as_utf8(ByteSource source, const std::string& encoding);

}  // namespace tocsin::input
