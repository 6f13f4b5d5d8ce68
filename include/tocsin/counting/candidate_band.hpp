#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "tocsin/core/bitmap.hpp"
#include "tocsin/core/huge_pages.hpp"
#include "tocsin/core/ids.hpp"
#include "tocsin/core/item_mask.hpp"

namespace tocsin::counting {

/// The itemsets of one support and length. The lesser comes first in standard order.
struct Grade {
    Weight support;
    std::size_t length;

    bool operator==(const Grade&) const = default;
    std::strong_ordering operator<=>(const Grade& other) const {
        return support != other.support ? other.support <=> support : other.length <=> length;
    }
};

/// A place in Krimp's standard order: support falling, then length falling, then lexicographic.
struct Milestone {
    Grade grade{std::numeric_limits<Weight>::max(), 0};
    Itemset items;

    auto operator<=>(const Milestone&) const = default;
};

inline constexpr std::uint32_t not_kept = std::numeric_limits<std::uint32_t>::max();

/// Some of the rows. A band keeps a frame, and a bitmap, once for all that refer to it.
struct RowFrame {
    std::vector<RowId> rows;
    std::uint32_t kept_at = not_kept;
};

/// Some of a frame's rows; unknown if `words` is null.
struct RowBitmap {
    RowFrame& frame;
    const bitmap::Word* words;
    std::uint32_t kept_at = not_kept;
};

/// The first itemsets after a milestone in standard order, in bounded memory.
class CandidateBand {
public:
    struct Candidate {
        ItemMask mask;
        /// A bitmap over its frame, or where that is kept if it has several words.
        bitmap::Word rows;
        std::uint32_t frame;
        std::uint32_t first_rare_item;
    };
    struct Bucket {
        std::pmr::deque<Candidate> candidates;
        Itemset rare_items;
    };
    using Buckets = std::map<Grade, Bucket>;

    CandidateBand(Milestone after, std::size_t capacity);
    CandidateBand(const CandidateBand&) = delete;
    CandidateBand& operator=(const CandidateBand&) = delete;

    /// `items` may come in any order.
    void offer(ItemSpan items, ItemMask mask, Weight support, RowBitmap& holders);
    /// Puts each bucket in order, after the last offer.
    void sort();

    /// Itemsets of less support are not taken any more.
    [[nodiscard]] Weight support_floor() const { return last_ ? last_->grade.support : 0; }
    /// The last itemset that is kept, if some had to be left out.
    [[nodiscard]] const std::optional<Milestone>& last() const { return last_; }
    [[nodiscard]] const Buckets& buckets() const { return buckets_; }

    /// Replaces `items`.
    static void get_items(const Buckets::value_type& bucket, const Candidate& candidate,
                          Itemset& items);

    /// Visits the rows that hold a candidate. False if they were too many to keep.
    template <typename Visit>
    bool for_each_holder(const Candidate& candidate, const Visit& visit) const {
        if (candidate.frame == not_kept) return false;
        const RowId* rows = &frames_[candidate.frame + 1];
        const std::size_t words = rows[-1];
        bitmap::for_each_bit(
            std::span(words == 1 ? &candidate.rows : &bitmaps_[candidate.rows], words),
            [&](std::uint32_t bit) { visit(rows[bit]); });
        return true;
    }

    /// Starts loading what `for_each_holder` will read. Standard order jumps about in it.
    [[gnu::always_inline]] void prefetch_holders(const Candidate& candidate) const {
        if (candidate.frame == not_kept) return;
        for (std::size_t line = 0; line < 4; ++line)
            __builtin_prefetch(&frames_[candidate.frame] + 16 * line);
        if (candidate.rows < bitmaps_.size()) __builtin_prefetch(&bitmaps_[candidate.rows]);
    }

private:
    [[nodiscard]] bool is_in_range(Grade grade, ItemSpan items) const;
    void keep_holders(Candidate& candidate, RowBitmap& holders);
    [[nodiscard]] Bucket& bucket_of(Grade grade);
    void sort(Buckets::value_type& bucket);
    void trim();

    Milestone after_;
    std::optional<Milestone> last_;
    std::size_t capacity_;
    std::size_t size_ = 0;
    HugePages pages_;
    std::pmr::unsynchronized_pool_resource pool_;
    Buckets buckets_;
    /// Recent buckets by a hash of their grade, since a search of the map would take most of the
    /// time.
    std::vector<Buckets::value_type*> recent_;
    /// Each frame is its number of words, and then its rows.
    std::pmr::vector<RowId> frames_{&pages_};
    std::pmr::vector<bitmap::Word> bitmaps_{&pages_};
    std::pmr::vector<Candidate> unsorted_{&pages_};
    std::pmr::vector<std::uint64_t> keys_{&pages_};
};

}  // namespace tocsin::counting
