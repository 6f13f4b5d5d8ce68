#include "name_table.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "tocsin/input/shared_text.hpp"
#include "tocsin/parallel/messages.hpp"

namespace tocsin::input {
namespace {

/// Merges sorted lists of names two at a time, so that no name is compared often.
Names union_of(std::span<Names> lists) {
    if (lists.size() == 1) return std::move(lists.front());
    Names left = union_of(lists.first(lists.size() / 2));
    Names right = union_of(lists.subspan(lists.size() / 2));
    Names all;
    std::set_union(std::move_iterator(left.begin()), std::move_iterator(left.end()),
                   std::move_iterator(right.begin()), std::move_iterator(right.end()),
                   std::back_inserter(all), natural_less);
    return all;
}

/// Where each of `some` stands in `all`, which has them in the same order.
std::vector<std::uint32_t> places_in(const Names& all, const Names& some) {
    std::vector<std::uint32_t> places;
    std::uint32_t place = 0;
    for (const std::string& name : some) {
        while (all[place] != name) ++place;
        places.push_back(place);
    }
    return places;
}

void renumber(std::span<std::uint32_t> ids, const std::vector<std::uint32_t>& new_id) {
    for (std::uint32_t& id : ids) id = new_id[id];
}

Error too_many(std::string_view plural, std::size_t limit) {
    return bad_input(
        "the input has more than the limit of {} {}; check the columns with `tocsin inspect` on "
        "its first rows, or try --mask-numbers",
        limit, plural);
}

}  // namespace

std::uint32_t NameTable::add(std::string_view name) {
    if (names_.size() == limit_) throw LimitExceeded(too_many(plural_, limit_));
    const auto id = static_cast<std::uint32_t>(names_.size());
    ids_.emplace(names_.emplace_back(name), id);
    return id;
}

Names NameTable::unify(const parallel::Communicator& ranks, std::span<std::uint32_t> ids) const {
    // Most names are known to every rank, so each goes to one rank first, and is gathered once.
    std::vector<Names> by_owner(ranks.size());
    for (const std::string& name : names_) {
        by_owner[std::hash<std::string>()(name) % by_owner.size()].push_back(name);
    }
    absl::flat_hash_set<std::string> distinct;
    for (Names& names : parallel::exchange_objects(ranks, std::move(by_owner))) {
        distinct.insert(std::move_iterator(names.begin()), std::move_iterator(names.end()));
    }
    Names mine(distinct.begin(), distinct.end());
    std::ranges::sort(mine, natural_less);
    std::vector<Names> lists = parallel::all_gather_objects(ranks, mine);
    Names all = union_of(lists);
    if (all.size() > limit_) throw too_many(plural_, limit_);

    std::vector<std::uint32_t> new_id(names_.size());
    for (std::uint32_t place = 0; place < all.size(); ++place) {
        if (const auto known = ids_.find(all[place]); known != ids_.end())
            new_id[known->second] = place;
    }
    renumber(ids, new_id);
    return all;
}

void drop_unused_names(const parallel::Communicator& ranks, Names& names,
                       std::span<std::uint32_t> ids) {
    std::vector<std::int64_t> is_used(names.size());
    for (const std::uint32_t id : ids) is_used[id] = 1;
    ranks.max_each(is_used);
    Names used;
    std::vector<std::uint32_t> new_id;
    for (std::size_t id = 0; id < names.size(); ++id) {
        new_id.push_back(static_cast<std::uint32_t>(used.size()));
        if (is_used[id] != 0) used.push_back(std::move(names[id]));
    }
    if (used.size() < names.size()) renumber(ids, new_id);
    names = std::move(used);
}

void add_names(Names& names, Names more, std::span<std::uint32_t> ids) {
    const absl::flat_hash_set<std::string_view> known(names.begin(), names.end());
    std::erase_if(more, [&](const std::string& name) { return known.contains(name); });
    if (more.empty()) return;
    std::ranges::sort(more, natural_less);
    more.erase(std::unique(more.begin(), more.end()), more.end());
    std::array lists{names, std::move(more)};
    Names all = union_of(lists);
    renumber(ids, places_in(all, names));
    names = std::move(all);
}

}  // namespace tocsin::input
