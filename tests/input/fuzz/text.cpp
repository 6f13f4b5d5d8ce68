// Decompression, decoding, record splitting, the search for a rank's first record, and times.
#include <algorithm>
#include <vector>

#include "fuzzing.hpp"
#include "tocsin/core/error.hpp"
#include "tocsin/input/shared_text.hpp"
#include "tocsin/input/times.hpp"

namespace tocsin::fuzz {
namespace {

void check_records(std::string_view text, char separator, std::size_t drip) {
    input::RecordReader at_once(input::bytes_of(text), separator);
    input::RecordReader dripping([drip, source = input::bytes_of(text)](
                                     std::span<char> buffer) { return source(buffer.first(drip)); },
                                 separator);
    std::vector<std::uint64_t> starts;
    while (const input::Record* record = at_once.next()) {
        const input::Record* same = dripping.next();
        require(same != nullptr && same->cells == record->cells && same->flaw == record->flaw &&
                    same->lines_before == record->lines_before,
                "the size of the blocks does not matter");
        if (record->flaw > input::Record::Flaw::not_utf8) return;
        starts.push_back(at_once.offset());
    }
    const auto bytes_from = [&](std::uint64_t from) { return input::bytes_of(text.substr(from)); };
    for (std::size_t from = 0; from < text.size(); from += 1 + text.size() / 5) {
        const auto start = input::find_record_start(bytes_from, from, text.size(), separator);
        require(!start || std::ranges::binary_search(starts, *start), "a share starts at a record");
    }
}

/// Reads each line as a time of one column.
void check_times(std::string_view text, const input::TimeOptions& options) {
    input::TimeParser column(options);
    input::RecordReader lines(input::bytes_of(text), input::whole_lines);
    while (const input::Record* line = lines.next()) {
        const auto time = column.parse(line->text);
        const auto alone = input::TimeParser(options).parse(line->text);
        require(time.has_value() == alone.has_value(), "earlier rows make no time valid");
        if (!time) continue;
        require(time->day_first == alone->day_first || time->day_first == alone->month_first,
                "earlier rows only choose between the two orders");
        require(!input::format_time(time->day_first).empty(), "every time can be shown");
    }
    static_cast<void>(column.evidence().settle(input::DateOrder::unknown, "the column"));
}

}  // namespace
}  // namespace tocsin::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tocsin;
    std::string_view bytes(reinterpret_cast<const char*>(data), size);
    const char* encoding = fuzz::choose(bytes, {"", "windows-1252", "gb18030", "utf-16le"});
    const char separator = fuzz::choose(bytes, {',', '\t', input::whole_lines});
    const std::size_t drip = fuzz::choose(bytes, {67, 7, 1});
    using enum input::DateOrder;
    const input::TimeOptions times{
        fuzz::choose(bytes, {"", "Europe/Berlin", "+05:30"}),
        fuzz::choose(bytes, {"", "", "", "epoch", "spreadsheet", "%Y%j %H%M"}),
        fuzz::choose(bytes, {unknown, day_first, month_first, year_first})};
    const fuzz::MemoryFile file(bytes);
    try {
        input::TextFile opened = input::open_text(file.path(), encoding);
        const std::string_view text = opened.text.peek(std::size_t{1} << 12);
        fuzz::check_records(text, separator, drip);
        fuzz::check_times(text, times);
    } catch (const Error& error) {
        fuzz::require(error.status() == ExitStatus::bad_input, "a refusal is bad input");
    }
    return 0;
}
