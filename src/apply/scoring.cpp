#include "tocsin/apply/scoring.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "tocsin/output/json.hpp"
#include "tocsin/output/text.hpp"

namespace tocsin::apply {

double StationScore::surprise() const {
    const auto count = static_cast<double>(transactions);
    return (bits - count * expected_bits) / std::sqrt(count);
}

Scores score(const parallel::Communicator& ranks, const RunInfo& run, const sharing::Model& model,
             const input::Transactions& transactions) {
    const std::vector<Item> item_in_run = match_names(transactions.item_names, run.item_names);
    const std::vector<StationId> station_in_run =
        match_names(transactions.station_names, run.station_names);
    sharing::Coder coder(model.network);
    Scores scores;
    std::vector<StationScore> mine;
    Itemset known;
    for (std::size_t i = 0; i < transactions.sets.size(); ++i) {
        if (transactions.is_log() &&
            (mine.empty() || mine.back().station != transactions.stations[i])) {
            const StationId station = transactions.stations[i];
            coder.select(model.code_of(station_in_run[station]));
            mine.push_back(
                {station, station_in_run[station] != unknown_name, 0, 0, coder.expected_bits()});
        }
        known.clear();
        for (const Item item : transactions.sets[i]) known.push_back(item_in_run[item]);
        const auto unknown = static_cast<double>(std::erase(known, unknown_name));
        std::ranges::sort(known);
        scores.bits.push_back(coder.bits_of_set(known) + unknown * coder.bits_of_unknown_item());
        if (!transactions.is_log()) continue;
        ++mine.back().transactions;
        mine.back().bits += scores.bits.back();
    }
    scores.stations = ranks.gather(mine).values;
    std::ranges::stable_sort(scores.stations, std::greater(), &StationScore::surprise);
    return scores;
}

std::string transaction_lines(const Scores& scores, const input::Transactions& transactions) {
    const output::JsonNames items(transactions.item_names);
    const output::JsonNames stations(transactions.station_names);
    std::string text;
    for (std::size_t i = 0; i < scores.bits.size(); ++i) {
        text += '{';
        if (transactions.is_log()) {
            fmt::format_to(
                std::back_inserter(text), FMT_COMPILE("\"station\": {}, \"start\": \"{}\", "),
                stations[transactions.stations[i]], input::format_time(transactions.starts[i]));
        }
        text += "\"items\": ";
        items.append_array(text, transactions.sets[i]);
        fmt::format_to(std::back_inserter(text), FMT_COMPILE(", \"bits\": {}}}\n"), scores.bits[i]);
    }
    return text;
}

std::string station_lines(const Scores& scores, const Names& station_names) {
    std::string text;
    for (const StationScore& station : scores.stations) {
        text += output::JsonObject()
                    .set("station", station_names[station.station])
                    .set_flag("known", station.is_known)
                    .set("transactions", station.transactions)
                    .set("mean_bits", station.bits / static_cast<double>(station.transactions))
                    .set("expected_bits", station.expected_bits)
                    .set("surprise", station.surprise())
                    .as_line();
    }
    return text;
}

std::string describe_most_surprising(const Scores& scores, const Names& station_names,
                                     std::size_t count) {
    std::vector<std::vector<std::string>> rows{
        {"surprise", "transactions", "mean bits", "expected", "station"}};
    for (const StationScore& station :
         std::span(scores.stations).first(std::min(count, scores.stations.size()))) {
        rows.push_back(
            {fmt::format("{:.1f}", station.surprise()), std::to_string(station.transactions),
             fmt::format("{:.2f}", station.bits / static_cast<double>(station.transactions)),
             fmt::format("{:.2f}", station.expected_bits),
             output::printable(station_names[station.station]) +
                 (station.is_known ? "" : " (new)")});
    }
    return output::format_table(rows);
}

}  // namespace tocsin::apply
