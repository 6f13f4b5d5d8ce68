#pragma once

#include <vector>

#include "tocsin/sharing/diffusion.hpp"
#include "tocsin/sharing/station_log.hpp"

namespace tocsin::sharing {

/// How alike stations are in the alarms that they raise: the overlap Σ √(p q) of their frequencies.
class Likeness {
public:
    /// Collective. `at_home` are the samples of the log's residents.
    Likeness(const StationLog& log, const Samples& at_home);

    [[nodiscard]] bool has_history(StationId station) const { return !profiles_[station].empty(); }

    /// Replaces the closeness of each of the others by its overlap with the station.
    void measure(StationId station, std::span<Neighbour> others) const;

    /// By station, the others that overlap most with each of `stations`, which are in rising order.
    /// A large network is not searched whole: only the stations that raise one of a station's most
    /// telling alarms about as often as it does are compared with it.
    [[nodiscard]] Ragged<Neighbour> most_alike(std::span<const StationId> stations) const;

private:
    struct Share {
        Item item;
        /// The square root of the frequency.
        float root;
    };

    void collect_suspects(StationId station, const Ragged<Neighbour>& by_item,
                          std::vector<Neighbour>& suspects) const;

    Ragged<Share> profiles_;
    /// By item; zero between uses.
    mutable std::vector<float> roots_;
};

/// `base` to a whole power, with 0⁰ = 1.
[[nodiscard]] double whole_power(double base, double exponent);

}  // namespace tocsin::sharing
