#include "tocsin/sharing/evaluation.hpp"

#include <algorithm>

#include "tocsin/core/log.hpp"
#include "tocsin/output/text.hpp"
#include "tocsin/sharing/results.hpp"

namespace tocsin::sharing {
namespace {

constexpr std::string_view whole_kernel = "kernel";
constexpr std::string_view without_links = "kernel without links";

struct Variant {
    std::string_view name;
    Sharing sharing;
    FixedSettings fixed;
};

std::vector<Variant> variants(const FixedSettings& fixed, bool has_links) {
    using S = Settings;
    std::vector<Variant> all{{"global", Sharing::global, fixed},
                             {"isolated", Sharing::isolated, fixed}};
    const auto add = [&](std::string_view name) -> FixedSettings& {
        return all.emplace_back(Variant{name, Sharing::kernel, fixed}).fixed;
    };
    add(whole_kernel);
    if (has_links) add(without_links).fix(&S::bandwidth, 0).fix(&S::link_mass, 0);
    add("kernel without content").fix(&S::alike_mass, 0).fix(&S::link_power, 0);
    add("kernel without back-off").fix(&S::network_mass, 0);
    add("kernel without damping")
        .fix(&S::sample_cap, no_cap)
        .fix(&S::station_cap, no_cap)
        .fix(&S::ridge, 0);
    add("kernel without recency").fix(&S::recency, 0);
    return all;
}

/// Sums over stations, in fixed point: four for each band of history, and four for the truth.
class Totals {
public:
    Totals() : sums_(4 * (history_bands.size() + 1)) {}
    explicit Totals(std::vector<std::int64_t> sums) : sums_(std::move(sums)) {}

    [[nodiscard]] std::vector<std::int64_t>& sums() { return sums_; }

    void add_bits(std::int64_t history, std::int64_t transactions, double bits) {
        const auto band =
            std::ranges::upper_bound(history_bands, history) - history_bands.begin() - 1;
        const auto count = static_cast<double>(transactions);
        add(band, {1, count, bits, bits / count});
    }

    void add_recovery(double precision, double recall) {
        const double f1 =
            precision + recall > 0 ? 2 * precision * recall / (precision + recall) : 0;
        add(history_bands.size(), {1, precision, recall, f1});
    }

    [[nodiscard]] HeldOutBits bits(std::size_t first_band, std::size_t end_band) const {
        const auto [stations, transactions, total, means] = sum(first_band, end_band);
        if (stations == 0) return {};
        return {static_cast<std::int64_t>(stations), static_cast<std::int64_t>(transactions),
                total / transactions, means / stations};
    }

    [[nodiscard]] std::optional<Recovery> recovery() const {
        const auto [stations, precision, recall, f1] =
            sum(history_bands.size(), history_bands.size() + 1);
        if (stations == 0) return std::nullopt;
        return Recovery{precision / stations, recall / stations, f1 / stations};
    }

private:
    using Group = std::array<double, 4>;

    void add(std::size_t group, const Group& values) {
        for (std::size_t i = 0; i < values.size(); ++i)
            sums_[4 * group + i] += to_weight(values[i]);
    }

    [[nodiscard]] Group sum(std::size_t first, std::size_t end) const {
        Group total{};
        for (std::size_t i = 4 * first; i < 4 * end; ++i) total[i % 4] += to_real(sums_.at(i));
        return total;
    }

    std::vector<std::int64_t> sums_;
};

Totals measure(const Training& training, const Model& model, const Ragged<ItemSpan>& truth) {
    StationLog& log = training.log;
    std::vector<StationId> stations =
        model.sharing == Sharing::global ? log.residents() : std::vector<StationId>();
    for (const StationCode& code : model.codes) stations.push_back(code.station);
    const Samples earlier = log.fetch(stations, log.samples(log.residents(), training.period));
    const Samples later =
        log.fetch(stations, log.samples(log.residents(), {training.period.end, log.period().end}));

    Totals totals;
    Coder coder(model.network);
    for (const StationId station : stations) {
        coder.select(model.code_of(station));
        double bits = 0;
        for (const Sample& sample : later[station])
            bits += sample.count * coder.bits_of_set(log.items(sample.set));
        if (!later[station].empty())
            totals.add_bits(count_transactions(earlier[station]),
                            count_transactions(later[station]), bits);
        if (truth[station].empty()) continue;
        const std::vector<PatternUsage> found = patterns_of(model.network, model.code_of(station));
        const auto hits =
            static_cast<double>(std::ranges::count_if(found, [&](const PatternUsage& pattern) {
                return std::ranges::any_of(truth[station], [&](ItemSpan planted) {
                    return std::ranges::equal(planted, pattern.items);
                });
            }));
        totals.add_recovery(found.empty() ? 0 : hits / static_cast<double>(found.size()),
                            hits / static_cast<double>(truth[station].size()));
    }
    log.ranks().sum_each(totals.sums());
    return totals;
}

output::JsonObject& put_bits(output::JsonObject& json, const HeldOutBits& bits) {
    return json.set("stations", bits.stations)
        .set("transactions", bits.transactions)
        .set("bits_per_transaction", bits.per_transaction)
        .set("station_mean_bits", bits.station_mean);
}

std::string band_name(std::size_t band) {
    if (band + 1 == history_bands.size()) return fmt::format("{}+", history_bands[band]);
    const std::int64_t last = history_bands[band + 1] - 1;
    return last == history_bands[band] ? std::to_string(last)
                                       : fmt::format("{}-{}", history_bands[band], last);
}

std::string judge_links(const std::vector<Outcome>& outcomes) {
    const auto without = std::ranges::find(outcomes, without_links, &Outcome::name);
    if (without == outcomes.end())
        return "There is no topology; give one with --topology or --stations.\n";
    const double saved =
        1 - std::ranges::find(outcomes, whole_kernel, &Outcome::name)->overall.station_mean /
                without->overall.station_mean;
    if (without->overall.station_mean == 0 || saved < 0.01)
        return "The topology does not help: it saves under 1% of a station's bits.\n";
    return fmt::format("The topology helps: it saves {:.1f}% of a station's bits.\n", 100 * saved);
}

}  // namespace

std::vector<Outcome> evaluate(const Training& training, const FixedSettings& fixed,
                              const Truth& truth, const store::Stage& stage) {
    std::vector<Outcome> outcomes;
    for (const Variant& variant : variants(fixed, !training.log.graph().links.empty())) {
        const store::Stage part = stage.part(std::to_string(outcomes.size()));
        Outcome& outcome = outcomes.emplace_back();
        outcome.name = variant.name;
        if (variant.sharing == Sharing::kernel)
            outcome.settings = validate(training, variant.fixed, part.part("validation"));
        store::Arrays state = part.saved();
        if (state.empty()) {
            log::info("evaluating {}", variant.name);
            const store::Stage stations = part.part("stations");
            const Model model = fit_model(training, variant.sharing,
                                          outcome.settings.value_or(Settings()), stations);
            state.put(
                "sums",
                measure(training, model, truth.by_station(training.log.station_count())).sums());
            part.keep([&] { return state; });
            stations.keep([] { return store::Arrays(); });
        }
        const Totals totals(state.get<std::int64_t>("sums"));
        outcome.overall = totals.bits(0, history_bands.size());
        for (std::size_t band = 0; band < history_bands.size(); ++band)
            outcome.by_history[band] = totals.bits(band, band + 1);
        outcome.recovery = totals.recovery();
    }
    return outcomes;
}

std::vector<output::JsonObject> outcomes_as_json(const std::vector<Outcome>& outcomes) {
    std::vector<output::JsonObject> all;
    for (const Outcome& outcome : outcomes) {
        output::JsonObject& json =
            put_bits(all.emplace_back().set("name", outcome.name), outcome.overall);
        if (outcome.recovery) {
            json.set("precision", outcome.recovery->precision)
                .set("recall", outcome.recovery->recall)
                .set("f1", outcome.recovery->f1);
        }
        std::vector<output::JsonObject> bands;
        for (std::size_t band = 0; band < history_bands.size(); ++band) {
            if (outcome.by_history[band].stations == 0) continue;
            put_bits(bands.emplace_back().set("training_transactions", band_name(band)),
                     outcome.by_history[band]);
        }
        json.set("by_history", bands);
        if (outcome.settings) json.set("settings", settings_as_json(*outcome.settings));
    }
    return all;
}

std::string describe_outcomes(const std::vector<Outcome>& outcomes) {
    std::vector<std::vector<std::string>> rows{{"all", "stations"}};
    for (const Outcome& outcome : outcomes) {
        const bool is_first = rows.size() == 1;
        rows.emplace_back();
        const auto add = [&](const std::string& heading, double value) {
            if (is_first && !heading.empty()) rows.front().push_back(heading);
            rows.back().push_back(fmt::format("{:.3f}", value));
        };
        add("", outcome.overall.per_transaction);
        add("", outcome.overall.station_mean);
        for (std::size_t band = 0; band < history_bands.size(); ++band) {
            if (outcome.by_history[band].stations > 0)
                add(band_name(band), outcome.by_history[band].station_mean);
        }
        if (outcome.recovery) {
            add("precision", outcome.recovery->precision);
            add("recall", outcome.recovery->recall);
            add("F1", outcome.recovery->f1);
        }
        rows.back().push_back(outcome.name);
    }
    rows.front().emplace_back("model");
    return "Held-out bits a transaction: of all transactions, as the mean over stations, and as "
           "that mean by\n"
           "how many transactions a station had in training.\n" +
           output::format_table(rows) + judge_links(outcomes);
}

}  // namespace tocsin::sharing
