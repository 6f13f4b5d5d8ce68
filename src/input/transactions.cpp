#include "tocsin/input/transactions.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "by_station.hpp"
#include "tocsin/core/error.hpp"
#include "tocsin/input/limits.hpp"

namespace tocsin::input {
namespace {

struct Raise {
    Millis time;
    StationId station;
    Item type;
};

/// List s holds the alarms of the s-th station that is at home on this rank.
Ragged<Raise> bring_alarms_home(const parallel::Communicator& ranks, AlarmColumns alarms,
                                const parallel::Partition& homes) {
    alarms = {
        std::move(alarms.station), std::move(alarms.type), std::move(alarms.raised), {}, {}, {}};
    Ragged<Raise> by_station =
        group_into_lists<Raise>(homes.end(ranks.size() - 1), [&](const auto& emit) {
            for (std::size_t row = 0; row < alarms.size(); ++row) {
                const StationId station = alarms.station[row];
                emit(station, Raise{alarms.raised[row], station, alarms.type[row]});
            }
        });
    alarms = {};
    return send_home(ranks, std::move(by_station), homes);
}

/// Exports come oldest or newest first, and then need no sorting.
void sort_by_time(std::span<Raise> raises) {
    if (std::ranges::is_sorted(raises, {}, &Raise::time)) return;
    if (std::ranges::is_sorted(raises, std::greater(), &Raise::time)) {
        std::ranges::reverse(raises);
    } else {
        std::ranges::sort(raises, {}, &Raise::time);
    }
}

Millis window_start(Millis time, const Windowing& windowing) {
    if (windowing.kind == Windowing::Kind::burst) return time;
    const Millis phase = time % windowing.length;
    return time - (phase < 0 ? phase + windowing.length : phase);
}

void cut_into_windows(Ragged<Raise> by_station, const Windowing& windowing, Transactions& result) {
    // Room that is reserved and never touched costs no memory; growing would.
    const std::size_t most = by_station.values.size();
    Ragged<Item>& sets = result.sets;
    sets.values.reserve(most);
    sets.offsets.reserve(most + 1);
    result.stations.reserve(most);
    result.starts.reserve(most);

    std::vector<std::size_t> last_window(result.item_names.size(), 0);
    for (std::size_t list = 0; list < by_station.size(); ++list) {
        const std::span<Raise> raises = by_station[list];
        sort_by_time(raises);
        for (auto raise = raises.begin(); raise != raises.end(); sets.close_list()) {
            const Millis start = window_start(raise->time, windowing);
            result.stations.push_back(raise->station);
            result.starts.push_back(start);
            const std::size_t window = result.starts.size();
            for (; raise != raises.end() && raise->time - start < windowing.length; ++raise) {
                if (std::exchange(last_window[raise->type], window) == window) continue;
                sets.values.push_back(raise->type);
            }
        }
    }
}

void refuse_huge_windows(const Transactions& result) {
    for (std::size_t row = 0; row < result.sets.size(); ++row) {
        if (result.sets[row].size() <= limits::items_in_a_set) continue;
        throw bad_input(
            "station '{}' raises {} alarm types in one window, and the limit is {}; try "
            "--mask-numbers or a shorter --window",
            result.station_names[result.stations[row]], result.sets[row].size(),
            limits::items_in_a_set);
    }
}

/// Sorts distinct items below `capacity` through a bitmap, which mispredicts no comparisons.
class BitmapSorter {
public:
    static constexpr std::size_t capacity = 64 * 64;

    void sort(std::span<Item> items) {
        std::uint64_t filled_words = 0;
        for (const Item item : items) {
            words_[item / 64] |= std::uint64_t{1} << (item % 64);
            filled_words |= std::uint64_t{1} << (item / 64);
        }
        auto next = items.begin();
        for (; filled_words != 0; filled_words &= filled_words - 1) {
            const int word = std::countr_zero(filled_words);
            for (auto bits = std::exchange(words_[word], 0); bits != 0; bits &= bits - 1) {
                *next++ = 64 * word + std::countr_zero(bits);
            }
        }
    }

private:
    std::array<std::uint64_t, 64> words_{};
};

void number_items_by_support(const parallel::Communicator& ranks, Transactions& result) {
    std::vector<std::int64_t> support(result.item_names.size());
    for (const Item item : result.sets.values) ++support[item];
    ranks.sum_each(support);

    std::vector<Item> order = indices(support.size());
    std::ranges::stable_sort(order, std::greater(), [&](Item item) { return support[item]; });
    std::vector<Item> new_id(order.size());
    Names names(order.size());
    for (Item id = 0; id < order.size(); ++id) {
        new_id[order[id]] = id;
        names[id] = std::move(result.item_names[order[id]]);
    }
    result.item_names = std::move(names);

    for (Item& item : result.sets.values) item = new_id[item];
    BitmapSorter sorter;
    for (std::size_t row = 0; row < result.sets.size(); ++row) {
        if (order.size() <= BitmapSorter::capacity) {
            sorter.sort(result.sets[row]);
        } else {
            std::ranges::sort(result.sets[row]);
        }
    }
}

}  // namespace

Transactions make_transactions(const parallel::Communicator& ranks, ParsedInput input,
                               const Windowing& windowing) {
    Transactions result;
    result.item_names = std::move(input.item_names);
    result.station_names = std::move(input.station_names);
    result.graph = std::move(input.graph);
    result.rows = input.rows;
    result.homes = homes_of(ranks, input.alarms.station, result.station_names.size());
    result.sets = std::move(input.sets);
    if (result.is_log()) {
        cut_into_windows(bring_alarms_home(ranks, std::move(input.alarms), result.homes), windowing,
                         result);
        ranks.together([&] { refuse_huge_windows(result); });
    }
    number_items_by_support(ranks, result);
    return result;
}

}  // namespace tocsin::input
