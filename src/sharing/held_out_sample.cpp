#include "held_out_sample.hpp"

#include <algorithm>
#include <numeric>

#include "tocsin/core/hash.hpp"
#include "tocsin/core/log2.hpp"

namespace tocsin::sharing {
namespace {

constexpr double early_share = 0.75;
/// The sample ends at this many stations, or once they have this many held-out samples.
constexpr std::size_t most_sampled_stations = 1024;
constexpr std::int64_t enough_held_out_samples = 8000;
/// So that a few loud stations do not fill the sample.
constexpr std::int64_t most_counted_per_station = 64;

}  // namespace

HeldOutSample::HeldOutSample(const Training& training, std::vector<double> bandwidths)
    : log_(training.log),
      dictionary_(log_.item_count(), training.dictionary.patterns),
      covers_(log_, dictionary_),
      graph_(log_.graph(), log_.station_count()),
      early_period_{training.period.begin, log_.cut(training.period, early_share)},
      late_period_{early_period_.end, training.period.end},
      early_(log_.samples(log_.residents(), early_period_)),
      likeness_(log_, early_),
      groups_(log_, graph_, early_),
      bandwidths_(std::move(bandwidths)),
      by_entry_(dictionary_.id_count()) {
    choose_stations();
    find_lenders();
}

void HeldOutSample::choose_stations() {
    const Samples late = log_.samples(log_.residents(), late_period_);
    std::vector<std::int64_t> sizes(log_.station_count());
    for (const StationId station : log_.residents()) sizes[station] = std::ssize(late[station]);
    log_.ranks().sum_each(sizes);
    std::vector<StationId> drawn = indices(sizes.size());
    std::erase_if(drawn, [&](StationId station) { return sizes[station] == 0; });
    // In short runs, since stations that are named alike tend to have the same lenders.
    std::ranges::stable_sort(
        drawn, {}, [](StationId station) { return stable_hash(std::uint64_t{station / 8}); });
    drawn.resize(std::min(drawn.size(), most_sampled_stations));

    std::int64_t samples = 0;
    for (const StationId station : drawn) {
        if (samples >= enough_held_out_samples) break;
        samples += std::min(sizes[station], most_counted_per_station);
        ++station_count_;
        if (!late[station].empty()) stations_.push_back(station);
    }
    std::ranges::sort(stations_);
    for (const StationId station : stations_) {
        double transactions = 0;
        for (const Sample& sample : late[station]) {
            by_entry_.update(covers_.cover(sample.set),
                             [&](double& uses) { uses += sample.count; });
            transactions += sample.count;
        }
        by_entry_.drain([&](EntryId entry, double uses) {
            targets_.values.push_back({entry, static_cast<std::uint32_t>(uses)});
        });
        targets_.close_list();
        transactions_.push_back(transactions);
    }
}

void HeldOutSample::find_lenders() {
    lenders_ = stations_;
    alike_ = likeness_.most_alike(stations_);
    for (const Neighbour& lender : alike_.values) lenders_.push_back(lender.station);
    for (const Walk walk : {Walk::classic, Walk::max_entropy}) {
        auto& linked = linked_by_walk_[static_cast<int>(walk)];
        linked = diffusion_rows(log_.ranks(), graph_, walk, bandwidths_, stations_);
        for (const Ragged<Neighbour>& rows : linked) {
            for (const Neighbour& lender : rows.values) lenders_.push_back(lender.station);
        }
    }
    make_station_set(lenders_);
    lenders_ = groups_.completed(lenders_);
    early_ = log_.fetch(lenders_, early_);
}

void HeldOutSample::update(const Settings& settings) {
    const auto differs = [&](auto... members) {
        return !current_ || ((*current_.*members != settings.*members) || ...);
    };
    using S = Settings;
    const bool lends_anew = differs(&S::sample_cap, &S::station_cap, &S::ridge) ||
                            (settings.ridge > 0 && differs(&S::walk, &S::bandwidth));
    if (lends_anew) update_lent_usages(settings);
    if (differs(&S::recency)) update_own_part(settings.recency);
    if (lends_anew || differs(&S::walk, &S::bandwidth, &S::link_power)) {
        const auto bandwidth =
            std::ranges::find(bandwidths_, settings.bandwidth) - bandwidths_.begin();
        const Ragged<Neighbour>& linked =
            linked_by_walk_[static_cast<int>(settings.walk_kind())].at(bandwidth);
        by_link_ = borrowed_part([&](StationId station) {
            return loans_by_link(station, linked[station], likeness_, settings.link_power);
        });
    }
    if (lends_anew || differs(&S::alike_power)) {
        by_likeness_ = borrowed_part([&](StationId station) {
            return loans_by_likeness(alike_[station], early_, settings.alike_power);
        });
    }
    current_ = settings;
}

void HeldOutSample::update_lent_usages(const Settings& settings) {
    fit_coefficients(log_, graph_, groups_, settings, lenders_, early_);
    lent_usages_.clear();
    for (const StationId lender : lenders_) {
        for (const Sample& sample : early_[lender]) {
            by_entry_.update(covers_.cover(sample.set),
                             [&](double& usage) { usage += sample.coefficient; });
        }
        lent_usages_.pad_to(lender);
        by_entry_.drain([&](EntryId entry, double usage) {
            lent_usages_.values.push_back({entry, static_cast<float>(usage)});
        });
        lent_usages_.close_list();
    }
    double transactions = 0;
    network_usages_ = covers_.network_usages(stations_, early_, transactions);
    network_sum_ = std::accumulate(network_usages_.begin(), network_usages_.end(), 0.0);
}

void HeldOutSample::append_to_part(std::size_t index, double sum, Part& part) {
    part.sums.push_back(sum);
    for (const Target& target : targets_[index])
        part.usages.push_back(by_entry_.peek(target.entry));
    by_entry_.clear();
}

void HeldOutSample::update_own_part(double recency) {
    const Samples own = log_.samples(stations_, early_period_, recency);
    own_ = {};
    for (std::size_t i = 0; i < stations_.size(); ++i) {
        double sum = 0;
        for (const Sample& sample : own[stations_[i]]) {
            by_entry_.update(covers_.cover(sample.set), [&](double& usage) {
                usage += sample.recent_count;
                sum += sample.recent_count;
            });
        }
        append_to_part(i, sum, own_);
    }
}

template <typename LoansOf>
HeldOutSample::Part HeldOutSample::borrowed_part(const LoansOf& loans_of) {
    Part part;
    for (std::size_t i = 0; i < stations_.size(); ++i) {
        double sum = 0;
        for (const auto& [lender, factor] : loans_of(stations_[i])) {
            for (const auto& [entry, usage] : lent_usages_[lender]) {
                by_entry_[entry] += factor * usage;
                sum += factor * usage;
            }
        }
        append_to_part(i, sum, part);
    }
    return part;
}

std::vector<double> HeldOutSample::costs(std::span<const Settings> trials) {
    // For each trial: the bits of all transactions, and the sum of the stations' means.
    std::vector<std::int64_t> sums;
    for (const Settings& settings : trials) {
        update(settings);
        const double smoothing = settings.smoothing / (dictionary_.id_count() + 1);
        std::int64_t all_bits = 0;
        std::int64_t mean_bits = 0;
        for (std::size_t i = 0; i < stations_.size(); ++i) {
            const double link_mass = link_mass_of(stations_[i], likeness_, settings);
            const auto mix = [&](std::vector<double> Part::*field, std::size_t at, double network) {
                return (own_.*field)[at] + link_mass * (by_link_.*field)[at] +
                       settings.alike_mass * (by_likeness_.*field)[at] +
                       settings.network_mass * network;
            };
            const double log_total =
                stable_log2(mix(&Part::sums, i, network_sum_) + settings.smoothing);
            double bits = 0;
            for (auto at = targets_.offsets[i]; at < targets_.offsets[i + 1]; ++at) {
                const auto [entry, uses] = targets_.values[at];
                bits += uses *
                        (log_total -
                         stable_log2(mix(&Part::usages, at, network_usages_[entry]) + smoothing));
            }
            all_bits += static_cast<std::int64_t>(bits * codetable::one_bit);
            mean_bits += static_cast<std::int64_t>(bits / transactions_[i] * codetable::one_bit);
        }
        sums.insert(sums.end(), {all_bits, mean_bits});
    }
    log_.ranks().sum_each(sums);
    std::vector<double> products;
    for (std::size_t i = 0; i < sums.size(); i += 2) {
        products.push_back(codetable::real_bits(sums[i]) * codetable::real_bits(sums[i + 1]));
    }
    return products;
}

}  // namespace tocsin::sharing
