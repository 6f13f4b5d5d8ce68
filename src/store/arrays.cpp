#include "tocsin/store/arrays.hpp"

#include <algorithm>

#include "array_types.hpp"
#include "tocsin/parallel/messages.hpp"

namespace tocsin::store {

void Arrays::put_names(const std::string& name, const Names& names) {
    Ragged<std::uint8_t> texts;
    for (const std::string& text : names) {
        texts.values.insert(texts.values.end(), text.begin(), text.end());
        texts.close_list();
    }
    put_lists(name, std::move(texts));
}

Names Arrays::get_names(const std::string& name) const {
    const auto texts = get_lists<std::uint8_t>(name);
    Names names;
    names.reserve(texts.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
        names.emplace_back(texts[i].begin(), texts[i].end());
    }
    return names;
}

void Arrays::put_group(const std::string& name, Arrays members) {
    const std::string prefix = name + "/";
    std::erase_if(arrays_, [&](const auto& entry) { return entry.first.starts_with(prefix); });
    for (auto& member : members.arrays_) arrays_[prefix + member.first] = std::move(member.second);
}

Arrays Arrays::get_group(const std::string& name) const {
    const std::string prefix = name + "/";
    Arrays members;
    for (const auto& [path, values] : arrays_) {
        if (path.starts_with(prefix)) members.arrays_[path.substr(prefix.size())] = values;
    }
    return members;
}

void Arrays::broadcast(const parallel::Communicator& ranks) {
    Names names;
    std::vector<std::size_t> types;
    for (const auto& [name, values] : arrays_) {
        names.push_back(name);
        types.push_back(values.index());
    }
    parallel::broadcast_object(ranks, names);
    ranks.broadcast(types);
    if (!ranks.is_root()) arrays_.clear();
    for (std::size_t i = 0; i < names.size(); ++i) {
        Array& array = arrays_.try_emplace(names[i], empty_arrays()[types[i]]).first->second;
        std::visit([&](auto& values) { ranks.broadcast(values); }, array);
    }
}

const Array& Arrays::find(const std::string& name) const {
    const auto entry = arrays_.find(name);
    if (entry == arrays_.end()) throw malformed(name);
    return entry->second;
}

const std::vector<std::uint64_t>& Arrays::checked_offsets(const std::string& name,
                                                          std::size_t value_count) const {
    const auto& offsets = get<std::uint64_t>(name);
    if (offsets.empty() || offsets.front() != 0 || offsets.back() != value_count ||
        !std::ranges::is_sorted(offsets)) {
        throw malformed(name);
    }
    return offsets;
}

Error Arrays::malformed(const std::string& name) {
    return bad_input("the stored dataset '{}' is missing or malformed", name);
}

}  // namespace tocsin::store
