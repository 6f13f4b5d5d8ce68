#include "patch.hpp"

#include <algorithm>
#include <cmath>

namespace tocsin::sharing {
namespace {

/// Series end at terms this small, relative to the source's own value.
constexpr double tolerance = 1e-5;

/// The Chebyshev coefficients of exp(z (x - 1)) on [-1, 1]: (2 - [k = 0]) e^-z I_k(z). The Bessel
/// functions come from Miller's backward recurrence, scaled so that the coefficients sum to 1.
std::vector<double> chebyshev_coefficients(double z, double least) {
    std::vector<double> bessel(static_cast<std::size_t>(9 * std::sqrt(z)) + 18);
    bessel[bessel.size() - 2] = 1e-280;
    for (std::size_t k = bessel.size() - 2; k > 0; --k) {
        bessel[k - 1] = bessel[k + 1] + 2 * static_cast<double>(k) / z * bessel[k];
    }
    double total = 0;
    for (std::size_t k = 0; k < bessel.size(); ++k) total += bessel[k] *= k == 0 ? 1 : 2;
    for (double& coefficient : bessel) coefficient /= total;
    while (bessel.size() > 1 && bessel.back() < least) bessel.pop_back();
    return bessel;
}

void add_scaled(const std::vector<double>& in, double scale, std::vector<double>& out) {
    for (std::size_t i = 0; i < in.size(); ++i) out[i] += scale * in[i];
}

void keep_in_range(double largest, std::vector<double>& values, int& exponent) {
    constexpr int step = 256;
    if (largest < 0x1p256) return;
    for (double& value : values) value = std::ldexp(value, -step);
    exponent += step;
}

}  // namespace

double normalise(Scaled between, Scaled first, Scaled second) {
    const double squared =
        std::ldexp((between.value / first.value) * (between.value / second.value),
                   2 * between.exponent - first.exponent - second.exponent);
    return between.value > 0 ? std::min(1.0, std::sqrt(squared)) : 0;
}

void Patch::grow_from(std::uint32_t source) {
    places_.clear();
    links_.clear();
    expanded_.clear();
    places_[source] = 1;
    for (std::uint32_t place = 0; place < vertices().size(); ++place) expand(place, source);
    degrees_.clear();
    for (const std::uint32_t vertex : vertices()) degrees_.push_back(graph_.degree(vertex));
    if (walk_ == Walk::max_entropy) lump_missing_neighbours();
}

void Patch::expand(std::uint32_t place, std::uint32_t source) {
    const auto arcs = graph_.arcs(vertices()[place]);
    // Reading all of a hub's links for each of its neighbours would take quadratic time. In the
    // classic walk next to nothing passes through a hub; in the other, some of its links will do.
    const bool is_hub = place > 0 && arcs.size() > patch_size;
    expanded_.push_back(!is_hub);
    if (is_hub) link_to_earlier_hubs(place);
    if (is_hub && walk_ == Walk::classic) return;
    const std::size_t first =
        is_hub ? std::ranges::lower_bound(arcs, source, {}, &Adjacency::Arc::to) - arcs.begin() : 0;
    for (std::size_t i = 0; i < (is_hub ? patch_size : arcs.size()); ++i) {
        const Adjacency::Arc& arc =
            arcs[first + i < arcs.size() ? first + i : first + i - arcs.size()];
        std::uint32_t other = places_.peek(arc.to);
        if (other == 0 && (place == 0 || vertices().size() < patch_size)) {
            std::uint32_t& added = places_[arc.to];
            other = added = static_cast<std::uint32_t>(vertices().size());
        }
        // A link is taken from its earlier end, unless that is a hub.
        if (other == 0 || is_hub || (other - 1 < place && expanded_[other - 1])) continue;
        links_.push_back({other - 1, place, arc.weight});
    }
}

void Patch::link_to_earlier_hubs(std::uint32_t place) {
    for (std::uint32_t earlier = 0; earlier < place; ++earlier) {
        if (!expanded_[earlier]) link_if_adjacent(earlier, place);
    }
}

void Patch::link_if_adjacent(std::uint32_t earlier, std::uint32_t place) {
    const auto arcs = graph_.arcs(vertices()[place]);
    const auto arc = std::ranges::lower_bound(arcs, vertices()[earlier], {}, &Adjacency::Arc::to);
    if (arc != arcs.end() && arc->to == vertices()[earlier])
        links_.push_back({earlier, place, arc->weight});
}

// The maximal-entropy walk lingers at hubs, so their size must count. For it, any number of leaves
// act as one whose link has the root of the sum of their squared weights.
void Patch::lump_missing_neighbours() {
    std::vector<double> missing;
    for (const std::uint32_t vertex : vertices()) missing.push_back(graph_.squared_weights(vertex));
    for (const Link& link : links_) {
        missing[link.a] -= link.weight * link.weight;
        missing[link.b] -= link.weight * link.weight;
    }
    for (std::uint32_t place = 0; place < missing.size(); ++place) {
        if (missing[place] < 1e-9) continue;
        links_.push_back(
            {place, static_cast<std::uint32_t>(degrees_.size()), std::sqrt(missing[place])});
        degrees_.push_back(0);
    }
}

void Patch::induce(std::span<const std::uint32_t> members) {
    places_.clear();
    links_.clear();
    degrees_.assign(members.size(), 0);
    for (std::uint32_t place = 0; place < members.size(); ++place) {
        places_[members[place]] = place + 1;
        for (std::uint32_t earlier = 0; earlier < place; ++earlier)
            link_if_adjacent(earlier, place);
    }
    for (const Link& link : links_) {
        degrees_[link.a] += link.weight;
        degrees_[link.b] += link.weight;
    }
}

void Patch::add_neighbours(const std::vector<double>& in, double scale,
                           std::vector<double>& out) const {
    for (const Link& link : links_) {
        const double weight = scale * link.weight;
        out[link.a] += weight * in[link.b];
        out[link.b] += weight * in[link.a];
    }
}

std::vector<Column> Patch::columns(std::size_t source, std::span<const double> bandwidths) const {
    return walk_ == Walk::classic ? classic_columns(source, bandwidths)
                                  : max_entropy_columns(source, bandwidths);
}

// With the spectrum of L = D - A in [0, 2h], exp(-βL) is a Chebyshev series in I - L / h. It needs
// about √(βh) terms, which stays small even at a hub.
std::vector<Column> Patch::classic_columns(std::size_t source,
                                           std::span<const double> bandwidths) const {
    const double half_width = std::max(std::ranges::max(degrees_), 1e-3);
    std::vector<std::vector<double>> series;
    std::size_t terms = 0;
    for (const double bandwidth : bandwidths) {
        // The source's own value is above one over the patch's size.
        const double z = std::max(bandwidth * half_width, 1e-9);
        series.push_back(
            chebyshev_coefficients(z, tolerance / static_cast<double>(degrees_.size())));
        terms = std::max(terms, series.back().size());
    }
    std::vector<Column> result(bandwidths.size(), {std::vector<double>(degrees_.size()), 0});
    std::vector<double> previous(degrees_.size());
    std::vector<double> current(degrees_.size());
    current[source] = 1;
    for (std::size_t k = 0; k < terms; ++k) {
        for (std::size_t b = 0; b < series.size(); ++b) {
            if (k < series[b].size()) add_scaled(current, series[b][k], result[b].values);
        }
        const double twice = k == 0 ? 1 : 2;
        for (std::size_t i = 0; i < current.size(); ++i) {
            previous[i] = twice * (1 - degrees_[i] / half_width) * current[i] - previous[i];
        }
        add_neighbours(current, twice / half_width, previous);
        std::swap(previous, current);
    }
    return result;
}

// L = λ₁I - A, and normalising cancels exp(-βλ₁), so exp(βA) is enough and λ₁ is never needed. Its
// Taylor series has no negative terms, so nothing cancels.
std::vector<Column> Patch::max_entropy_columns(std::size_t source,
                                               std::span<const double> bandwidths) const {
    const double widest = std::ranges::max(bandwidths);
    std::vector<double> term(degrees_.size());
    std::vector<double> next(degrees_.size());
    term[source] = 1;
    // The terms are those of the widest bandwidth; the others take a shrinking share of each.
    int exponent = 0;
    std::vector<Column> sums(bandwidths.size(), {term, 0});
    std::vector<Scaled> shares(bandwidths.size(), {1, 0});
    for (int order = 1; widest > 0; ++order) {
        std::ranges::fill(next, 0);
        add_neighbours(term, widest / order, next);
        std::swap(term, next);
        const double largest = std::ranges::max(term);
        bool goes_on = false;
        for (std::size_t b = 0; b < sums.size(); ++b) {
            int shift = 0;
            shares[b].value = std::frexp(shares[b].value * bandwidths[b] / widest, &shift);
            shares[b].exponent += shift;
            const double factor =
                std::ldexp(shares[b].value, shares[b].exponent + exponent - sums[b].exponent);
            if (largest * factor < tolerance / 10 * sums[b].values[source]) continue;
            goes_on = true;
            add_scaled(term, factor, sums[b].values);
            keep_in_range(largest * factor, sums[b].values, sums[b].exponent);
        }
        if (!goes_on) break;
        keep_in_range(largest, term, exponent);
    }
    return sums;
}

}  // namespace tocsin::sharing
