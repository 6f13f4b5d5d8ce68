#include <absl/strings/str_replace.h>

#include <cerrno>
#include <cstring>

#include "cell_text.hpp"
#include "tocsin/input/shared_text.hpp"

namespace tocsin::input {
namespace {

constexpr std::string_view skipped_header = "file,line,problem,row";

/// The apostrophe keeps a spreadsheet from running a user's text as a formula.
std::string csv_cell(std::string_view text) {
    const bool is_formula = text.find_first_of("=+-@\t\r") == 0;
    return (is_formula ? "\"'" : "\"") + absl::StrReplaceAll(to_absl(text), {{"\"", "\"\""}}) + '"';
}

}  // namespace

SkippedRows::SkippedRows(const parallel::Communicator& ranks, std::filesystem::path path)
    : ranks_(ranks), path_(std::move(path)) {
    if (!is_allowed()) return;
    ranks.on_root([&] {
        // Someone who takes the option for a flag would otherwise lose the log that follows it.
        std::error_code ignored;
        std::string first_line;
        if (std::filesystem::is_regular_file(path_, ignored) &&
            std::getline(std::ifstream(path_), first_line) && first_line != skipped_header) {
            throw bad_input("--skip-bad-rows would overwrite {}; name a new file", path_.string());
        }
        stream_.open(path_);
        append(fmt::format("{}\n", skipped_header));
    });
}

void SkippedRows::append(std::string_view text) {
    if (!(stream_ << text).flush()) {
        throw failure("cannot write {}: {}", path_.string(), std::strerror(errno));
    }
}

void SkippedRows::write(std::string_view file, std::span<const Row> rows) {
    if (!is_allowed()) return;
    count_ += ranks_.sum(std::ssize(rows));
    std::string text;
    for (const Row& row : rows) {
        text += fmt::format("{},{},{},{}\n", csv_cell(file), row.line, csv_cell(row.problem),
                            csv_cell(row.text));
    }
    ranks_.stream_to_root(text, [&](std::string_view piece) { append(piece); });
}

}  // namespace tocsin::input
