#include "tocsin/sharing/results.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "tocsin/output/text.hpp"

namespace tocsin::sharing {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t most_explained_rows = 15;

/// The heading and the first rows of a table, or nothing if it has only its header.
std::string section(std::string_view heading, Rows rows) {
    if (rows.size() == 1) return "";
    const std::size_t left_out = rows.size() - std::min(rows.size(), most_explained_rows + 1);
    rows.resize(rows.size() - left_out);
    return fmt::format("\n{}\n{}{}", heading, output::format_table(rows),
                       left_out > 0 ? fmt::format("  and {} more\n", left_out) : "");
}

std::string explain_borrowing(const StationCode& code, const Names& station_names) {
    std::vector<Borrowing> borrowings = code.borrowings;
    std::ranges::stable_sort(borrowings, std::greater(),
                             [](const Borrowing& b) { return b.by_link + b.by_likeness; });
    Rows rows{{"over links", "as alike", "station"}};
    for (const auto& [lender, by_link, by_likeness] : borrowings) {
        rows.push_back({fmt::format("{:.2f}", by_link), fmt::format("{:.2f}", by_likeness),
                        output::printable(station_names.at(lender))});
    }
    return section("Transactions borrowed:", std::move(rows));
}

std::string explain_patterns(const NetworkCode& network, const StationCode& code,
                             const Names& item_names) {
    Coder coder(network);
    coder.select(&code);
    const auto percent = [](double share) { return fmt::format("{:.1f}%", 100 * share); };
    // With the weights of the code, as `code.transactions` has, and not the damped ones of the
    // search.
    std::vector<EntryUsage> patterns = code.patterns;
    for (EntryUsage& pattern : patterns) {
        const auto in_code = std::ranges::find(code.usages, pattern.entry, &EntryUsage::entry);
        pattern.usage = in_code != code.usages.end() ? in_code->usage : 0;
    }
    std::ranges::stable_sort(patterns, std::greater(), &EntryUsage::usage);
    Rows own{{"here", "pattern"}};
    Rows shared{{"here", "network", "pattern"}};
    for (const auto& [entry, usage] : patterns) {
        const std::string here = percent(usage / code.transactions);
        const std::string name = output::join_names(item_names, coder.items(entry));
        if (entry < network.usages.size()) {
            shared.push_back({here, percent(network.usages[entry]), name});
        } else {
            own.push_back({here, name});
        }
    }
    std::vector<EntryId> others = network.dictionary.order();
    std::erase_if(others, [&](EntryId entry) {
        return std::ranges::count(patterns, entry, &EntryUsage::entry) > 0;
    });
    std::ranges::stable_sort(others, std::greater(),
                             [&](EntryId entry) { return network.usages[entry]; });
    Rows missing{{"network", "pattern"}};
    for (const EntryId entry : others) {
        missing.push_back(
            {percent(network.usages[entry]), output::join_names(item_names, coder.items(entry))});
    }
    return section("Patterns that the network lacks, as a share of transactions:", std::move(own)) +
           section("Patterns shared with the network:", std::move(shared)) +
           section("Patterns of the network that do not pay here:", std::move(missing));
}

std::string station_opening(const std::string& name) {
    return "{\"station\": " + output::json_string(name);
}

void append_patterns(std::string& text, std::span<const PatternUsage> patterns,
                     const output::JsonNames& items) {
    text += ", \"patterns\": [";
    for (std::size_t i = 0; i < patterns.size(); ++i) {
        text += i == 0 ? "{\"items\": " : ", {\"items\": ";
        items.append_array(text, patterns[i].items);
        fmt::format_to(std::back_inserter(text), FMT_COMPILE(", \"usage\": {}}}"),
                       std::round(patterns[i].usage * 1e3) / 1e3);
    }
    text += "]}\n";
}

}  // namespace

std::string pattern_lines(const codetable::CodeTable& dictionary, std::span<const Weight> supports,
                          const output::JsonNames& items) {
    std::string text;
    for (std::size_t i = 0; i < dictionary.patterns.size(); ++i) {
        text += "{\"items\": ";
        items.append_array(text, dictionary.patterns[i]);
        text +=
            fmt::format(", \"usage\": {}, \"support\": {}}}\n",
                        dictionary.usage_of_pattern(i) / unit_weight, supports[i] / unit_weight);
    }
    return text;
}

std::string describe_top_patterns(const codetable::CodeTable& dictionary, const Names& item_names,
                                  std::size_t count) {
    if (dictionary.patterns.empty()) return "";
    const auto of_items = std::span(dictionary.usages).first(dictionary.item_count());
    std::vector<Weight> item_supports(of_items.begin(), of_items.end());
    for (std::size_t i = 0; i < dictionary.patterns.size(); ++i) {
        for (const Item item : dictionary.patterns[i])
            item_supports[item] += dictionary.usage_of_pattern(i);
    }
    const codetable::CodeSize standard(item_supports);
    const double usage_sum =
        to_real(std::reduce(dictionary.usages.begin(), dictionary.usages.end()));
    std::vector<double> saved;
    for (std::size_t i = 0; i < dictionary.patterns.size(); ++i) {
        const double usage = to_real(dictionary.usage_of_pattern(i));
        saved.push_back(
            usage * (standard.spelling(dictionary.patterns[i]) - stable_log2(usage_sum / usage)));
    }
    std::vector<std::uint32_t> top = indices(saved.size());
    std::ranges::stable_sort(top, std::greater(), [&](std::uint32_t i) { return saved[i]; });
    Rows rows{{"bits saved", "usage", "pattern"}};
    for (const std::uint32_t i : std::span(top).first(std::min(count, top.size()))) {
        rows.push_back({fmt::format("{:.0f}", saved[i]),
                        std::to_string(dictionary.usage_of_pattern(i) / unit_weight),
                        output::join_names(item_names, dictionary.patterns[i])});
    }
    return output::format_table(rows);
}

std::vector<PatternUsage> patterns_of(const NetworkCode& network, const StationCode* code) {
    std::vector<PatternUsage> patterns;
    if (code == nullptr) {
        for (const EntryId entry : network.dictionary.order()) {
            patterns.push_back(
                {network.dictionary.items(entry), network.usages[entry] * network.transactions});
        }
        return patterns;
    }
    for (const auto& [entry, usage] : code->patterns)
        patterns.push_back({code->items(entry, network), usage});
    return patterns;
}

void write_station_patterns(store::Job& job, const Model& model, const Names& station_names,
                            const output::JsonNames& items) {
    constexpr std::string_view file_name = "stations.jsonl";
    std::string text;
    if (model.sharing != Sharing::global) {
        for (const StationCode& code : model.codes) {
            text += station_opening(station_names[code.station]);
            append_patterns(text, patterns_of(model.network, &code), items);
        }
        return job.write_result(file_name, text);
    }
    // The whole dictionary for every station would not fit in memory.
    job.write_root_result(file_name, [&](store::StagedFile& file) {
        append_patterns(text, patterns_of(model.network, nullptr), items);
        for (const std::string& name : station_names) file.append(station_opening(name) + text);
    });
}

output::JsonObject settings_as_json(const Settings& settings) {
    output::JsonObject json;
    for (const SettingInfo& info : all_settings())
        json.set(std::string(info.name), settings.*info.member);
    json.set("walk", settings.walk_name());
    return json;
}

std::string table_line(const std::string& quoted_station, const Coder& coder,
                       const output::JsonNames& items) {
    std::string text = "{\"station\": " + quoted_station + ", \"table\": [";
    std::string_view separator;
    for (const EntryId entry : coder.entries()) {
        text += std::exchange(separator, ", ");
        text += "{\"items\": ";
        items.append_array(text, coder.items(entry));
        fmt::format_to(std::back_inserter(text), FMT_COMPILE(", \"bits\": {}}}"),
                       coder.bits(entry));
    }
    return text + "]}\n";
}

std::string explain_station(const Model& model, StationId station, const Names& station_names,
                            const Names& item_names) {
    const std::string name = output::printable(station_names[station]);
    const StationCode* code = model.code_of(station);
    if (code == nullptr)
        return fmt::format("{} has the network's code, since sharing is global.\n", name);
    return fmt::format(
               "{} has {} transactions of its own and {:.1f} borrowed; its code adds {:g} of the "
               "network's.\n",
               name, code->own_transactions,
               std::max(0.0, code->transactions - static_cast<double>(code->own_transactions)),
               model.network.back_off) +
           explain_borrowing(*code, station_names) +
           explain_patterns(model.network, *code, item_names);
}

}  // namespace tocsin::sharing
