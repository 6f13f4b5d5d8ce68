#pragma once

#include <span>
#include <vector>

#include "tocsin/sharing/likeness.hpp"

namespace tocsin::sharing {

/// A borrower takes every sample of `lender` with its coefficient times `factor`.
struct Loan {
    StationId lender;
    double factor;
};

/// A station without a history has nothing but its links to go by, so it always borrows over them.
[[nodiscard]] double link_mass_of(StationId borrower, const Likeness& likeness,
                                  const Settings& settings);

/// For a link mass of 1: the graph kernel, times a power of the overlap. It is not normalised, so a
/// station with more neighbours borrows more.
[[nodiscard]] std::vector<Loan> loans_by_link(StationId borrower, std::span<const Neighbour> linked,
                                              const Likeness& likeness, double power);

/// For an alike mass of 1: a power of the overlap, scaled so that one transaction is lent in all.
[[nodiscard]] std::vector<Loan> loans_by_likeness(std::span<const Neighbour> alike,
                                                  const Samples& samples, double power);

[[nodiscard]] double total_coefficient(std::span<const Sample> samples);

}  // namespace tocsin::sharing
