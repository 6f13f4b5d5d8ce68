#include "tocsin/output/text.hpp"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "tocsin/core/error.hpp"

namespace tocsin::output {

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
        throw failure("cannot write to standard output: {}", std::strerror(errno));
    }
}

std::string printable(std::string_view name) {
    const auto is_control = [](unsigned char c) { return c < 0x20 || c == 0x7f; };
    if (std::ranges::none_of(name, is_control)) return std::string(name);
    return absl::Utf8SafeCHexEscape({name.data(), name.size()});
}

std::string join_names(const Names& names, ItemSpan ids) {
    std::string text;
    for (const Item id : ids) text += (text.empty() ? "" : " + ") + printable(names[id]);
    return text;
}

std::string format_table(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            text += fmt::format("  {:>{}}", row[i], i + 1 < widths.size() ? widths[i] : 0);
        }
        text += '\n';
    }
    return text;
}

}  // namespace tocsin::output
