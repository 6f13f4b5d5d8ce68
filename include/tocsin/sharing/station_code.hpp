#pragma once

#include <span>
#include <vector>

#include "tocsin/codetable/pattern_index.hpp"
#include "tocsin/core/tally.hpp"

namespace tocsin::sharing {

using codetable::EntryId;

/// The network dictionary, with what turns usages into code lengths.
struct NetworkCode {
    codetable::PatternIndex dictionary{0};
    /// By entry: the uses for each transaction of the network.
    std::vector<double> usages;
    /// The transactions that `usages` stands for in the code of a station that has none of its own.
    double transactions = 0;
    /// As many of them are added to every station's code.
    double back_off = 0;
    /// Uses that are spread evenly over the entries, so that none is impossible.
    double smoothing = 0;
    /// Without it a station's code has only its own patterns, and `smoothing` is for each entry.
    bool lends_dictionary = true;
};

struct EntryUsage {
    EntryId entry;
    float usage;
};

/// What a station took from another, in transactions.
struct Borrowing {
    StationId lender;
    float by_link;
    float by_likeness;
};

/// A station's code, as its difference from the network's. Entry ids are the dictionary's, followed
/// by those of the station's own patterns.
struct StationCode {
    StationId station = 0;
    /// Patterns that the dictionary lacks.
    Ragged<Item> own_patterns;
    /// The station's patterns in cover order, with their usages among themselves.
    std::vector<EntryUsage> patterns;
    /// The entries that its weighted rows use under the whole code, in rising order.
    std::vector<EntryUsage> usages;
    std::int64_t own_transactions = 0;
    /// With those borrowed.
    double transactions = 0;
    std::vector<Borrowing> borrowings;

    [[nodiscard]] ItemSpan items(EntryId entry, const NetworkCode& network) const {
        const EntryId first_own = network.dictionary.id_count();
        return entry < first_own ? network.dictionary.items(entry)
                                 : own_patterns[entry - first_own];
    }
};

/// Covers sets with a station's code and gives their lengths. The code is the station's patterns in
/// their order. Each other pattern of the dictionary stands just before the first of them that is a
/// part of it, which would otherwise hide it, or else after them all.
class Coder {
public:
    explicit Coder(const NetworkCode& network);

    /// Switches to a station, or with null to the network itself. `code` must stay as it is.
    void select(const StationCode* code);

    [[nodiscard]] ItemSpan items(EntryId entry) const;
    /// Every entry, in cover order.
    [[nodiscard]] std::vector<EntryId> entries() const;

    /// Valid until the next cover. `within` are the dictionary's patterns within the set, in order.
    [[nodiscard]] std::span<const EntryId> cover(ItemSpan set, std::span<const EntryId> within);
    [[nodiscard]] std::span<const EntryId> cover(ItemSpan set);

    [[nodiscard]] double bits(EntryId entry) const;
    [[nodiscard]] double bits_of_set(ItemSpan set);
    /// For an alarm type that the run never saw. The code leaves room for it.
    [[nodiscard]] double bits_of_unknown_item() const;
    /// What a transaction costs on average if the station goes on as it was.
    [[nodiscard]] double expected_bits() const;

private:
    [[nodiscard]] bool is_part(EntryId entry, ItemSpan whole, std::uint64_t signature) const;
    void put_in_order(std::vector<EntryId>& patterns) const;

    const NetworkCode& network_;
    double network_usage_sum_;
    const StationCode* code_ = nullptr;
    /// By entry; a position in the station's patterns counts from 1.
    std::vector<std::uint64_t> signatures_;
    Tally<double> usages_;
    Tally<std::uint32_t> positions_;
    double back_off_ = 0;
    double smoothing_ = 0;
    double log_total_ = 0;
    std::vector<EntryId> within_;
    std::vector<EntryId> cover_;
    mutable std::vector<std::pair<std::uint64_t, EntryId>> keyed_;
};

}  // namespace tocsin::sharing
