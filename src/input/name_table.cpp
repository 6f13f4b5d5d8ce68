#include "name_table.hpp"

#include <algorithm>
#include <iterator>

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

}  // namespace

std::uint32_t NameTable::add(std::string_view name) {
    const auto id = static_cast<std::uint32_t>(names_.size());
    ids_.emplace(names_.emplace_back(name), id);
    return id;
}

Names NameTable::unify(const parallel::Communicator& ranks, std::span<std::uint32_t> ids,
                       const Names& more) const {
    std::vector<std::uint8_t> is_used(size());
    for (const std::uint32_t id : ids) is_used[id] = 1;
    std::vector<std::uint32_t> used = indices(size());
    std::erase_if(used, [&](std::uint32_t id) { return is_used[id] == 0; });
    std::ranges::sort(used, natural_less, [&](auto id) { return std::string_view(names_[id]); });

    Names mine;
    for (const std::uint32_t id : used) mine.push_back(names_[id]);
    std::vector<Names> lists = parallel::all_gather_objects(ranks, mine);
    lists.push_back(more);
    Names all = union_of(lists);

    std::vector<std::uint32_t> new_id(size());
    std::uint32_t place = 0;
    for (const std::uint32_t id : used) {
        while (all[place] != names_[id]) ++place;
        new_id[id] = place;
    }
    for (std::uint32_t& id : ids) id = new_id[id];
    return all;
}

}  // namespace tocsin::input
