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
constexpr std::size_t telling_items = 6;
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

Likeness::Likeness(const StationLog& log, const Samples& at_home) : item_count_(log.item_count()) {
    Ragged<Share> mine;
    Tally<double> counts(item_count_);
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

double Likeness::overlap(StationId station, StationId other) const {
    const std::span<const Share> some = profiles_[station];
    const std::span<const Share> others = profiles_[other];
    double sum = 0;
    for (std::size_t i = 0, j = 0; i < some.size() && j < others.size();) {
        const Share a = some[i];
        const Share b = others[j];
        sum += a.item == b.item ? a.root * b.root : 0;
        i += a.item <= b.item ? 1 : 0;
        j += b.item <= a.item ? 1 : 0;
    }
    return sum;
}

// An alarm is telling if it is frequent at the station and raised at few others.
void Likeness::collect_suspects(StationId station, const Ragged<Neighbour>& by_item,
                                std::vector<StationId>& suspects) const {
    std::vector<Share> shares(profiles_[station].begin(), profiles_[station].end());
    const auto telling = [&](const Share& share) {
        const double rarity =
            static_cast<double>(profiles_.size()) / static_cast<double>(by_item[share.item].size());
        return std::pair(-share.root * stable_log2(1 + rarity), share.item);
    };
    const auto count = static_cast<std::ptrdiff_t>(std::min(shares.size(), telling_items));
    std::ranges::partial_sort(shares, shares.begin() + count, {}, telling);
    suspects.clear();
    for (const Share& share : std::span(shares).first(count)) {
        const std::span<const Neighbour> raisers = by_item[share.item];
        const auto own =
            std::ranges::lower_bound(raisers, std::pair(share.root, station), {}, by_closeness) -
            raisers.begin();
        const std::ptrdiff_t width = std::min<std::ptrdiff_t>(
            suspects_per_item * telling_items / count, std::ssize(raisers));
        const std::ptrdiff_t first =
            std::clamp<std::ptrdiff_t>(own - width / 2, 0, std::ssize(raisers) - width);
        for (const Neighbour& raiser : raisers.subspan(first, width))
            suspects.push_back(raiser.station);
    }
    std::ranges::sort(suspects);
    suspects.erase(std::unique(suspects.begin(), suspects.end()), suspects.end());
}

Ragged<Neighbour> Likeness::most_alike(std::span<const StationId> stations) const {
    const bool searches_whole = profiles_.size() <= small_network;
    Ragged<Neighbour> by_item;
    if (!searches_whole) {
        by_item = group_into_lists<Neighbour>(item_count_, [&](const auto& emit) {
            for (StationId station = 0; station < profiles_.size(); ++station) {
                for (const Share& share : profiles_[station])
                    emit(share.item, {station, share.root});
            }
        });
        for (Item item = 0; item < item_count_; ++item)
            std::ranges::sort(by_item[item], {}, by_closeness);
    }
    Ragged<Neighbour> rows;
    std::vector<StationId> suspects = indices(searches_whole ? profiles_.size() : 0);
    std::vector<float> roots(item_count_);
    std::vector<Neighbour> row;
    for (const StationId station : stations) {
        if (!searches_whole) collect_suspects(station, by_item, suspects);
        for (const Share& share : profiles_[station]) roots[share.item] = share.root;
        row.clear();
        for (const StationId other : suspects) {
            float sum = 0;
            for (const Share& share : profiles_[other]) sum += roots[share.item] * share.root;
            if (other != station && sum > 0) row.push_back({other, sum});
        }
        for (const Share& share : profiles_[station]) roots[share.item] = 0;
        keep_closest(row, alike_count);
        rows.pad_to(station);
        rows.push_back(row);
    }
    rows.pad_to(profiles_.size());
    return rows;
}

}  // namespace tocsin::sharing
