// A depth-first search over bitmaps (Eclat), with LCM's test for closed sets. It adds rare items
// first, so a branch soon loses most of its rows, and then gets shorter bitmaps over the rest.

#include "tocsin/counting/frequent_sets.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "tocsin/core/hash.hpp"
#include "tocsin/core/tally.hpp"

namespace tocsin::counting {
namespace {

using bitmap::Word;

/// Each branch from this depth on has one owner.
constexpr std::size_t owned_depth = 2;
constexpr std::int64_t words_per_heartbeat = 1 << 22;

struct Frame : RowFrame {
    std::size_t words = 0;
    Weight weight = 0;
    std::vector<Word> every_row;
    std::vector<Word> planes;
    std::size_t plane_count = 0;
};

/// The items that may extend a set, in rising order, with the support and rows that each gives.
/// Where bitmaps would be mostly zeros, they are null.
struct Extensions {
    std::span<const Item> items;
    std::span<const Weight> supports;
    std::span<const Word* const> bitmaps;

    [[nodiscard]] Extensions first(std::size_t count) const {
        return {items.first(count), supports.first(count), bitmaps.first(count)};
    }
};

/// The memory of one depth of the search.
struct Level {
    Frame frame;
    std::vector<Item> items;
    std::vector<Weight> supports;
    std::vector<const Word*> bitmaps;
    std::vector<Word> words;
    std::size_t count = 0;

    void make_room(std::size_t extension_count, std::size_t word_count) {
        count = 0;
        if (words.size() < word_count) words.resize(word_count);
        if (items.size() >= extension_count) return;
        items.resize(extension_count);
        supports.resize(extension_count);
        bitmaps.resize(extension_count);
    }

    void add(Item item, Weight support, const Word* bitmap) {
        items[count] = item;
        supports[count] = support;
        bitmaps[count++] = bitmap;
    }

    [[nodiscard]] Extensions extensions() const {
        return {{items.data(), count}, {supports.data(), count}, {bitmaps.data(), count}};
    }
};

/// A frequent set. Its children add an item below `limit`.
struct Node {
    ItemMask mask;
    Weight support;
    Item limit;
    std::size_t depth;
};

class Miner {
public:
    Miner(const FrequentSets& sets, TreeShare share, CandidateBand& band,
          const std::function<void()>& heartbeat)
        : sets_(sets),
          share_(share),
          band_(band),
          heartbeat_(heartbeat),
          supports_(sets.index.item_count()),
          slots_(sets.index.item_count()) {
        std::size_t longest = 0;
        for (RowId row = 0; row < sets.rows.size(); ++row) {
            unit_ = std::gcd(unit_, sets.rows.weights[row]);
            longest = std::max(longest, sets.rows.sets[row].size());
        }
        levels_.resize(longest + 2);
    }

    void run() {
        const auto& weights = sets_.rows.weights;
        const Node root{
            {}, std::reduce(weights.begin(), weights.end()), std::numeric_limits<Item>::max(), 0};
        if (root.support < threshold()) return;
        Level& level = levels_.front();
        level.frame.rows = indices(weights.size());
        visit_frame(root);
    }

private:
    [[nodiscard]] Weight threshold() const {
        return std::max(sets_.min_support, band_.support_floor());
    }

    [[nodiscard]] bool owns(ItemSpan items) const {
        return share_.count == 1 ||
               static_cast<int>(stable_hash(items) % share_.count) == share_.index;
    }

    void visit(Node node, RowBitmap& holders, Extensions extensions) {
        const std::size_t size_before = set_.size();
        if (!sets_.closed_only || close(node, extensions)) {
            if (set_.size() >= 2 && (node.depth >= owned_depth || owns(set_))) {
                band_.offer(set_, node.mask, node.support, holders);
            }
            visit_children(node, holders, extensions);
        }
        set_.resize(size_before);
    }

    void visit_children(const Node& node, RowBitmap& holders, Extensions extensions) {
        std::size_t i = 0;
        if (node.depth >= owned_depth && node.support >= threshold()) {
            while (i < extensions.items.size() && extensions.supports[i] == node.support) ++i;
            if (i > 0) offer_subsets(node.mask, node.support, extensions.items.first(i), holders);
        }
        for (; i < extensions.items.size() && extensions.items[i] < node.limit; ++i) {
            if (extensions.supports[i] < threshold()) continue;
            set_.push_back(extensions.items[i]);
            if (node.depth + 1 != owned_depth || owns(set_)) descend(node, holders, extensions, i);
            set_.pop_back();
        }
    }

    /// Adds every subset of items that all of the holders have.
    void offer_subsets(ItemMask mask, Weight support, ItemSpan items, RowBitmap& holders) {
        spend(items.size());
        for (std::size_t i = 0; i < items.size(); ++i) {
            const ItemMask with_item = mask | ItemMask::of(items[i]);
            set_.push_back(items[i]);
            band_.offer(set_, with_item, support, holders);
            if (i > 0) offer_subsets(with_item, support, items.first(i), holders);
            set_.pop_back();
        }
    }

    /// Visits a node that has just got a frame of its own.
    void visit_frame(const Node& node) {
        Level& level = levels_[node.depth];
        project(node);
        RowBitmap every_row{level.frame, level.frame.every_row.data()};
        visit(node, every_row, level.extensions());
    }

    /// Adds the extensions that every row of the node has. False if one of them is past the limit,
    /// since another branch then finds the same closed set.
    bool close(Node& node, Extensions& extensions) {
        Level& level = levels_[node.depth];
        level.count = 0;
        for (std::size_t i = 0; i < extensions.items.size(); ++i) {
            const Item item = extensions.items[i];
            if (extensions.supports[i] < node.support) {
                level.add(item, extensions.supports[i], extensions.bitmaps[i]);
            } else if (std::ranges::find(set_, item) == set_.end()) {
                if (item >= node.limit) return false;
                set_.push_back(item);
                node.mask |= ItemMask::of(item);
            }
        }
        extensions = level.extensions();
        return true;
    }

    void descend(const Node& parent, RowBitmap& parent_rows, Extensions siblings,
                 std::size_t chosen) {
        const Item item = siblings.items[chosen];
        const Node node{parent.mask | ItemMask::of(item), siblings.supports[chosen], item,
                        parent.depth + 1};
        const Extensions others = sets_.closed_only ? siblings : siblings.first(chosen);
        spend(1);
        // With the same rows as its parent, a set has the same extensions.
        if (node.support == parent.support) return visit(node, parent_rows, others);

        auto& frame = static_cast<Frame&>(parent_rows.frame);
        RowBitmap rows{frame, siblings.bitmaps[chosen]};
        if (others.items.empty()) return visit(node, rows, others);
        Level& level = levels_[node.depth];
        if (rows.words == nullptr) {
            Itemset sorted = set_;
            std::ranges::sort(sorted);
            sets_.index.find(sorted, level.frame.rows);
        } else if (is_worth_a_frame(frame, node, chosen)) {
            level.frame.rows.clear();
            bitmap::for_each_bit({rows.words, frame.words},
                                 [&](auto bit) { level.frame.rows.push_back(frame.rows[bit]); });
        } else {
            intersect(frame, rows.words, others, level);
            return visit(node, rows, level.extensions());
        }
        visit_frame(node);
    }

    [[nodiscard]] bool is_worth_a_frame(const Frame& frame, const Node& node,
                                        std::size_t children) const {
        return frame.words > 1 && children >= 7 && node.support * 3 <= frame.weight;
    }

    void intersect(const Frame& frame, const Word* holders, Extensions others, Level& level) {
        level.make_room(others.items.size(), others.items.size() * frame.words);
        bitmap::intersect_and_weigh({holders, frame.words}, others.bitmaps,
                                    {frame.planes.data(), frame.plane_count}, level.words.data(),
                                    level.supports.data());
        const Weight least = threshold();
        for (std::size_t i = 0; i < others.items.size(); ++i) {
            const Weight support = level.supports[i] * unit_;
            level.add(others.items[i], support, &level.words[i * frame.words]);
            level.count -= support < least ? 1 : 0;
        }
        spend(others.items.size() * frame.words);
    }

    /// Finds a node's extensions by reading its rows, and makes those rows a frame.
    void project(const Node& node) {
        Level& level = levels_[node.depth];
        Frame& frame = level.frame;
        const auto items_of = [&](RowId row) {
            const ItemSpan items = sets_.rows.sets[row];
            return sets_.closed_only
                       ? items
                       : ItemSpan(items.begin(), std::ranges::lower_bound(items, node.limit));
        };
        std::size_t cells = 0;
        for (const RowId row : frame.rows) {
            const ItemSpan items = items_of(row);
            supports_.update(items,
                             [weight = sets_.rows.weights[row]](Weight& sum) { sum += weight; });
            cells += items.size();
        }
        Itemset frequent;
        std::ranges::copy_if(supports_.ids(), std::back_inserter(frequent),
                             [&](Item item) { return supports_.peek(item) >= threshold(); });
        std::ranges::sort(frequent);

        frame.kept_at = not_kept;
        frame.words = bitmap::words_for(frame.rows.size());
        frame.weight = node.support;
        frame.every_row.assign(frame.words, ~Word{0});
        frame.every_row.back() >>= frame.words * bitmap::word_bits - frame.rows.size();
        const bool dense = frequent.size() * frame.words <= 2 * cells;
        const std::size_t word_count = dense ? frequent.size() * frame.words : 0;
        level.make_room(frequent.size(), word_count);
        std::fill_n(level.words.begin(), word_count, 0);
        for (const Item item : frequent) {
            slots_[item] = dense ? &level.words[level.count * frame.words] : nullptr;
            level.add(item, supports_.peek(item), slots_[item]);
        }
        for (std::size_t bit = 0; dense && bit < frame.rows.size(); ++bit) {
            for (const Item item : items_of(frame.rows[bit])) {
                if (slots_[item] != nullptr) bitmap::set(slots_[item], bit);
            }
        }
        for (const Item item : frequent) slots_[item] = nullptr;
        supports_.clear();
        if (dense) slice_weights(frame);
        spend(cells);
    }

    void slice_weights(Frame& frame) const {
        frame.planes.clear();
        for (std::size_t bit = 0; bit < frame.rows.size(); ++bit) {
            const auto units = static_cast<Word>(sets_.rows.weights[frame.rows[bit]] / unit_);
            const std::size_t needed = std::bit_width(units) * frame.words;
            if (frame.planes.size() < needed) frame.planes.resize(needed);
            bitmap::for_each_bit(
                units, [&](auto plane) { bitmap::set(&frame.planes[plane * frame.words], bit); });
        }
        frame.plane_count = frame.planes.size() / frame.words;
    }

    void spend(std::size_t words) {
        until_heartbeat_ -= static_cast<std::int64_t>(words);
        if (until_heartbeat_ > 0) return;
        until_heartbeat_ = words_per_heartbeat;
        heartbeat_();
    }

    const FrequentSets& sets_;
    TreeShare share_;
    CandidateBand& band_;
    const std::function<void()>& heartbeat_;
    /// Divides every weight, so that whole counts need few planes.
    Weight unit_ = 0;
    std::vector<Level> levels_;
    /// In no order.
    Itemset set_;
    Tally<Weight> supports_;
    std::vector<Word*> slots_;
    std::int64_t until_heartbeat_ = words_per_heartbeat;
};

}  // namespace

void mine_band(const FrequentSets& sets, TreeShare share, CandidateBand& band,
               const std::function<void()>& heartbeat) {
    Miner(sets, share, band, heartbeat).run();
    band.sort();
}

}  // namespace tocsin::counting
