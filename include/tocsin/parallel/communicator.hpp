#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tocsin/core/ragged.hpp"

namespace tocsin::parallel {

/// One element of a sparse vector.
struct KeyedSum {
    std::uint64_t key;
    std::int64_t value;

    bool operator==(const KeyedSum&) const = default;
};

/// Sorts by key, adds up the values of equal keys, and drops the zeros.
void combine_equal_keys(std::vector<KeyedSum>& sums);

/// What a rank has spent on collectives.
struct Traffic {
    std::int64_t collectives = 0;
    std::int64_t bytes_sent = 0;
    double cpu_seconds = 0;
};

template <typename Range>
concept FlatArray = std::ranges::contiguous_range<Range> &&
                    std::is_trivially_copyable_v<std::ranges::range_value_t<Range>>;

/// A group of ranks. Every member function but the accessors is collective: all ranks call it, in
/// the same order.
class Communicator {
public:
    /// The calling process alone. It needs no MPI.
    Communicator() = default;

    /// All ranks of the MPI job. MPI must be initialised.
    [[nodiscard]] static Communicator world();

    [[nodiscard]] int rank() const { return rank_; }
    [[nodiscard]] int size() const { return size_; }
    [[nodiscard]] bool is_root() const { return rank_ == 0; }
    [[nodiscard]] bool is_alone() const { return size_ == 1; }
    [[nodiscard]] Traffic traffic() const;

    /// Element by element and in place. The lengths must match.
    void sum_each(std::span<std::int64_t> values) const { reduce(values, Reduction::sum); }
    void max_each(std::span<std::int64_t> values) const { reduce(values, Reduction::max); }

    [[nodiscard]] std::int64_t sum(std::int64_t value) const;
    [[nodiscard]] std::int64_t max(std::int64_t value) const;
    [[nodiscard]] std::int64_t min(std::int64_t value) const;
    /// The sum over the ranks below this one.
    [[nodiscard]] std::int64_t sum_before(std::int64_t value) const;

    /// An allreduce of sparse vectors: every rank ends with `combine_equal_keys` of all elements.
    void sum_sparse(std::vector<KeyedSum>& sums) const;

    /// List r holds the values of rank r.
    template <FlatArray Array, typename T = std::ranges::range_value_t<Array>>
    [[nodiscard]] Ragged<T> all_gather(const Array& mine) const {
        return gather_lists<T>(mine, Receivers::all);
    }

    /// As `all_gather` on the root. The others get empty lists.
    template <FlatArray Array, typename T = std::ranges::range_value_t<Array>>
    [[nodiscard]] Ragged<T> gather(const Array& mine) const {
        return gather_lists<T>(mine, Receivers::root);
    }

    /// Sends list r to rank r. List r of the result came from rank r.
    template <typename T>
    [[nodiscard]] Ragged<T> exchange(Ragged<T> outgoing) const {
        static_assert(std::is_trivially_copyable_v<T>);
        if (is_alone()) return outgoing;
        Ragged<T> incoming{exchange_offsets(outgoing.offsets), {}};
        incoming.values.resize(incoming.offsets.back());
        exchange_values({outgoing.values.data(), outgoing.offsets},
                        {incoming.values.data(), incoming.offsets}, sizeof(T));
        return incoming;
    }

    /// Replaces a vector or string by that of rank `from`.
    template <FlatArray Array>
    void broadcast(Array& values, int from = 0) const {
        if (is_alone()) return;
        std::size_t count = values.size();
        broadcast_bytes(std::as_writable_bytes(std::span(&count, 1)), from);
        values.resize(count);
        broadcast_bytes(std::as_writable_bytes(std::span(values)), from);
    }

    /// Hands each rank's text to `consume` on the root, in rank order and in pieces, so that the
    /// root never holds all of it. If `consume` throws, all ranks do.
    void stream_to_root(std::string_view mine,
                        const std::function<void(std::string_view)>& consume) const;

    /// Runs `work`, which must hold no collective. If it throws on any rank, all ranks throw the
    /// error of the lowest such rank.
    void together(const std::function<void()>& work) const;

    /// As `together`, with work for the root alone.
    void on_root(const std::function<void()>& work) const;

private:
    enum class Reduction { sum, max };
    enum class Receivers { root, all };

    template <typename Pointer>
    struct Lists {
        Pointer values;
        std::span<const std::uint64_t> offsets;
    };

    template <typename T>
    Ragged<T> gather_lists(std::span<const T> mine, Receivers receivers) const {
        if (is_alone()) return {{0, mine.size()}, {mine.begin(), mine.end()}};
        Ragged<T> all{gather_offsets(mine.size()), {}};
        const bool receives = receivers == Receivers::all || is_root();
        if (receives) all.values.resize(all.offsets.back());
        gather_values(mine.data(), {all.values.data(), all.offsets}, sizeof(T), receivers);
        if (!receives) all.offsets.assign(all.offsets.size(), 0);
        return all;
    }

    void reduce(std::span<std::int64_t> values, Reduction reduction) const;
    void broadcast_bytes(std::span<std::byte> bytes, int from) const;
    [[nodiscard]] std::vector<std::uint64_t> gather_offsets(std::uint64_t count) const;
    void gather_values(const void* mine, Lists<void*> all, std::size_t value_size,
                       Receivers receivers) const;
    [[nodiscard]] std::vector<std::uint64_t> exchange_offsets(
        std::span<const std::uint64_t> outgoing) const;
    void exchange_values(Lists<const void*> outgoing, Lists<void*> incoming,
                         std::size_t value_size) const;

    struct Group;
    std::shared_ptr<Group> group_;
    int rank_ = 0;
    int size_ = 1;
};

}  // namespace tocsin::parallel
