#include "tocsin/input/text_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unicode/ucnv.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "decoders.hpp"
#include "tocsin/core/error.hpp"

namespace tocsin::input {
namespace {

using namespace std::string_view_literals;

/// Enough for every signature, and so few that a slow pipe is not kept waiting.
constexpr std::size_t signature_bytes = 8;

class OpenFile {
public:
    explicit OpenFile(const std::filesystem::path& path)
        : name_(display_name(path)),
          descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
        if (descriptor_ < 0) throw bad_input("cannot open {}: {}", name_, std::strerror(errno));
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;
    ~OpenFile() { close(descriptor_); }

    [[nodiscard]] std::optional<std::uint64_t> regular_size() const {
        struct stat status {};
        if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
        return status.st_size;
    }

    void seek(std::uint64_t offset) const {
        lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET);
    }

    [[nodiscard]] std::size_t read_some(std::span<char> buffer) const {
        while (true) {
            const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
            if (count >= 0) return count;
            if (errno != EINTR) throw bad_input("cannot read {}: {}", name_, std::strerror(errno));
        }
    }

private:
    std::string name_;
    int descriptor_;
};

struct ForeignFormat {
    std::string_view signature;
    std::string_view advice;
};

constexpr std::string_view json_advice =
    "JSON; convert it to CSV, for example with `mlr --ijson --ocsv cat`";
constexpr std::string_view markup_advice = "XML or HTML; open it in a spreadsheet and save as CSV";

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"PK\3\4", "a workbook (.xlsx, .ods) or a ZIP archive; save the sheet as CSV, or unzip it"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook (.xls); save the sheet as CSV"},
    {"BZh9", "compressed with bzip2; pipe it in: bzcat FILE | tocsin COMMAND -"},
    {"\xfd\x37zXZ", "compressed with xz; pipe it in: xzcat FILE | tocsin COMMAND -"},
    {"7z\xbc\xaf", "a 7-Zip archive; unpack it"},
    {"Rar!\x1a", "a RAR archive; unpack it"},
    {"PAR1\x15", "a Parquet file; convert it to CSV"},
    {"%PDF-", "a PDF document; export the table as CSV"},
    {"{\"", json_advice},
    {"[{", json_advice},
    {"[[", json_advice},
    {"[]", json_advice},
    {"<?xml", markup_advice},
    {"<html", markup_advice},
    {"<!DOC", markup_advice},
    {"<table", markup_advice},
});

void refuse_foreign_format(Lookahead& text, const std::string& name) {
    const std::size_t mark = text.peek(signature_bytes).starts_with("\xef\xbb\xbf") ? 3 : 0;
    std::string head(text.peek(mark + signature_bytes).substr(mark));
    std::erase_if(head, [](char c) { return " \t\r\n"sv.find(c) != std::string_view::npos; });
    for (const ForeignFormat& format : foreign_formats) {
        if (head.starts_with(format.signature)) throw bad_input("{} is {}", name, format.advice);
    }
    if (std::ranges::count(head, '\0') > 2) {
        throw bad_input("{} is no UTF-8 text; name its encoding, as in --encoding utf-16le", name);
    }
}

}  // namespace

ByteSource bytes_of(std::string_view text) {
    return [text](std::span<char> buffer) mutable {
        const std::size_t count = text.copy(buffer.data(), buffer.size());
        text.remove_prefix(count);
        return count;
    };
}

ByteSource bytes_of_file(const std::filesystem::path& path, std::uint64_t begin,
                         std::uint64_t end) {
    const auto file = std::make_shared<OpenFile>(path);
    file->seek(begin);
    return [file, path, left = end - begin](std::span<char> buffer) mutable {
        const std::size_t count = file->read_some(buffer.first(std::min(buffer.size(), left)));
        if (count == 0 && left > 0) throw bad_input("{} shrank while it was read", path.string());
        left -= count;
        return count;
    };
}

std::string_view Lookahead::peek(std::size_t count) {
    constexpr std::size_t step_bytes = std::size_t{1} << 16;
    while (source_ && ahead_.size() - taken_ < count) {
        const std::size_t size = ahead_.size();
        ahead_.resize(size + std::min(step_bytes, count - (size - taken_)));
        ahead_.resize(size + source_(std::span(ahead_).subspan(size)));
        if (ahead_.size() == size) source_ = nullptr;
    }
    return std::string_view(ahead_).substr(taken_, count);
}

std::size_t Lookahead::operator()(std::span<char> buffer) {
    if (taken_ == ahead_.size()) return source_ ? source_(buffer) : 0;
    const std::size_t count = ahead_.copy(buffer.data(), buffer.size(), taken_);
    taken_ += count;
    return count;
}

std::string display_name(const std::filesystem::path& path) {
    return path == "-" ? "standard input" : path.string();
}

TextFile open_text(const std::filesystem::path& path, const std::string& encoding) {
    const auto file = std::make_shared<OpenFile>(path);
    TextFile opened{display_name(path),
                    Lookahead([file](std::span<char> buffer) { return file->read_some(buffer); }),
                    // Other ranks have standard inputs of their own.
                    path == "-" || path == "/dev/stdin" ? std::nullopt : file->regular_size()};
    const auto decode = [&](const auto& decoder, const std::string& argument) {
        opened.text = Lookahead(decoder(std::move(opened.text), argument));
        opened.plain_size.reset();
    };

    const std::string_view magic = opened.text.peek(signature_bytes);
    if (magic.starts_with("\x1f\x8b")) {
        decode(gunzipped, opened.name);
    } else if (magic.starts_with("\x28\xb5\x2f\xfd") || magic.starts_with("\x50\x2a\x4d\x18")) {
        decode(unzstded, opened.name);
    }

    const std::string_view head = opened.text.peek(signature_bytes);
    UErrorCode status = U_ZERO_ERROR;
    const char* marked = ucnv_detectUnicodeSignature(
        head.data(), static_cast<std::int32_t>(head.size()), nullptr, &status);
    const std::string charset = marked != nullptr ? marked : encoding;
    if (!charset.empty() && ucnv_compareNames(charset.c_str(), "UTF-8") != 0) {
        decode(as_utf8, charset);
    }
    refuse_foreign_format(opened.text, opened.name);
    return opened;
}

}  // namespace tocsin::input
