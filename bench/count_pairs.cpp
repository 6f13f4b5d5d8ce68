// The yardstick of `tocsin hierarchy`: reads a .dat file of numbers, and counts all its pairs once.
#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

int main(int argc, char** argv) {
    std::ifstream file(argc == 2 ? argv[1] : "");
    if (!file) {
        std::cerr << "usage: count_pairs FILE.dat\n";
        return 2;
    }
    absl::flat_hash_map<std::uint64_t, std::uint32_t> counts;
    std::vector<std::uint32_t> items;
    for (std::string line; std::getline(file, line);) {
        items.clear();
        const char* const end = line.data() + line.size();
        for (const char* next = line.data(); next < end; ++next) {
            std::uint32_t item = 0;
            const auto parsed = std::from_chars(next, end, item);
            if (parsed.ptr != next) items.push_back(item);
            next = parsed.ptr;
        }
        std::ranges::sort(items);
        for (std::size_t i = 0; i < items.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) ++counts[std::uint64_t{items[i]} << 32 | items[j]];
        }
    }
    std::cout << counts.size() << " pairs\n";
}
