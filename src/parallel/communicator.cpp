#include "tocsin/parallel/communicator.hpp"

#include <mpi.h>

#include <algorithm>
#include <bit>
#include <exception>
#include <limits>
#include <numeric>
#include <string>

#include "tocsin/core/error.hpp"
#include "tocsin/parallel/phase_log.hpp"

// MPI's default error handler aborts the job, so no call here returns an error.
namespace tocsin::parallel {

struct Communicator::Group {
    MPI_Comm comm;
    Traffic traffic;
};

namespace {

/// Long arrays travel in pieces, since MPI counts are ints.
constexpr std::size_t piece_size = std::size_t{1} << 24;
constexpr int sparse_tag = 1;
constexpr int stream_tag = 2;

int to_count(std::uint64_t count) {
    if (count > std::numeric_limits<int>::max()) {
        throw failure("a message of {} values is more than MPI can count; use more ranks", count);
    }
    return static_cast<int>(count);
}

/// Books one collective for as long as it lives.
class Booking {
public:
    Booking(Traffic& traffic, std::size_t bytes_sent) : traffic_(traffic), start_(cpu_seconds()) {
        ++traffic.collectives;
        traffic.bytes_sent += static_cast<std::int64_t>(bytes_sent);
    }
    ~Booking() { traffic_.cpu_seconds += cpu_seconds() - start_; }

private:
    Traffic& traffic_;
    double start_;
};

/// A datatype of one value, so that counts are of values and not of bytes.
struct ValueType {
    explicit ValueType(std::size_t bytes) {
        MPI_Type_contiguous(to_count(bytes), MPI_BYTE, &type);
        MPI_Type_commit(&type);
    }
    ~ValueType() { MPI_Type_free(&type); }

    MPI_Datatype type{};
};

struct Layout {
    explicit Layout(std::span<const std::uint64_t> offsets) {
        for (std::size_t rank = 0; rank + 1 < offsets.size(); ++rank) {
            starts.push_back(to_count(offsets[rank]));
            counts.push_back(to_count(offsets[rank + 1] - offsets[rank]));
        }
    }

    std::vector<int> starts, counts;
};

void add_up_sorted(std::vector<KeyedSum>& sums) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < sums.size();) {
        KeyedSum total = sums[i++];
        while (i < sums.size() && sums[i].key == total.key) total.value += sums[i++].value;
        if (total.value != 0) sums[kept++] = total;
    }
    sums.resize(kept);
}

MPI_Request start_sending(const std::vector<KeyedSum>& sums, int to, MPI_Comm comm) {
    MPI_Request request{};
    MPI_Isend(sums.data(), to_count(2 * sums.size()), MPI_INT64_T, to, sparse_tag, comm, &request);
    return request;
}

std::vector<KeyedSum> receive_sums(int from, MPI_Comm comm) {
    MPI_Status status;
    MPI_Probe(from, sparse_tag, comm, &status);
    int count = 0;
    MPI_Get_count(&status, MPI_INT64_T, &count);
    std::vector<KeyedSum> sums(count / 2);
    MPI_Recv(sums.data(), count, MPI_INT64_T, from, sparse_tag, comm, MPI_STATUS_IGNORE);
    return sums;
}

void merge_into(std::vector<KeyedSum>& sums, const std::vector<KeyedSum>& more) {
    std::vector<KeyedSum> merged(sums.size() + more.size());
    std::ranges::merge(sums, more, merged.begin(), {}, &KeyedSum::key, &KeyedSum::key);
    add_up_sorted(merged);
    sums = std::move(merged);
}

}  // namespace

void combine_equal_keys(std::vector<KeyedSum>& sums) {
    std::ranges::sort(sums, {}, &KeyedSum::key);
    add_up_sorted(sums);
}

Communicator Communicator::world() {
    Communicator world;
    world.group_ = std::make_shared<Group>(Group{MPI_COMM_WORLD, {}});
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size_);
    return world;
}

Traffic Communicator::traffic() const { return group_ ? group_->traffic : Traffic{}; }

void Communicator::reduce(std::span<std::int64_t> values, Reduction reduction) const {
    if (is_alone()) return;
    const Booking booking(group_->traffic, values.size_bytes());
    for (std::size_t done = 0; done < values.size(); done += piece_size) {
        MPI_Allreduce(MPI_IN_PLACE, &values[done],
                      to_count(std::min(piece_size, values.size() - done)), MPI_INT64_T,
                      reduction == Reduction::sum ? MPI_SUM : MPI_MAX, group_->comm);
    }
}

std::int64_t Communicator::sum(std::int64_t value) const {
    sum_each({&value, 1});
    return value;
}

std::int64_t Communicator::max(std::int64_t value) const {
    max_each({&value, 1});
    return value;
}

std::int64_t Communicator::min(std::int64_t value) const { return ~max(~value); }

std::int64_t Communicator::sum_before(std::int64_t value) const {
    if (is_alone()) return 0;
    const Booking booking(group_->traffic, sizeof value);
    std::int64_t including_mine = 0;
    MPI_Scan(&value, &including_mine, 1, MPI_INT64_T, MPI_SUM, group_->comm);
    return including_mine - value;
}

// Recursive doubling among a power of two of the ranks; each of the rest goes through one of them.
void Communicator::sum_sparse(std::vector<KeyedSum>& sums) const {
    combine_equal_keys(sums);
    if (is_alone()) return;
    const Booking booking(group_->traffic, sums.size() * sizeof(KeyedSum));
    MPI_Comm comm = group_->comm;
    const auto send = [&](int to) {
        MPI_Request request = start_sending(sums, to, comm);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    };
    const auto core = static_cast<int>(std::bit_floor(static_cast<unsigned>(size_)));
    if (rank_ >= core) {
        send(rank_ - core);
        sums = receive_sums(rank_ - core, comm);
        return;
    }
    const bool has_guest = rank_ + core < size_;
    if (has_guest) merge_into(sums, receive_sums(rank_ + core, comm));
    for (int distance = 1; distance < core; distance *= 2) {
        MPI_Request request = start_sending(sums, rank_ ^ distance, comm);
        const std::vector<KeyedSum> theirs = receive_sums(rank_ ^ distance, comm);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        merge_into(sums, theirs);
    }
    if (has_guest) send(rank_ + core);
}

void Communicator::broadcast_bytes(std::span<std::byte> bytes, int from) const {
    const Booking booking(group_->traffic, rank_ == from ? bytes.size() : 0);
    for (std::size_t done = 0; done < bytes.size(); done += piece_size) {
        MPI_Bcast(&bytes[done], to_count(std::min(piece_size, bytes.size() - done)), MPI_BYTE, from,
                  group_->comm);
    }
}

std::vector<std::uint64_t> Communicator::gather_offsets(std::uint64_t count) const {
    const Booking booking(group_->traffic, sizeof count);
    std::vector<std::uint64_t> offsets(size_ + 1);
    MPI_Allgather(&count, 1, MPI_UINT64_T, &offsets[1], 1, MPI_UINT64_T, group_->comm);
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets;
}

void Communicator::gather_values(const void* mine, Lists<void*> all, std::size_t value_size,
                                 Receivers receivers) const {
    const Layout layout(all.offsets);
    const int count = layout.counts[rank_];
    const Booking booking(group_->traffic, count * value_size);
    const ValueType value(value_size);
    if (receivers == Receivers::all) {
        MPI_Allgatherv(mine, count, value.type, all.values, layout.counts.data(),
                       layout.starts.data(), value.type, group_->comm);
    } else {
        MPI_Gatherv(mine, count, value.type, all.values, layout.counts.data(), layout.starts.data(),
                    value.type, 0, group_->comm);
    }
}

std::vector<std::uint64_t> Communicator::exchange_offsets(
    std::span<const std::uint64_t> outgoing) const {
    const Booking booking(group_->traffic, size_ * sizeof(std::uint64_t));
    std::vector<std::uint64_t> counts(size_ + 1);
    std::vector<std::uint64_t> incoming(size_ + 1);
    std::adjacent_difference(outgoing.begin(), outgoing.end(), counts.begin());
    MPI_Alltoall(&counts[1], 1, MPI_UINT64_T, &incoming[1], 1, MPI_UINT64_T, group_->comm);
    std::partial_sum(incoming.begin(), incoming.end(), incoming.begin());
    return incoming;
}

void Communicator::exchange_values(Lists<const void*> outgoing, Lists<void*> incoming,
                                   std::size_t value_size) const {
    const Layout out(outgoing.offsets);
    const Layout in(incoming.offsets);
    const Booking booking(group_->traffic,
                          (outgoing.offsets.back() - out.counts[rank_]) * value_size);
    const ValueType value(value_size);
    MPI_Alltoallv(outgoing.values, out.counts.data(), out.starts.data(), value.type,
                  incoming.values, in.counts.data(), in.starts.data(), value.type, group_->comm);
}

void Communicator::stream_to_root(std::string_view mine,
                                  const std::function<void(std::string_view)>& consume) const {
    if (is_alone()) return consume(mine);
    const std::vector<std::uint64_t> offsets = gather_offsets(mine.size());
    // After a failure the root still takes every piece, or the senders would never return.
    std::exception_ptr problem;
    const auto deliver = [&](std::string_view text) {
        try {
            if (!problem) consume(text);
        } catch (...) {
            problem = std::current_exception();
        }
    };
    if (is_root()) deliver(mine);
    std::string piece;
    for (int sender = 1; sender < size_; ++sender) {
        if (!is_root() && sender != rank_) continue;
        const std::size_t length = offsets[sender + 1] - offsets[sender];
        for (std::size_t done = 0; done < length; done += piece_size) {
            const int count = to_count(std::min(piece_size, length - done));
            if (is_root()) {
                piece.resize(count);
                const Booking booking(group_->traffic, 0);
                MPI_Recv(piece.data(), count, MPI_CHAR, sender, stream_tag, group_->comm,
                         MPI_STATUS_IGNORE);
            } else {
                const Booking booking(group_->traffic, count);
                MPI_Ssend(&mine[done], count, MPI_CHAR, 0, stream_tag, group_->comm);
            }
            if (is_root()) deliver(piece);
        }
    }
    on_root([&] {
        if (problem) std::rethrow_exception(problem);
    });
}

void Communicator::together(const std::function<void()>& work) const {
    if (is_alone()) return work();
    ExitStatus status = ExitStatus::done;
    std::string message;
    try {
        work();
    } catch (const std::exception& exception) {
        const Error error = as_error(exception);
        status = error.status();
        message = error.what();
    }
    const auto first = static_cast<int>(min(status == ExitStatus::done ? size_ : rank_));
    if (first == size_) return;
    broadcast_bytes(std::as_writable_bytes(std::span(&status, 1)), first);
    broadcast(message, first);
    throw Error(status, message);
}

void Communicator::on_root(const std::function<void()>& work) const {
    together([&] {
        if (is_root()) work();
    });
}

}  // namespace tocsin::parallel
