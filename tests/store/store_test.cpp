#include <gmock/gmock.h>

#include <fstream>

#include "support/support.hpp"
#include "tocsin/store/hdf5_file.hpp"
#include "tocsin/store/job.hpp"

namespace tocsin::store {
namespace {

using test::error_of;
using test::world;
using testing::HasSubstr;

Arrays example_arrays() {
    Arrays arrays;
    arrays.put("counts", std::vector<std::int64_t>{1, -2, 3});
    arrays.put("inner/none", std::vector<double>{});
    arrays.put_names("inner/names", {"", "élevée", std::string("a\0b", 3)});
    return arrays;
}

TEST(Hdf5File, EveryFlippedBitAndTruncationIsAnErrorOrHarmless) {
    const test::ScratchFolder scratch;
    if (!world().is_root()) return;
    const auto path = scratch.path() / "file.h5";
    write_hdf5(path, example_arrays());
    ASSERT_EQ(read_hdf5(path), example_arrays());
    const std::string intact = test::read_file(path);
    const auto expect_intact_or_refused = [&](const std::string& bytes) {
        std::ofstream(path, std::ios::binary) << bytes;
        try {
            EXPECT_EQ(read_hdf5(path), example_arrays());
        } catch (const DamagedFile& damage) {
            EXPECT_THAT(damage.what(), HasSubstr("file.h5"));
        }
    };
    for (std::size_t byte = 0; byte < intact.size(); ++byte) {
        std::string flipped = intact;
        flipped[byte] = static_cast<char>(flipped[byte] ^ (1 << (byte % 8)));
        expect_intact_or_refused(flipped);
        if (byte % 97 == 0) expect_intact_or_refused(intact.substr(0, byte));
    }
}

/// Counts to 10, one step at a time.
std::int64_t count_up(Job& job, std::optional<std::int64_t> stop_after) {
    job.set_schedule({.time_limit = {}, .stop_after_steps = stop_after});
    if (!job.is_resumed()) job.store_input([] { return Job::Paths(); });
    const Stage stage = job.stage("count");
    const std::int64_t first =
        stage.saved().empty() ? 0 : stage.saved().get_value<std::int64_t>("n");
    for (std::int64_t n = first + 1; n <= 10; ++n) {
        stage.reached(1, [&] {
            Arrays state;
            state.put_value("n", n);
            return state;
        });
    }
    job.finish("{}");
    return first;
}

TEST(Job, ResumesWhereItStopped) {
    const test::ScratchFolder scratch;
    const auto run = scratch.path() / "my run";
    EXPECT_THAT(error_of([&] { count_up(*Job::start(world(), run, false, {"count"}), 4); }),
                HasSubstr("tocsin resume '" + run.string() + "'"));
    EXPECT_THAT(error_of([&] { (void)Job::start(world(), run, false, {}); }),
                HasSubstr("unfinished run"));
    EXPECT_EQ(count_up(*Job::resume(world(), run), {}), 4);
    EXPECT_EQ(Job::resume(world(), run), nullptr);
}

TEST(Job, FallsBackToTheCheckpointBefore) {
    const test::ScratchFolder scratch;
    const auto& run = scratch.path();
    EXPECT_NE(error_of([&] { count_up(*Job::start(world(), run, false, {"count"}), 4); }), "");
    EXPECT_NE(error_of([&] { count_up(*Job::resume(world(), run), 3); }), "");
    scratch.write("checkpoint.h5", "torn");
    EXPECT_EQ(count_up(*Job::resume(world(), run), {}), 4);
}

TEST(Job, TidiesUpAfterAKilledWriter) {
    const test::ScratchFolder scratch;
    const auto& run = scratch.path();
    EXPECT_NE(error_of([&] { count_up(*Job::start(world(), run, false, {"count"}), 4); }), "");
    const auto torn = scratch.write("checkpoint.h5.partial", "torn");
    EXPECT_EQ(count_up(*Job::resume(world(), run), {}), 4);
    EXPECT_FALSE(std::filesystem::exists(torn));
}

TEST(Job, KeepsOthersOutAndSparesForeignFiles) {
    const test::ScratchFolder scratch;
    const auto notes = scratch.write("notes.txt", "mine");
    scratch.write("summary.json", "old");
    const auto job = Job::start(world(), scratch.path(), true, {"count"});
    EXPECT_THAT(error_of([&] { (void)Job::start(world(), scratch.path(), true, {}); }),
                HasSubstr("in use"));
    EXPECT_THAT(error_of([&] { (void)Job::resume(world(), scratch.path()); }), HasSubstr("in use"));
    count_up(*job, {});
    EXPECT_EQ(test::read_file(notes), "mine");
    EXPECT_FALSE(std::filesystem::exists(scratch.path() / "summary.json"));
}

}  // namespace
}  // namespace tocsin::store
