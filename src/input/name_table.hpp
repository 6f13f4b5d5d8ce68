#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "cell_text.hpp"
#include "tocsin/core/names.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::input {

/// Numbers one rank's distinct names in the order in which they are first seen.
class NameTable {
public:
    /// More than `limit` names are refused as too many `plural`.
    NameTable(std::string_view plural, std::size_t limit) : plural_(plural), limit_(limit) {}

    std::uint32_t intern(std::string_view name) {
        const auto found = ids_.find(to_absl(name));
        return found != ids_.end() ? found->second : add(name);
    }

    /// Collective. Returns the names of all ranks in natural order, and makes `ids` refer to them.
    [[nodiscard]] Names unify(const parallel::Communicator& ranks,
                              std::span<std::uint32_t> ids) const;

private:
    std::uint32_t add(std::string_view name);

    std::string_view plural_;
    std::size_t limit_;
    /// A deque, so that the keys of `ids_` stay where they are.
    std::deque<std::string> names_;
    absl::flat_hash_map<absl::string_view, std::uint32_t> ids_;
};

/// Both keep `names` in natural order and `ids` pointing at the same names. The first is
/// collective.
void drop_unused_names(const parallel::Communicator& ranks, Names& names,
                       std::span<std::uint32_t> ids);
void add_names(Names& names, Names more, std::span<std::uint32_t> ids);

/// Remembers what a cell's text stands for, so that each distinct text is worked out once.
template <typename Value>
class CellCache {
public:
    template <typename WorkOut>
    Value get(std::string_view cell, const WorkOut& work_out) {
        const auto found = values_.find(to_absl(cell));
        if (found != values_.end()) return found->second;
        // Texts with measurements in them never repeat, and must not fill the memory.
        if (values_.size() == most_texts) values_.clear();
        return values_.emplace(cell, work_out()).first->second;
    }

private:
    static constexpr std::size_t most_texts = 400'000;
    absl::flat_hash_map<std::string, Value> values_;
};

}  // namespace tocsin::input
