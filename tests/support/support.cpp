#include "support/support.hpp"

// As in the kernels, so that the same targets are listed.
#define HWY_WANT_AVX3_DL
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

namespace tocsin::test {

ScratchFolder::ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "tocsin-test-XXXXXX";
    if (world().is_root() && mkdtemp(name.data()) == nullptr) ADD_FAILURE() << "no scratch folder";
    world().broadcast(name);
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    world().together([] {});
    std::error_code ignored;
    if (world().is_root()) std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::string& name,
                                           std::string_view content) const {
    world().together([] {});
    world().on_root([&] { std::ofstream(path_ / name, std::ios::binary) << content; });
    return path_ / name;
}

std::string read_file(const std::filesystem::path& path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        return error.what();
    }
    return "";
}

void for_seeds(int count, const std::function<void(Random&)>& property) {
    for (int seed = 1; seed <= count; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Random random(seed);
        property(random);
        if (world().max(testing::Test::HasFailure() ? 1 : 0) != 0) return;
    }
}

std::uint32_t between(Random& random, std::uint32_t least, std::uint32_t most) {
    return least + static_cast<std::uint32_t>(random() % (most - least + 1));
}

Ragged<Item> random_sets(Random& random, std::size_t count, Item item_count) {
    const auto any_item = [&] { return between(random, 0, item_count - 1); };
    std::vector<Itemset> planted(between(random, 2, 4 + item_count / 4));
    for (Itemset& pattern : planted) {
        std::generate_n(std::back_inserter(pattern), between(random, 2, 5), any_item);
    }
    Ragged<Item> sets;
    for (std::size_t i = 0; i < count; ++i) {
        std::set<Item> items;
        for (auto k = between(random, 1, 3); k > 0; --k) {
            const Itemset& pattern = planted[random() % planted.size()];
            items.insert(pattern.begin() + (random() % 4 == 0 ? 1 : 0), pattern.end());
        }
        for (auto k = between(random, 0, 2); k > 0; --k) items.insert(any_item());
        sets.push_back(Itemset(items.begin(), items.end()));
    }
    return sets;
}

RandomRows random_rows(Random& random, std::size_t most_sets, std::size_t longest) {
    const Item used_items = between(random, 4, 24);
    const Item stride = random() % 2 == 0 ? 1 : 13;
    const Ragged<Item> drawn = random_sets(random, between(random, 1, most_sets), used_items);
    Ragged<Item> sets;
    for (std::size_t i = 0; i < drawn.size(); ++i)
        sets.push_back(drawn[i].first(std::min(longest, drawn[i].size())));
    for (Item& item : sets.values) item *= stride;
    WeightedRows rows = merge_equal_sets(sets);
    if (random() % 2 == 0) {
        for (Weight& weight : rows.weights) weight = weight * between(random, 1, 150) / 100;
    }
    return {std::move(rows), used_items * stride};
}

void on_every_vector_target(const std::function<void()>& action) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        action();
    }
    hwy::SetSupportedTargetsForTest(0);
}

WeightedRows my_share(const WeightedRows& rows) {
    WeightedRows mine;
    for (std::size_t row = world().rank(); row < rows.size(); row += world().size()) {
        mine.push_back(rows.sets[row], rows.weights[row]);
    }
    return mine;
}

}  // namespace tocsin::test
