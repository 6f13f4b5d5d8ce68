#include "tocsin/sharing/station_log.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "tocsin/core/tally.hpp"

namespace tocsin::sharing {

std::int64_t count_transactions(std::span<const Sample> samples) {
    std::int64_t total = 0;
    for (const Sample& sample : samples) total += sample.count;
    return total;
}

void make_station_set(std::vector<StationId>& stations) {
    if (stations.empty()) return;
    std::vector<bool> listed(std::ranges::max(stations) + 1);
    for (const StationId station : stations) listed[station] = true;
    stations.clear();
    for (StationId station = 0; station < listed.size(); ++station) {
        if (listed[station]) stations.push_back(station);
    }
}

StationLog::StationLog(parallel::Communicator ranks, const input::Transactions& transactions)
    : ranks_(std::move(ranks)),
      graph_(transactions.graph),
      item_count_(transactions.item_names.size()),
      homes_(transactions.homes),
      residents_(homes_.numbers_of(ranks_.rank())) {
    Millis first = std::numeric_limits<Millis>::max();
    Millis last = std::numeric_limits<Millis>::min();
    events_.values.reserve(transactions.sets.size());
    for (std::size_t i = 0; i < transactions.sets.size(); ++i) {
        events_.pad_to(transactions.stations[i]);
        events_.values.push_back({transactions.starts[i], sets_.intern(transactions.sets[i])});
        first = std::min(first, transactions.starts[i]);
        last = std::max(last, transactions.starts[i]);
    }
    events_.pad_to(transactions.station_names.size());
    period_ = {ranks_.min(first), ranks_.max(last) + 1};
}

std::span<const StationLog::Event> StationLog::events(StationId station, Period period) const {
    const std::span<const Event> all = events_[station];
    return {std::ranges::lower_bound(all, period.begin, {}, &Event::start),
            std::ranges::lower_bound(all, period.end, {}, &Event::start)};
}

Millis StationLog::cut(Period period, double share) const {
    const auto count_before = [&](Millis time) {
        std::int64_t count = 0;
        for (const StationId station : residents_)
            count += std::ssize(events(station, {period.begin, time}));
        return static_cast<double>(ranks_.sum(count));
    };
    const double total = count_before(period.end);
    // The earliest time with at least that share of the transactions before it.
    const auto quantile = [&](double wanted) {
        Period range = period;
        while (range.end - range.begin > 1) {
            const Millis middle = std::midpoint(range.begin, range.end);
            (count_before(middle) < wanted * total ? range.begin : range.end) = middle;
        }
        return range.end;
    };
    const Millis by_span =
        period.begin +
        static_cast<Millis>(share * static_cast<double>(period.end - 1 - period.begin)) + 1;
    const double found = count_before(by_span) / total;
    if (found < share / 2) return quantile(share);
    return 1 - found < (1 - share) / 4 ? std::min(by_span, quantile(share)) : by_span;
}

WeightedRows StationLog::pooled_rows(Period period) const {
    std::vector<Weight> weights(set_count());
    for (const StationId station : residents_) {
        for (const Event& event : events(station, period)) weights[event.set] += unit_weight;
    }
    WeightedRows rows;
    for (SetId set = 0; set < weights.size(); ++set) {
        if (weights[set] > 0) rows.push_back(items(set), weights[set]);
    }
    return parallel::spread_rows(ranks_, std::move(rows));
}

Samples StationLog::samples(std::span<const StationId> stations, Period period,
                            double recency) const {
    struct Counts {
        std::uint32_t plain;
        double recent;
    };
    const double decay = recency / static_cast<double>(period.end - period.begin);
    Tally<Counts> counts(set_count());
    Samples found;
    for (const StationId station : stations) {
        found.pad_to(station);
        const std::span<const Event> seen = events(station, period);
        double recent_total = 0;
        for (const Event& event : seen) {
            const double weight = 1 / (1 + decay * static_cast<double>(period.end - event.start));
            Counts& of_set = counts[event.set];
            of_set = {of_set.plain + 1, of_set.recent + weight};
            recent_total += weight;
        }
        counts.drain([&](SetId set, Counts of_set) {
            const double recent = of_set.recent / recent_total * static_cast<double>(seen.size());
            found.values.push_back({set, of_set.plain, static_cast<float>(recent), 0});
        });
    }
    found.pad_to(station_count());
    return found;
}

Samples StationLog::fetch(std::span<const StationId> stations, const Samples& at_home) {
    const int me = ranks_.rank();
    const Ragged<StationId> asked =
        ranks_.exchange(group_into_lists<StationId>(ranks_.size(), [&](const auto& emit) {
            for (const StationId station : stations) {
                if (homes_.owner(station) != me) emit(homes_.owner(station), station);
            }
        }));
    // Each itemset goes to a rank once, and the samples name it by its place in that message.
    Ragged<Sample> lent;
    Ragged<SetId> lent_sets;
    Ragged<std::uint32_t> lengths{asked.offsets, {}};
    Tally<SetId> places(asked.values.empty() ? 0 : set_count());
    for (std::size_t rank = 0; rank < asked.size(); ++rank) {
        for (const StationId station : asked[rank]) {
            lengths.values.push_back(static_cast<std::uint32_t>(at_home[station].size()));
            for (Sample sample : at_home[station]) {
                SetId& place = places[sample.set];
                if (place == 0) place = static_cast<SetId>(places.ids().size());
                sample.set = place - 1;
                lent.values.push_back(sample);
            }
        }
        lent.close_list();
        lent_sets.push_back(places.ids());
        places.clear();
    }
    Ragged<std::uint32_t> set_counts{indices<std::uint64_t>(lent_sets.size() + 1),
                                     lent_sets.lengths()};
    const std::vector<std::uint32_t> sets_from = ranks_.exchange(std::move(set_counts)).values;
    const Ragged<Item> sets = parallel::exchange_lists(ranks_, sets_.sets(), lent_sets);
    const std::vector<std::uint32_t> borrowed_lengths = ranks_.exchange(std::move(lengths)).values;
    Ragged<Sample> borrowed = ranks_.exchange(std::move(lent));

    std::vector<SetId> ids;
    for (std::size_t rank = 0, next_set = 0; rank < borrowed.size(); ++rank) {
        ids.clear();
        while (ids.size() < sets_from[rank]) ids.push_back(sets_.intern(sets[next_set++]));
        for (Sample& sample : borrowed[rank]) sample.set = ids[sample.set];
    }
    const Samples from_others = Samples::from_lengths(borrowed_lengths, std::move(borrowed.values));
    Samples found;
    std::size_t next = 0;
    for (const StationId station : stations) {
        found.pad_to(station);
        found.push_back(homes_.owner(station) == me ? at_home[station] : from_others[next++]);
    }
    found.pad_to(station_count());
    return found;
}

}  // namespace tocsin::sharing
