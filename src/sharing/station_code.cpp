#include "tocsin/sharing/station_code.hpp"

#include <algorithm>
#include <numeric>

#include "tocsin/core/log2.hpp"

namespace tocsin::sharing {

namespace {

/// A set that has a bit which another lacks is no part of it.
std::uint64_t signature_of(ItemSpan items) {
    std::uint64_t signature = 0;
    for (const Item item : items) signature |= std::uint64_t{1} << (item % 64);
    return signature;
}

}  // namespace

Coder::Coder(const NetworkCode& network)
    : network_(network),
      network_usage_sum_(std::accumulate(network.usages.begin(), network.usages.end(), 0.0)) {
    for (EntryId entry = 0; entry < network.dictionary.id_count(); ++entry)
        signatures_.push_back(signature_of(items(entry)));
    select(nullptr);
}

void Coder::select(const StationCode* code) {
    const codetable::PatternIndex& dictionary = network_.dictionary;
    code_ = code;
    const std::size_t id_count =
        dictionary.id_count() + (code != nullptr ? code->own_patterns.size() : 0);
    usages_.clear();
    positions_.clear();
    usages_.grow(id_count);
    positions_.grow(id_count);
    signatures_.resize(dictionary.id_count());
    while (signatures_.size() < id_count)
        signatures_.push_back(signature_of(items(static_cast<EntryId>(signatures_.size()))));
    double usage_sum = 0;
    if (code != nullptr) {
        for (const auto& [entry, usage] : code->usages) usage_sum += usages_[entry] = usage;
        std::uint32_t position = 0;
        for (const EntryUsage& pattern : code->patterns) positions_[pattern.entry] = ++position;
    }
    const bool has_dictionary = code == nullptr || network_.lends_dictionary;
    // One more slot is for alarm types that the run never saw.
    const auto slots = static_cast<double>(
        1 + (has_dictionary ? id_count : dictionary.item_count() + code->patterns.size()));
    smoothing_ = network_.lends_dictionary ? network_.smoothing / slots : network_.smoothing;
    back_off_ = code != nullptr ? network_.back_off : network_.transactions;
    log_total_ = stable_log2(usage_sum + back_off_ * network_usage_sum_ + smoothing_ * slots);
}

ItemSpan Coder::items(EntryId entry) const {
    return code_ != nullptr ? code_->items(entry, network_) : network_.dictionary.items(entry);
}

inline bool Coder::is_part(EntryId entry, ItemSpan whole, std::uint64_t signature) const {
    return (signatures_[entry] & ~signature) == 0 && std::ranges::includes(whole, items(entry));
}

void Coder::put_in_order(std::vector<EntryId>& patterns) const {
    if (code_ == nullptr || (patterns.size() < 2 && network_.lends_dictionary)) return;
    keyed_.clear();
    for (const EntryId pattern : patterns) {
        const std::uint64_t position = positions_.peek(pattern);
        if (position != 0) keyed_.emplace_back(position << 32 | codetable::last_place, pattern);
    }
    std::ranges::sort(keyed_);
    const auto station_count = std::ssize(keyed_);
    for (const EntryId pattern : patterns) {
        if (positions_.peek(pattern) != 0 || !network_.lends_dictionary) continue;
        const auto part =
            std::find_if(keyed_.begin(), keyed_.begin() + station_count, [&](const auto& other) {
                return is_part(other.second, items(pattern), signatures_[pattern]);
            });
        const std::uint64_t position =
            part != keyed_.begin() + station_count ? part->first >> 32 : code_->patterns.size() + 1;
        keyed_.emplace_back(position << 32 | network_.dictionary.place(pattern), pattern);
    }
    std::ranges::sort(keyed_);
    patterns.clear();
    for (const auto& [key, pattern] : keyed_) patterns.push_back(pattern);
}

std::vector<EntryId> Coder::entries() const {
    std::vector<EntryId> all = network_.dictionary.order();
    for (EntryId own = network_.dictionary.id_count(); own < signatures_.size(); ++own)
        all.push_back(own);
    put_in_order(all);
    for (Item item = 0; item < network_.dictionary.item_count(); ++item) all.push_back(item);
    return all;
}

std::span<const EntryId> Coder::cover(ItemSpan set, std::span<const EntryId> within) {
    cover_.assign(within.begin(), within.end());
    const std::uint64_t signature = signature_of(set);
    for (EntryId own = network_.dictionary.id_count(); own < signatures_.size(); ++own) {
        if (is_part(own, set, signature)) cover_.push_back(own);
    }
    put_in_order(cover_);
    codetable::keep_greedy_cover(
        set, [&](EntryId pattern) { return items(pattern); }, cover_);
    return cover_;
}

std::span<const EntryId> Coder::cover(ItemSpan set) {
    network_.dictionary.find_within(set, within_);
    return cover(set, within_);
}

double Coder::bits(EntryId entry) const {
    const double lent = entry < network_.usages.size() ? back_off_ * network_.usages[entry] : 0;
    return log_total_ - stable_log2(usages_.peek(entry) + lent + smoothing_);
}

double Coder::bits_of_set(ItemSpan set) {
    double total = 0;
    for (const EntryId entry : cover(set)) total += bits(entry);
    return total;
}

double Coder::bits_of_unknown_item() const { return log_total_ - stable_log2(smoothing_); }

double Coder::expected_bits() const {
    double total = 0;
    double transactions = back_off_;
    for (EntryId entry = 0; back_off_ > 0 && entry < network_.usages.size(); ++entry) {
        total += back_off_ * network_.usages[entry] * bits(entry);
    }
    if (code_ != nullptr) {
        for (const auto& [entry, usage] : code_->usages) total += usage * bits(entry);
        transactions += code_->transactions;
    }
    return transactions > 0 ? total / transactions : 0;
}

}  // namespace tocsin::sharing
