// The time parser, on a column of one time a line.
#include "tocsin/input/times.hpp"

#include "fuzzing.hpp"
#include "tocsin/core/error.hpp"
#include "tocsin/input/records.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tocsin;
    using input::DateOrder;
    std::string_view text(reinterpret_cast<const char*>(data), size);
    const input::TimeOptions options{
        fuzz::choose(text, {"", "Europe/Berlin", "+05:30"}),
        fuzz::choose(text, {"", "", "", "epoch", "spreadsheet", "%Y%j %H%M"}),
        fuzz::choose(text, {DateOrder::unknown, DateOrder::day_first, DateOrder::month_first,
                            DateOrder::year_first})};
    input::TimeParser column(options);
    input::RecordReader lines(input::bytes_of(text), input::whole_lines);
    while (const input::Record* line = lines.next()) {
        const auto time = column.parse(line->text);
        const auto alone = input::TimeParser(options).parse(line->text);
        fuzz::require(time.has_value() == alone.has_value(), "earlier rows make no time valid");
        if (!time) continue;
        fuzz::require(time->day_first == alone->day_first || time->day_first == alone->month_first,
                      "earlier rows only choose between the two orders");
        fuzz::require(!input::format_time(time->day_first).empty(), "every time can be shown");
    }
    try {
        static_cast<void>(column.evidence().settle(DateOrder::unknown, "the column"));
    } catch (const Error& error) {
        fuzz::require(error.status() == ExitStatus::bad_input, "a refusal is bad input");
    }
    return 0;
}
