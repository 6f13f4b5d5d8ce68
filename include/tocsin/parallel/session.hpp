#pragma once

#include <memory>

#include "tocsin/core/error.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::parallel {

/// MPI for the lifetime of `main`. A process that no launcher started runs alone and skips MPI's
/// start-up, which takes a third of a second.
class Session {
public:
    Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    [[nodiscard]] const Communicator& world() const { return world_; }

    /// Reports an error once, and returns the exit status. If other ranks have not failed too, they
    /// would wait for this one for ever, so it aborts the job instead of returning.
    [[nodiscard]] int fail(const Error& error) const;

private:
    struct Mpi;
    std::unique_ptr<Mpi> mpi_;
    Communicator world_;
};

}  // namespace tocsin::parallel
