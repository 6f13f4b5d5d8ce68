#include "tocsin/sharing/likeness.hpp"

#include <algorithm>
#include <cmath>

#include "tocsin/core/log2.hpp"
#include "tocsin/core/tally.hpp"

namespace tocsin::sharing {
namespace {

constexpr std::size_t alike_count = 16;
/// A profile keeps a station's most frequent alarm types.
constexpr std::size_t profile_size = 48;
/// A network up to this size is searched whole.
constexpr std::size_t small_network = 1500;
constexpr std::ptrdiff_t telling_items = 6;
constexpr std::ptrdiff_t suspects_per_item = 32;

constexpr auto by_closeness = [](const Neighbour& other) {
    return std::pair(other.closeness, other.station);
};

}  // namespace

double whole_power(double base, double exponent) {
    double power = 1;
    for (int factors = static_cast<int>(exponent); factors > 0; --factors) power *= base;
    return power;
}

Likeness::Likeness(const StationLog& log, const Samples& at_home) : roots_(log.item_count()) {
    Ragged<Share> mine;
    Tally<double> counts(roots_.size());
    std::vector<Share> profile;
    for (const StationId station : log.residents()) {
        double total = 0;
        for (const Sample& sample : at_home[station]) {
            const ItemSpan items = log.items(sample.set);
            counts.update(items, [&](double& count) { count += sample.count; });
            total += static_cast<double>(items.size()) * sample.count;
        }
        profile.clear();
        counts.drain([&](Item item, double count) {
            profile.push_back({item, static_cast<float>(std::sqrt(count / total))});
        });
        if (profile.size() > profile_size) {
            std::ranges::nth_element(
                profile, profile.begin() + profile_size, {},
                [](const Share& share) { return std::pair(-share.root, share.item); });
            profile.resize(profile_size);
        }
        std::ranges::sort(profile, {}, &Share::item);
        mine.push_back(profile);
    }
    profiles_ = parallel::all_gather_lists(log.ranks(), mine);
}

void Likeness::measure(StationId station, std::span<Neighbour> others) const {
    for (const Share& share : profiles_[station]) roots_[share.item] = share.root;
    for (Neighbour& other : others) {
        // Whole numbers add up in any order, which lets the additions overlap.
        constexpr float scale = 1 << 24;
        std::int32_t sum = 0;
        for (const Share& share : profiles_[other.station])
            sum += static_cast<std::int32_t>(roots_[share.item] * share.root * scale);
        other.closeness = static_cast<float>(sum) / scale;
    }
    for (const Share& share : profiles_[station]) roots_[share.item] = 0;
}

// An alarm is telling if it is frequent at the station and raised at few others.
void Likeness::collect_suspects(StationId station, const Ragged<Neighbour>& by_item,
                                std::vector<Neighbour>& suspects) const {
    std::vector<Share> shares(profiles_[station].begin(), profiles_[station].end());
    const auto telling = [&](const Share& share) {
        const double rarity =
            static_cast<double>(profiles_.size()) / static_cast<double>(by_item[share.item].size());
        return std::pair(-share.root * stable_log2(1 + rarity), share.item);
    };
    const auto count = std::min(std::ssize(shares), telling_items);
    std::ranges::partial_sort(shares, shares.begin() + count, {}, telling);
    for (const Share& share : std::span(shares).first(count)) {
        const std::span<const Neighbour> raisers = by_item[share.item];
        const auto own =
            std::ranges::lower_bound(raisers, std::pair(share.root, station), {}, by_closeness) -
            raisers.begin();
        const std::ptrdiff_t width = std::min<std::ptrdiff_t>(
            suspects_per_item * telling_items / count, std::ssize(raisers));
        const std::ptrdiff_t first =
            std::clamp<std::ptrdiff_t>(own - width / 2, 0, std::ssize(raisers) - width);
        std::ranges::copy(raisers.subspan(first, width), std::back_inserter(suspects));
    }
    std::ranges::sort(suspects, {}, &Neighbour::station);
    suspects.erase(std::ranges::unique(suspects, {}, &Neighbour::station).begin(), suspects.end());
}

Ragged<Neighbour> Likeness::most_alike(std::span<const StationId> stations) const {
    const bool searches_whole = profiles_.size() <= small_network;
    Ragged<Neighbour> by_item;
    if (!searches_whole && !stations.empty()) {
        by_item = group_into_lists<Neighbour>(roots_.size(), [&](const auto& emit) {
            for (StationId station = 0; station < profiles_.size(); ++station) {
                for (const Share& share : profiles_[station])
                    emit(share.item, {station, share.root});
            }
        });
        for (Item item = 0; item < roots_.size(); ++item)
            std::ranges::sort(by_item[item], {}, by_closeness);
    }
    Ragged<Neighbour> rows;
    std::vector<Neighbour> row;
    for (const StationId station : stations) {
        row.clear();
        if (searches_whole) {
            for (StationId other = 0; other < profiles_.size(); ++other) row.push_back({other, 0});
        } else {
            collect_suspects(station, by_item, row);
        }
        measure(station, row);
        std::erase_if(row, [&](const Neighbour& other) {
            return other.station == station || other.closeness == 0;
        });
        keep_closest(row, alike_count);
        rows.pad_to(station);
        rows.push_back(row);
    }
    rows.pad_to(profiles_.size());
    return rows;
}

}  // namespace tocsin::sharing
