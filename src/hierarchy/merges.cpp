#include "tocsin/hierarchy/merges.hpp"

namespace tocsin::hierarchy {

store::Arrays save_merges(const Merges& merges) {
    std::vector<Symbol> older;
    std::vector<Symbol> newer;
    std::vector<std::int64_t> counts;
    for (const auto& [pair, count] : merges) {
        older.push_back(pair.older);
        newer.push_back(pair.newer);
        counts.push_back(count);
    }
    store::Arrays arrays;
    arrays.put("older", std::move(older));
    arrays.put("newer", std::move(newer));
    arrays.put("count", std::move(counts));
    return arrays;
}

Merges load_merges(const store::Arrays& arrays, Item item_count) {
    const auto& older = arrays.get<Symbol>("older");
    const auto& newer = arrays.get<Symbol>("newer");
    const auto& counts = arrays.get<std::int64_t>("count");
    if (older.size() != counts.size() || newer.size() != counts.size()) {
        throw bad_input("the stored merges have columns of different lengths");
    }
    Merges merges;
    for (std::size_t token = 0; token < counts.size(); ++token) {
        if (older[token] >= newer[token] || newer[token] >= item_count + token) {
            throw bad_input("stored merge {} is not of two earlier symbols", token);
        }
        merges.push_back({{older[token], newer[token]}, static_cast<Count>(counts[token])});
    }
    return merges;
}

}  // namespace tocsin::hierarchy
