// Every reader, from files to transactions. A form feed parts the log from the table beside it.
#include <algorithm>

#include "fuzzing.hpp"
#include "tocsin/core/error.hpp"
#include "tocsin/core/log.hpp"
#include "tocsin/input/read_input.hpp"
#include "tocsin/input/transactions.hpp"

namespace tocsin::fuzz {
namespace {

enum class Beside { nothing, topology, stations, periods, severities, options, sets };

void check_transactions(const input::InputOptions& options) {
    const input::Transactions result =
        input::make_transactions({}, input::read_input({}, options), {});
    require(!result.sets.empty(), "an empty input is refused");
    for (std::size_t row = 0; row < result.sets.size(); ++row) {
        const ItemSpan set = result.sets[row];
        require(!set.empty() && set.back() < result.item_names.size() &&
                    std::ranges::adjacent_find(set, std::greater_equal()) == set.end(),
                "a set has known items in rising order");
    }
    require(std::ranges::count(result.item_names, "") == 0, "every item has a name");
    for (const Link& link : result.graph.links) {
        require(link.a < link.b && link.b < result.graph.vertex_count && link.weight > 0,
                "a link joins two vertices");
    }
}

}  // namespace
}  // namespace tocsin::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tocsin;
    using enum fuzz::Beside;
    [[maybe_unused]] static const bool is_quiet = (log::start(log::Level::error), true);
    std::string_view bytes(reinterpret_cast<const char*>(data), size);
    input::InputOptions reading;
    const auto beside =
        fuzz::choose(bytes, {nothing, topology, stations, periods, severities, options, sets});
    reading.naming.station_pattern = fuzz::choose(bytes, {"", "", "=([^,]*)|BS-[0-9]+"});
    reading.naming.mask_numbers = fuzz::choose(bytes, {false, true});
    reading.skipped_rows = fuzz::choose(bytes, {"", "/dev/null"});

    const std::size_t cut = std::min(bytes.find('\f'), bytes.size());
    const std::string_view rest = bytes.substr(std::min(cut + 1, bytes.size()));
    const fuzz::MemoryFile log(bytes.substr(0, cut));
    const fuzz::MemoryFile table(rest);
    reading.files = {log.path()};
    if (beside == topology) reading.topology = table.path();
    if (beside == stations) reading.stations = table.path();
    if (beside == periods) reading.filters.periods = table.path();
    if (beside == severities) reading.severity_map = table.path();
    if (beside == sets) reading.kind = input::InputKind::sets;
    if (beside == options) {
        reading.filters.conditions = {std::string(rest)};
        reading.severity_map = std::string("0=info,").append(rest).append("=major");
    }
    if (beside == nothing && !rest.empty()) reading.files.push_back(table.path());
    try {
        fuzz::check_transactions(reading);
    } catch (const Error& error) {
        fuzz::require(error.status() == ExitStatus::bad_input, "a refusal is bad input");
    }
    return 0;
}
