#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tocsin::input {

/// Fills the front of a buffer with what has arrived, and returns how much: 0 only at the end.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// The text must outlive the source.
[[nodiscard]] ByteSource bytes_of(std::string_view text);

/// A regular file's bytes from `begin` to `end`. It is an error if the file is shorter.
[[nodiscard]] ByteSource bytes_of_file(const std::filesystem::path& path, std::uint64_t begin,
                                       std::uint64_t end);

/// A source whose next bytes can be looked at before they are read.
class Lookahead {
public:
    explicit Lookahead(ByteSource source) : source_(std::move(source)) {}

    /// Waits for `count` bytes, or for the end.
    [[nodiscard]] std::string_view peek(std::size_t count);
    std::size_t operator()(std::span<char> buffer);

private:
    ByteSource source_;
    std::string ahead_;
    std::size_t taken_ = 0;
};

/// A code point that no text has. It marks bytes that were not valid in a file's encoding, so that
/// they are reported with their line.
inline constexpr char16_t undecodable = 0xffff;

/// A file or pipe as UTF-8, whether it is compressed or in another encoding.
struct TextFile {
    /// For messages.
    std::string name;
    /// Keeps a byte-order mark.
    Lookahead text;
    /// The size, if the file holds this very text, so that any part of it can be read directly.
    std::optional<std::uint64_t> plain_size;
};

/// "-" is standard input. `encoding` is that of a file without a byte-order mark; empty for UTF-8.
/// Refuses workbooks and other files that are no text tables, with what to do about them.
[[nodiscard]] TextFile open_text(const std::filesystem::path& path, const std::string& encoding);

[[nodiscard]] std::string display_name(const std::filesystem::path& path);

}  // namespace tocsin::input
