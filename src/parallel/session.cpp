#include "tocsin/parallel/session.hpp"

#include <mpi.h>

#include <chrono>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "tocsin/core/log.hpp"

namespace tocsin::parallel {

struct Session::Mpi {
    /// Where failed ranks meet, apart from whatever collective the others are in.
    MPI_Comm failures = MPI_COMM_NULL;
};

namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

// SLURM_PROCID proves nothing, since a batch script has it too.
bool started_by_launcher() {
    return is_set("OMPI_COMM_WORLD_SIZE") || is_set("PMIX_RANK") || is_set("PMI_RANK");
}

bool all_ranks_arrive(MPI_Comm meeting) {
    using namespace std::chrono_literals;
    MPI_Request barrier{};
    MPI_Ibarrier(meeting, &barrier);
    const auto deadline = std::chrono::steady_clock::now() + 5s;
    for (int arrived = 0; std::chrono::steady_clock::now() < deadline;) {
        MPI_Test(&barrier, &arrived, MPI_STATUS_IGNORE);
        if (arrived != 0) return true;
        std::this_thread::sleep_for(1ms);
    }
    return false;
}

}  // namespace

Session::Session() {
    if (started_by_launcher()) {
        mpi_ = std::make_unique<Mpi>();
        MPI_Init(nullptr, nullptr);
        MPI_Comm_dup(MPI_COMM_WORLD, &mpi_->failures);
        world_ = Communicator::world();
        return;
    }
    const char* tasks = std::getenv("SLURM_STEP_NUM_TASKS");
    if (tasks != nullptr && std::string_view(tasks) != "1") {
        throw bad_input(
            "srun started {} tasks without MPI, so each would run the whole job alone; use "
            "`srun --mpi=pmix` or mpirun",
            tasks);
    }
}

Session::~Session() {
    if (!mpi_) return;
    MPI_Comm_free(&mpi_->failures);
    MPI_Finalize();
}

int Session::fail(const Error& error) const {
    const bool unanimous = world_.is_alone() || all_ranks_arrive(mpi_->failures);
    const bool stopped = error.status() == ExitStatus::stopped;
    if (world_.is_root() || !unanimous) {
        log::write(stopped ? log::Level::warning : log::Level::error, error.what());
    }
    const auto status = static_cast<int>(error.status());
    if (!unanimous) MPI_Abort(MPI_COMM_WORLD, status);
    return status;
}

}  // namespace tocsin::parallel
