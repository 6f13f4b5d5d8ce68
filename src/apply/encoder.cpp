#include "tocsin/apply/encoder.hpp"

#include <algorithm>

#include "tocsin/codetable/pattern_index.hpp"
#include "tocsin/core/itemset_table.hpp"
#include "tocsin/hierarchy/tokens.hpp"
#include "tocsin/sharing/model.hpp"

namespace tocsin::apply {
namespace {

class TokenEncoder : public Encoder {
public:
    TokenEncoder(Item items, hierarchy::Merges merges)
        : Encoder(items, merges.size()), tokens_(items, std::move(merges)) {}

    [[nodiscard]] std::string_view composite_word() const override { return "token"; }
    [[nodiscard]] ItemSpan members(Symbol token) const override { return tokens_.members(token); }

private:
    // A new set may get an inlined token, and lack the rest of the one token that used it.
    [[nodiscard]] hierarchy::SharedSets encode_known(Ragged<Item> sets) const override {
        auto [merged, ids] = replay_merges(std::move(sets), item_count(), tokens_.merges());
        hierarchy::SharedSets encoded{{}, std::move(ids)};
        std::vector<Symbol> symbols;
        for (std::size_t row = 0; row < merged.size(); ++row) {
            symbols.assign(merged[row].begin(), merged[row].end());
            tokens_.inline_tokens(symbols);
            encoded.distinct.push_back(symbols);
        }
        return encoded;
    }

    hierarchy::Tokens tokens_;
};

class PatternEncoder : public Encoder {
public:
    explicit PatternEncoder(codetable::PatternIndex index)
        : Encoder(index.item_count(), index.order().size()), index_(std::move(index)) {}

    [[nodiscard]] std::string_view composite_word() const override { return "pattern"; }
    [[nodiscard]] ItemSpan members(Symbol pattern) const override { return index_.items(pattern); }

private:
    [[nodiscard]] hierarchy::SharedSets encode_known(Ragged<Item> sets) const override {
        hierarchy::SharedSets encoded;
        ItemsetTable distinct;
        std::vector<codetable::EntryId> cover;
        for (std::size_t set = 0; set < sets.size(); ++set) {
            encoded.ids.push_back(distinct.intern(sets[set]));
            if (encoded.ids.back() < encoded.distinct.size()) continue;
            index_.cover(sets[set], cover);
            std::ranges::sort(cover);
            encoded.distinct.push_back(cover);
        }
        return encoded;
    }

    codetable::PatternIndex index_;
};

}  // namespace

void number_items_like_run(input::Transactions& input, const RunInfo& run) {
    std::vector<Item> ids = match_names(input.item_names, run.item_names);
    Names names = run.item_names;
    for (Item item = 0; item < ids.size(); ++item) {
        if (ids[item] != unknown_name) continue;
        ids[item] = static_cast<Item>(names.size());
        names.push_back(input.item_names[item]);
    }
    input.item_names = std::move(names);
    for (Item& item : input.sets.values) item = ids[item];
    for (std::size_t set = 0; set < input.sets.size(); ++set) std::ranges::sort(input.sets[set]);
}

std::unique_ptr<Encoder> Encoder::of_run(const RunModel& run) {
    const auto item_count = static_cast<Item>(run.info.item_names.size());
    if (run.info.kind == "hierarchy") {
        return std::make_unique<TokenEncoder>(
            item_count, hierarchy::load_merges(run.arrays.get_group("merges"), item_count));
    }
    return std::make_unique<PatternEncoder>(
        sharing::Model::from_arrays(run.arrays, item_count).network.dictionary);
}

Ragged<Symbol> Encoder::encode(const Ragged<Item>& sets) const {
    const auto known_part = [&](ItemSpan set) {
        return set.first(std::ranges::lower_bound(set, item_count_) - set.begin());
    };
    Ragged<Item> known;
    for (std::size_t set = 0; set < sets.size(); ++set) known.push_back(known_part(sets[set]));
    const hierarchy::SharedSets rewritten = encode_known(std::move(known));

    Ragged<Symbol> encoded;
    for (std::size_t set = 0; set < sets.size(); ++set) {
        const ItemSpan symbols = rewritten.distinct[rewritten.ids[set]];
        encoded.values.insert(encoded.values.end(), symbols.begin(), symbols.end());
        for (const Item unknown : sets[set].subspan(known_part(sets[set]).size())) {
            encoded.values.push_back(unknown - item_count_ + first_unknown_);
        }
        encoded.close_list();
    }
    return encoded;
}

void Encoder::expand(std::vector<Symbol>& symbols) const {
    for (std::size_t i = 0; i < symbols.size(); ++i) {
        while (is_composite(symbols[i])) {
            const ItemSpan inner = members(symbols[i]);
            symbols[i] = inner.front();
            symbols.insert(symbols.end(), inner.begin() + 1, inner.end());
        }
    }
}

Columns::Columns(const Encoder& encoder) {
    for (Symbol symbol = 0; symbol < encoder.first_unknown(); ++symbol) {
        if (!encoder.is_composite(symbol) || !encoder.members(symbol).empty()) {
            symbols_.push_back(symbol);
        }
        columns_.push_back(symbols_.size());
    }
}

std::size_t Columns::column(Symbol symbol) const {
    return symbol < columns_.size() ? columns_[symbol]
                                    : symbol - columns_.size() + known_count() + 1;
}

Symbol Columns::symbol(std::size_t column) const {
    return column <= known_count() ? symbols_[column - 1]
                                   : column - known_count() - 1 + columns_.size();
}

}  // namespace tocsin::apply
