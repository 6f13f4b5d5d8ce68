#include <algorithm>
#include <utility>

#include "commands.hpp"
#include "input_options.hpp"
#include "tocsin/output/text.hpp"

namespace tocsin::cli {
namespace {

/// Collective. The earliest alarms, on the root, in an order that no layout or rank count changes.
std::string first_alarms(const parallel::Communicator& ranks, const input::ParsedInput& input,
                         std::size_t count) {
    struct Alarm {
        Millis raised;
        StationId station;
        Item type;
        Millis cleared;
        std::uint32_t severity;
        std::uint32_t object;

        auto operator<=>(const Alarm&) const = default;
    };
    const input::AlarmColumns& alarms = input.alarms;
    std::vector<Alarm> first;
    const auto keep_if_early = [&](const Alarm& alarm) {
        if (first.size() == count && (count == 0 || first.back() <= alarm)) return;
        first.insert(std::ranges::upper_bound(first, alarm), alarm);
        if (first.size() > count) first.pop_back();
    };
    for (std::size_t row = 0; row < alarms.size(); ++row) {
        keep_if_early({alarms.raised[row], alarms.station[row], alarms.type[row],
                       alarms.cleared.empty() ? input::never_cleared : alarms.cleared[row],
                       alarms.severity.empty() ? 0U : alarms.severity[row],
                       alarms.object.empty() ? 0U : alarms.object[row]});
    }
    const Ragged<Alarm> gathered = ranks.gather(std::exchange(first, {}));
    std::ranges::for_each(gathered.values, keep_if_early);

    std::vector<Names> rows{{"raised (UTC)", "cleared", "severity", "station", "alarm"}};
    for (const Alarm& alarm : first) {
        const std::string object =
            input.object_names.empty() ? "" : input.object_names[alarm.object];
        rows.push_back(
            {input::format_time(alarm.raised),
             alarm.cleared == input::never_cleared ? "-" : input::format_time(alarm.cleared),
             std::string(input::severity_names[alarm.severity]),
             output::printable(input.station_names[alarm.station]),
             output::printable(input.item_names[alarm.type] +
                               (object.empty() ? "" : " [" + object + "]"))});
    }
    return "First alarms\n" + output::format_table(rows);
}

/// Collective. The text is whole on the root.
std::string first_sets(const parallel::Communicator& ranks, const input::Transactions& transactions,
                       std::size_t count) {
    const Ragged<Item>& sets = transactions.sets;
    const std::size_t before = ranks.sum_before(static_cast<std::int64_t>(sets.size()));
    std::string mine;
    for (std::size_t row = 0; row < sets.size() && before + row < count; ++row) {
        mine += "  " + output::join_names(transactions.item_names, sets[row]) + '\n';
    }
    const std::vector<char> all = ranks.gather(mine).values;
    return "First sets\n" + std::string(all.begin(), all.end());
}

class Inspect : public Command {
public:
    void declare(Options& options) override {
        options.integer("--rows", rows_, "How many of the first alarms or sets to show", 0, 10'000);
        declare_input(options, input_);
        declare_topology(options, input_);
        declare_windowing(options, windowing_);
    }

    void run(const parallel::Communicator& ranks, const Names& /*arguments*/) override {
        // Findings come at once, since they explain an error that may follow.
        const auto print = [&](const std::string& text) {
            ranks.on_root([&] { output::print(text); });
        };
        input::ParsedInput parsed = input::read_input(
            ranks, input_, [&](const std::string& line) { print(output::printable(line) + '\n'); });
        if (parsed.is_log()) print(first_alarms(ranks, parsed, rows_));
        const input::Transactions transactions =
            input::make_transactions(ranks, std::move(parsed), windowing_);
        if (!transactions.is_log()) print(first_sets(ranks, transactions, rows_));

        output::JsonObject counts;
        describe_input(counts, ranks, transactions);
        if (transactions.is_log()) counts.set("links", transactions.graph.links.size());
        print("Counts\n" + counts.as_document());
    }

private:
    input::InputOptions input_;
    input::Windowing windowing_;
    std::size_t rows_ = 10;
};

}  // namespace

std::unique_ptr<Command> make_inspect() { return std::make_unique<Inspect>(); }

}  // namespace tocsin::cli
