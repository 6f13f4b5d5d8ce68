#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace tocsin {

/// Lists of different lengths in one array: list i is values[offsets[i] .. offsets[i + 1]).
template <typename T>
struct Ragged {
    std::vector<std::uint64_t> offsets{0};
    std::vector<T> values;

    [[nodiscard]] static Ragged from_lengths(std::span<const std::uint32_t> lengths,
                                             std::vector<T> all_values) {
        Ragged lists{{0}, std::move(all_values)};
        lists.offsets.reserve(lengths.size() + 1);
        for (const auto length : lengths) lists.offsets.push_back(lists.offsets.back() + length);
        return lists;
    }

    [[nodiscard]] std::vector<std::uint32_t> lengths() const {
        std::vector<std::uint32_t> all(size());
        for (std::size_t list = 0; list < size(); ++list) {
            all[list] = static_cast<std::uint32_t>(offsets[list + 1] - offsets[list]);
        }
        return all;
    }

    [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
    [[nodiscard]] bool empty() const { return size() == 0; }

    [[nodiscard]] std::span<const T> operator[](std::size_t list) const {
        return {values.data() + offsets[list], values.data() + offsets[list + 1]};
    }
    [[nodiscard]] std::span<T> operator[](std::size_t list) {
        return {values.data() + offsets[list], values.data() + offsets[list + 1]};
    }

    void push_back(std::span<const T> list) {
        values.insert(values.end(), list.begin(), list.end());
        close_list();
    }

    /// Makes a list of the values that were appended since the last one.
    void close_list() { offsets.push_back(values.size()); }

    /// Closes lists until there are `count`. All but the first of them are empty.
    void pad_to(std::size_t count) {
        if (size() < count) offsets.resize(count + 1, values.size());
    }

    void clear() {
        offsets.resize(1);
        values.clear();
    }

    bool operator==(const Ragged&) const = default;
};

/// A stable counting sort into `list_count` lists. `produce(emit)` is called twice, and both times
/// calls `emit(list, value)` for the same values.
template <typename T, typename Produce>
[[nodiscard]] Ragged<T> group_into_lists(std::size_t list_count, const Produce& produce) {
    Ragged<T> lists;
    lists.offsets.assign(list_count + 2, 0);
    produce([&](std::size_t list, const T& /*value*/) { ++lists.offsets[list + 2]; });
    std::partial_sum(lists.offsets.begin(), lists.offsets.end(), lists.offsets.begin());
    lists.values.resize(lists.offsets.back());
    produce(
        [&](std::size_t list, const T& value) { lists.values[lists.offsets[list + 1]++] = value; });
    lists.offsets.pop_back();
    return lists;
}

/// The numbers from 0 to count - 1.
template <typename T = std::uint32_t>
[[nodiscard]] std::vector<T> indices(std::size_t count) {
    std::vector<T> all(count);
    std::iota(all.begin(), all.end(), T{0});
    return all;
}

}  // namespace tocsin
