#include "model_options.hpp"

namespace tocsin::cli {

using codetable::Effort;
using codetable::Search;

void SearchOptions::declare(Options& options) {
    options.group("Search");
    options.choice<Search>("--search", settings_.search, "How patterns are searched for",
                           {{"slim", Search::slim}, {"krimp", Search::krimp}});
    options.choice<Effort>(
        "--effort", effort_, "How long Slim looks for a smaller table (default: normal)",
        {{"low", Effort::low}, {"normal", Effort::normal}, {"high", Effort::high}});
    options.choice<bool>("--candidates", closed_only_, "Krimp's frequent itemsets (default: all)",
                         {{"all", false}, {"closed", true}});
    options.add(
        {"--min-support", "N|P%", "The least support of Krimp's candidates (default: 1)"},
        [this](const std::string& text) { min_support_ = counting::MinSupport::parse(text); });
    options.integer("--max-candidates", settings_.max_candidates,
                    "Refuse a Krimp run with more candidates", 1);
}

void SearchOptions::check() const {
    if (settings_.search == Search::slim && (closed_only_ || min_support_)) {
        throw bad_input(
            "--min-support and --candidates need --search krimp; Slim has no threshold");
    }
    if (settings_.search == Search::krimp && effort_)
        throw bad_input("--effort is for --search slim");
}

codetable::SearchSettings SearchOptions::settings(bool for_log) const {
    codetable::SearchSettings settings = settings_;
    settings.effort = effort_.value_or(settings.effort);
    settings.closed_only = closed_only_.value_or(settings.closed_only);
    settings.min_support = min_support_.value_or(settings.min_support);
    // What happened once is no pattern.
    settings.least_usage = for_log ? 2 * unit_weight : 0;
    settings.shows_progress = true;
    return settings;
}

void declare_sharing_settings(Options& options, sharing::FixedSettings& fixed) {
    options.group("Sharing (chosen by validation unless given)");
    for (const sharing::SettingInfo& info : sharing::all_settings()) {
        const bool is_walk = info.member == &sharing::Settings::walk;
        const char* value_name = is_walk ? "classic|max-entropy" : info.is_whole ? "N" : "X";
        options.add({info.option(), value_name, std::string(info.help)},
                    [&fixed, &info, is_walk](const std::string& text) {
                        if (is_walk) {
                            if (text != "classic" && text != "max-entropy")
                                throw bad_input("expected classic|max-entropy");
                            fixed.fix(info.member, text == "classic" ? 0 : 1);
                        } else if (info.is_whole) {
                            const auto bound = [](double limit) {
                                return static_cast<std::int64_t>(limit);
                            };
                            fixed.fix(info.member, static_cast<double>(parse_integer(
                                                       text, bound(info.least), bound(info.most))));
                        } else {
                            fixed.fix(info.member, parse_real(text, info.least, info.most));
                        }
                    });
    }
}

}  // namespace tocsin::cli
