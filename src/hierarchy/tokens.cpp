#include "tocsin/hierarchy/tokens.hpp"

#include <algorithm>

namespace tocsin::hierarchy {

Tokens::Tokens(Item item_count, Merges merges)
    : item_count_(item_count),
      merges_(std::move(merges)),
      sizes_(item_count, 1),
      is_inlined_(item_count + merges_.size()) {
    std::vector<std::uint32_t> parents(merges_.size());
    for (const auto& [pair, count] : merges_) {
        uses_.push_back(count);
        sizes_.push_back(sizes_[pair.older] + sizes_[pair.newer]);
        for (const Symbol member : {pair.older, pair.newer}) {
            if (is_item(member)) continue;
            uses_[number(member)] -= count;
            ++parents[number(member)];
        }
    }
    members_.offsets.assign(item_count + 1, 0);
    std::vector<Symbol> members;
    for (std::uint32_t token = 0; token < merges_.size(); ++token) {
        members.clear();
        if (uses_[token] == 0 && parents[token] == 1) {
            is_inlined_[item_count + token] = true;
        } else {
            kept_.push_back(item_count + token);
            members = {merges_[token].pair.older, merges_[token].pair.newer};
            inline_tokens(members);
        }
        members_.push_back(members);
    }
}

void Tokens::inline_tokens(std::vector<Symbol>& symbols) const {
    for (std::size_t i = 0; i < symbols.size(); ++i) {
        while (is_inlined_[symbols[i]]) {
            const Pair pair = merges_[number(symbols[i])].pair;
            symbols[i] = pair.older;
            symbols.push_back(pair.newer);
        }
    }
    std::ranges::sort(symbols);
}

std::vector<Symbol> Tokens::top(std::size_t most) const {
    const auto rank = [&](Symbol token) {
        return std::pair(-uses(token) * (size(token) - 1), token);
    };
    std::vector<Symbol> best(std::min(most, kept_.size()));
    std::ranges::partial_sort_copy(kept_, best, {}, rank, rank);
    std::erase_if(best, [&](Symbol token) { return uses(token) == 0; });
    return best;
}

}  // namespace tocsin::hierarchy
