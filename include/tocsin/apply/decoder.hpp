#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tocsin/apply/encoder.hpp"

namespace tocsin::apply {

struct DecodeOptions {
    /// JSON Lines or SVMlight rows; "-" is standard input.
    std::vector<std::filesystem::path> files;
    /// Of files without a byte-order mark; empty for UTF-8.
    std::string encoding;
    /// The names file of an SVMlight matrix.
    std::filesystem::path column_names;
    /// Whether to write the lines of a .dat file instead of JSON arrays.
    bool as_dat = false;
};

/// Hands `write` the text of the sets, piece by piece. A set's items are in natural order.
void decode(const Encoder& encoder, const Names& item_names, const DecodeOptions& options,
            const std::function<void(std::string_view)>& write);

}  // namespace tocsin::apply
