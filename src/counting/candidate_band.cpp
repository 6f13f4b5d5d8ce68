#include "tocsin/counting/candidate_band.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

namespace tocsin::counting {
namespace {

/// For more rows than this, finding them again costs little beside testing the candidate.
constexpr std::size_t most_kept_words = 32;
/// How many words of bitmaps, and how many rows of frames, are kept for each candidate on average.
constexpr std::size_t kept_per_candidate = 4;

ItemSpan rare_items(const CandidateBand::Buckets::value_type& bucket,
                    const CandidateBand::Candidate& candidate) {
    const int common = std::popcount(candidate.mask.low) + std::popcount(candidate.mask.high << 1);
    return ItemSpan(bucket.second.rare_items)
        .subspan(candidate.first_rare_item, bucket.first.length - common);
}

}  // namespace

CandidateBand::CandidateBand(Milestone after, std::size_t capacity)
    : after_(std::move(after)),
      capacity_(capacity),
      pool_({.max_blocks_per_chunk = 1 << 16, .largest_required_pool_block = 512}, &pages_),
      recent_(64) {}

CandidateBand::Bucket& CandidateBand::bucket_of(Grade grade) {
    if (recent_.size() < 8 * buckets_.size()) recent_.assign(4 * recent_.size(), nullptr);
    const std::uint64_t hash =
        (static_cast<std::uint64_t>(grade.support) + grade.length) * 0x9e3779b97f4a7c15;
    Buckets::value_type*& recent = recent_[(hash >> 32) * recent_.size() >> 32];
    if (recent == nullptr || recent->first != grade) {
        auto bucket = buckets_.lower_bound(grade);
        if (bucket == buckets_.end() || bucket->first != grade) {
            bucket = buckets_.emplace_hint(bucket, grade,
                                           Bucket{std::pmr::deque<Candidate>(&pool_), {}});
        }
        recent = &*bucket;
    }
    return recent->second;
}

bool CandidateBand::is_in_range(Grade grade, ItemSpan items) const {
    if (grade < after_.grade || (last_ && grade > last_->grade)) return false;
    if (grade != after_.grade && !(last_ && grade == last_->grade)) return true;
    Milestone exact{grade, {items.begin(), items.end()}};
    std::ranges::sort(exact.items);
    return exact > after_ && !(last_ && exact > *last_);
}

void CandidateBand::offer(ItemSpan items, ItemMask mask, Weight support, RowBitmap& holders) {
    const Grade grade{support, items.size()};
    if (!is_in_range(grade, items)) return;
    Bucket& bucket = bucket_of(grade);
    Candidate candidate{mask, 0, not_kept, static_cast<std::uint32_t>(bucket.rare_items.size())};
    if (holders.words != nullptr) keep_holders(candidate, holders);
    bucket.candidates.push_back(candidate);
    if (mask.has_rare()) {
        std::ranges::copy_if(items, std::back_inserter(bucket.rare_items),
                             [](Item item) { return item >= ItemMask::first_rare; });
        std::sort(bucket.rare_items.begin() + candidate.first_rare_item, bucket.rare_items.end());
    }
    if (++size_ >= capacity_) trim();
}

void CandidateBand::keep_holders(Candidate& candidate, RowBitmap& holders) {
    RowFrame& frame = holders.frame;
    const std::size_t words = bitmap::words_for(frame.rows.size());
    const std::size_t room = capacity_ * kept_per_candidate;
    if (words > most_kept_words || frames_.size() > room || bitmaps_.size() > room) return;
    if (frame.kept_at == not_kept) {
        frame.kept_at = static_cast<std::uint32_t>(frames_.size());
        frames_.push_back(static_cast<RowId>(words));
        frames_.insert(frames_.end(), frame.rows.begin(), frame.rows.end());
    }
    if (words > 1 && holders.kept_at == not_kept) {
        holders.kept_at = static_cast<std::uint32_t>(bitmaps_.size());
        bitmaps_.insert(bitmaps_.end(), holders.words, holders.words + words);
    }
    candidate.frame = frame.kept_at;
    candidate.rows = words == 1 ? *holders.words : holders.kept_at;
}

void CandidateBand::sort() {
    for (auto& bucket : buckets_) sort(bucket);
}

// Of two sets of one length, the one with the lowest item that they do not share comes first. So
// a vector sort on the reversed bits of the first items does most of the work.
void CandidateBand::sort(Buckets::value_type& bucket) {
    auto& candidates = bucket.second.candidates;
    if (candidates.size() < 2) return;
    unsorted_.assign(candidates.begin(), candidates.end());
    const std::uint64_t index_mask = std::bit_ceil(unsorted_.size()) - 1;
    keys_.resize(unsorted_.size());
    for (std::size_t i = 0; i < keys_.size(); ++i)
        keys_[i] = (bitmap::reversed(~unsorted_[i].mask.low) & ~index_mask) | i;
    hwy::Sorter()(keys_.data(), keys_.size(), hwy::SortAscending());

    const auto comes_first = [&](std::uint64_t key, std::uint64_t other_key) {
        const Candidate& one = unsorted_[key & index_mask];
        const Candidate& other = unsorted_[other_key & index_mask];
        if (const auto differ = one.mask.low ^ other.mask.low; differ != 0)
            return (one.mask.low & differ & -differ) != 0;
        if (const auto differ = one.mask.high ^ other.mask.high; differ != 0)
            return (one.mask.high & differ & -differ) != 0;
        return std::ranges::lexicographical_compare(rare_items(bucket, one),
                                                    rare_items(bucket, other));
    };
    for (auto run = keys_.begin(); run != keys_.end();) {
        const auto run_end =
            std::find_if(run + 1, keys_.end(), [&](auto key) { return (key ^ *run) > index_mask; });
        if (run_end - run > 1) std::sort(run, run_end, comes_first);
        run = run_end;
    }
    std::ranges::transform(keys_, candidates.begin(),
                           [&](auto key) { return unsorted_[key & index_mask]; });
}

// Drops the last quarter.
void CandidateBand::trim() {
    size_ = std::max<std::size_t>(1, capacity_ - capacity_ / 4 - 1);
    std::size_t left = size_;
    auto bucket = buckets_.begin();
    for (; bucket->second.candidates.size() < left; ++bucket)
        left -= bucket->second.candidates.size();
    sort(*bucket);
    bucket->second.candidates.resize(left);
    last_ = Milestone{bucket->first, {}};
    get_items(*bucket, bucket->second.candidates.back(), last_->items);
    buckets_.erase(std::next(bucket), buckets_.end());
    std::ranges::fill(recent_, nullptr);
}

void CandidateBand::get_items(const Buckets::value_type& bucket, const Candidate& candidate,
                              Itemset& items) {
    items.clear();
    candidate.mask.append_common_items(items);
    if (!candidate.mask.has_rare()) return;
    const ItemSpan rare = rare_items(bucket, candidate);
    items.insert(items.end(), rare.begin(), rare.end());
}

}  // namespace tocsin::counting
