// A coordinate search over the settings' choices. The masses are cheap to try and shift with every
// other setting, so they are chosen anew for each choice of the others.

#include <algorithm>
#include <array>

#include "held_out_sample.hpp"
#include "tocsin/output/progress.hpp"
#include "tocsin/sharing/fit.hpp"

namespace tocsin::sharing {
namespace {

using Member = double Settings::*;
using S = Settings;

constexpr std::array masses{&S::link_mass, &S::alike_mass, &S::network_mass, &S::smoothing};
constexpr std::array of_the_graph{&S::walk, &S::bandwidth, &S::link_power};
/// The ridge comes last, since every trial with one solves for the coefficients.
constexpr std::array tour{&S::recency,     &S::bandwidth,   &S::link_power, &S::walk,
                          &S::alike_power, &S::station_cap, &S::sample_cap, &S::bandwidth,
                          &S::link_power,  &S::ridge};
/// A setting changes only for more than this share of the cost, since less is chance.
constexpr double least_improvement = 0.001;

std::vector<double> choices_of(Member member, const FixedSettings& fixed) {
    if (fixed.has(member)) return {fixed.values().*member};
    std::vector<double> choices =
        std::ranges::find(all_settings(), member, &SettingInfo::member)->choices;
    // Whoever sets a bandwidth wants the links used.
    if (member == &S::link_mass && fixed.has(&S::bandwidth)) std::erase(choices, 0);
    return choices;
}

struct Trial {
    Settings settings;
    double cost;
};

Trial with_best_masses(HeldOutSample& sample, const FixedSettings& fixed, Settings settings,
                       int passes) {
    Trial best{settings, 0};
    for (int pass = 0; pass < passes; ++pass) {
        for (const Member mass : masses) {
            std::vector<Settings> trials;
            for (const double choice : choices_of(mass, fixed))
                trials.emplace_back(best.settings).*mass = choice;
            const std::vector<double> costs = sample.costs(trials);
            // The least mass that is as good as any: borrowing takes time, and blurs the patterns.
            const double enough = std::ranges::min(costs) * (1 + least_improvement / 4);
            const auto chosen =
                std::ranges::find_if(costs, [&](double cost) { return cost <= enough; });
            best = {trials[chosen - costs.begin()], *chosen};
        }
    }
    return best;
}

store::Arrays save(const Trial& best, std::size_t steps_done) {
    store::Arrays state = best.settings.to_arrays();
    state.put_value("cost", best.cost);
    state.put_value("steps_done", std::uint64_t{steps_done});
    return state;
}

}  // namespace

Settings validate(const Training& training, const FixedSettings& fixed, const store::Stage& stage) {
    const store::Arrays saved = stage.saved();
    std::size_t step = saved.empty() ? 0 : saved.get_value<std::uint64_t>("steps_done");
    if (step == tour.size()) return Settings::from_arrays(saved);

    HeldOutSample sample(training, choices_of(&S::bandwidth, fixed));
    stage.pause();
    Trial best{fixed.values(), 0};
    if (sample.empty()) {
        // With nothing to measure, a topology that was given is taken at its word.
        if (!fixed.has(&S::link_mass)) best.settings.link_mass = 1;
        return best.settings;
    }
    best = saved.empty() ? with_best_masses(sample, fixed, best.settings, 2)
                         : Trial{Settings::from_arrays(saved), saved.get_value<double>("cost")};
    output::Progress progress("validation", "settings", tour.size());
    while (step < tour.size()) {
        const Member member = tour[step++];
        if (!sample.has_links() && std::ranges::count(of_the_graph, member) > 0) continue;
        const Trial before = best;
        for (const double choice : choices_of(member, fixed)) {
            if (choice == before.settings.*member) continue;
            Settings settings = before.settings;
            settings.*member = choice;
            const Trial trial = with_best_masses(sample, fixed, settings, 1);
            if (trial.cost < std::min(best.cost, before.cost * (1 - least_improvement)))
                best = trial;
        }
        progress.update(static_cast<std::int64_t>(step));
        stage.reached(0, [&] { return save(best, step); });
    }
    stage.keep([&] { return save(best, step); });
    return best.settings;
}

}  // namespace tocsin::sharing
