#include "tocsin/sharing/loans.hpp"

namespace tocsin::sharing {

double total_coefficient(std::span<const Sample> samples) {
    double total = 0;
    for (const Sample& sample : samples) total += sample.coefficient;
    return total;
}

double link_mass_of(StationId borrower, const Likeness& likeness, const Settings& settings) {
    return likeness.has_history(borrower) || settings.link_mass >= 1 ? settings.link_mass : 1;
}

std::vector<Loan> loans_by_link(StationId borrower, std::span<const Neighbour> linked,
                                const Likeness& likeness, double power) {
    // A station without a history is like any other.
    const bool compares = power > 0 && likeness.has_history(borrower);
    std::vector<Neighbour> overlaps(linked.begin(), linked.end());
    if (compares) likeness.measure(borrower, overlaps);
    std::vector<Loan> loans;
    for (std::size_t i = 0; i < linked.size(); ++i) {
        const double alike = compares ? whole_power(overlaps[i].closeness, power) : 1;
        if (alike > 0) loans.push_back({linked[i].station, linked[i].closeness * alike});
    }
    return loans;
}

std::vector<Loan> loans_by_likeness(std::span<const Neighbour> alike, const Samples& samples,
                                    double power) {
    std::vector<Loan> loans;
    double total = 0;
    for (const auto& [lender, overlap] : alike) {
        loans.push_back({lender, whole_power(overlap, power)});
        total += loans.back().factor * total_coefficient(samples[lender]);
    }
    if (total < 1e-200) return {};
    for (Loan& loan : loans) loan.factor /= total;
    return loans;
}

}  // namespace tocsin::sharing
