#pragma once

#include <array>
#include <optional>
#include <vector>

#include "dictionary_covers.hpp"
#include "tocsin/sharing/coefficients.hpp"
#include "tocsin/sharing/fit.hpp"
#include "tocsin/sharing/loans.hpp"

namespace tocsin::sharing {

/// The latest transactions of a bounded sample of stations, and what they would cost under any
/// settings. A station's usages are a weighted sum of four parts: its own, the linked stations',
/// the alike stations' and the network's. Each part is kept until a setting that it depends on
/// changes, and only at the entries that the latest transactions use. All member functions are
/// collective.
class HeldOutSample {
public:
    /// `bandwidths` are all that will be asked about.
    HeldOutSample(const Training& training, std::vector<double> bandwidths);

    [[nodiscard]] bool empty() const { return station_count_ == 0; }
    [[nodiscard]] bool has_links() const { return graph_.has_links(); }

    /// For each of the settings, the product of the bits of a transaction and of their mean over
    /// the stations. The loud stations decide the first, and the quiet ones the second.
    [[nodiscard]] std::vector<double> costs(std::span<const Settings> trials);

private:
    using EntryId = codetable::EntryId;

    /// By station: its sum over all entries. By target: its usage.
    struct Part {
        std::vector<double> sums;
        std::vector<double> usages;
    };
    /// An entry that a station's latest transactions use.
    struct Target {
        EntryId entry;
        std::uint32_t uses;
    };
    struct Usage {
        EntryId entry;
        float usage;
    };

    void choose_stations();
    void find_lenders();
    void update(const Settings& settings);
    void update_lent_usages(const Settings& settings);
    void update_own_part(double recency);
    template <typename LoansOf>
    [[nodiscard]] Part borrowed_part(const LoansOf& loans_of);
    void append_to_part(std::size_t index, double sum, Part& part);

    StationLog& log_;
    codetable::PatternIndex dictionary_;
    DictionaryCovers covers_;
    Adjacency graph_;
    Period early_period_;
    Period late_period_;
    Samples early_;
    Likeness likeness_;
    StationGroups groups_;
    std::vector<double> bandwidths_;

    /// This rank's part of the sample.
    std::vector<StationId> stations_;
    std::vector<double> transactions_;
    Ragged<Target> targets_;
    std::int64_t station_count_ = 0;

    std::array<std::vector<Ragged<Neighbour>>, 2> linked_by_walk_;
    Ragged<Neighbour> alike_;
    std::vector<StationId> lenders_;

    std::optional<Settings> current_;
    Ragged<Usage> lent_usages_;
    std::vector<double> network_usages_;
    double network_sum_ = 0;
    Part own_, by_link_, by_likeness_;
    Tally<double> by_entry_;
};

}  // namespace tocsin::sharing
