#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/strings/string_view.h>

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "tocsin/core/names.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::input {

/// Debian builds Abseil with a string view of its own.
inline absl::string_view to_absl(std::string_view text) { return {text.data(), text.size()}; }

/// Numbers one rank's distinct names in the order in which they are first seen.
class NameTable {
public:
    std::uint32_t intern(std::string_view name) {
        const auto found = ids_.find(to_absl(name));
        return found != ids_.end() ? found->second : add(name);
    }

    [[nodiscard]] std::size_t size() const { return names_.size(); }
    [[nodiscard]] const std::string& operator[](std::uint32_t id) const { return names_[id]; }

    /// Collective. Returns the names that the ranks' `ids` use, and `more`, in natural order, and
    /// makes the ids refer to them.
    [[nodiscard]] Names unify(const parallel::Communicator& ranks, std::span<std::uint32_t> ids,
                              const Names& more = {}) const;

private:
    std::uint32_t add(std::string_view name);

    /// A deque, so that the keys of `ids_` stay where they are.
    std::deque<std::string> names_;
    absl::flat_hash_map<absl::string_view, std::uint32_t> ids_;
};

}  // namespace tocsin::input
