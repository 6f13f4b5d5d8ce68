#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <random>
#include <string>
#include <string_view>

#include "tocsin/core/itemset_table.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::test {

/// All ranks that run this test program. Use EXPECT rather than ASSERT before a collective, or one
/// rank leaves the others waiting.
[[nodiscard]] const parallel::Communicator& world();

/// An empty folder that all ranks share, removed at the end. Making and ending it is collective.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Collective. Returns the file's path.
    std::filesystem::path write(const std::string& name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// The message of the error that `action` throws; empty if it throws none.
[[nodiscard]] std::string error_of(const std::function<void()>& action);

using Random = std::mt19937_64;

/// Runs a property for the seeds 1 to `count`. A failure names its seed.
void for_seeds(int count, const std::function<void(Random&)>& property);

/// Both ends included.
[[nodiscard]] std::uint32_t between(Random& random, std::uint32_t least, std::uint32_t most);

/// Non-empty sets, each made of a few planted patterns and some noise.
[[nodiscard]] Ragged<Item> random_sets(Random& random, std::size_t count, Item item_count);

/// Distinct rows of at most `longest` items. Half of the time their weights are not whole, and half
/// of the time some items are past those that have a bit of their own in a mask.
struct RandomRows {
    WeightedRows rows;
    std::size_t item_count;
};
[[nodiscard]] RandomRows random_rows(Random& random, std::size_t most_sets, std::size_t longest);

/// Runs `action` with the vector kernels of each instruction set that this processor has.
void on_every_vector_target(const std::function<void()>& action);

/// The rows that this rank takes of those that all ranks have.
[[nodiscard]] WeightedRows my_share(const WeightedRows& rows);

}  // namespace tocsin::test
