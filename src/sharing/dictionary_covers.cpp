#include "dictionary_covers.hpp"

namespace tocsin::sharing {

void DictionaryCovers::work_out(SetId set) {
    found_.resize(log_.set_count());
    Found& found = found_[set];
    found.first = entries_.size();
    dictionary_.find_within(log_.items(set), scratch_);
    found.within_count = static_cast<std::uint32_t>(scratch_.size());
    entries_.insert(entries_.end(), scratch_.begin(), scratch_.end());
    codetable::keep_greedy_cover(
        log_.items(set), [&](EntryId pattern) { return dictionary_.items(pattern); }, scratch_);
    found.cover_size = static_cast<std::uint32_t>(scratch_.size());
    entries_.insert(entries_.end(), scratch_.begin(), scratch_.end());
}

std::vector<double> DictionaryCovers::network_usages(std::span<const StationId> stations,
                                                     const Samples& samples, double& transactions) {
    // The last sum counts the transactions.
    std::vector<Weight> sums(dictionary_.id_count() + 1);
    for (const StationId station : stations) {
        for (const Sample& sample : samples[station]) {
            const Weight weight = to_weight(sample.coefficient);
            for (const EntryId entry : cover(sample.set)) sums[entry] += weight;
            sums.back() += weight;
        }
    }
    log_.ranks().sum_each(sums);
    transactions = to_real(sums.back());
    std::vector<double> usages(dictionary_.id_count());
    for (std::size_t entry = 0; transactions > 0 && entry < usages.size(); ++entry) {
        usages[entry] = to_real(sums[entry]) / transactions;
    }
    return usages;
}

}  // namespace tocsin::sharing
