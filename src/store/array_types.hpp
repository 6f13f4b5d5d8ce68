#pragma once

#include <array>
#include <utility>

#include "tocsin/store/arrays.hpp"

namespace tocsin::store {

/// One empty array of each type, by the type's index in `Array`.
inline auto empty_arrays() {
    return []<std::size_t... Type>(std::index_sequence<Type...>) {
        return std::array{Array(std::in_place_index<Type>)...};
    }(std::make_index_sequence<std::variant_size_v<Array>>());
}

}  // namespace tocsin::store
