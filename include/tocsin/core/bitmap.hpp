#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// Bitmaps are plain arrays of words, so that many can share one allocation. The kernels run on the
// widest vectors that the processor has.
namespace tocsin::bitmap {

using Word = std::uint64_t;
inline constexpr std::size_t word_bits = 64;

constexpr std::size_t words_for(std::size_t bits) { return (bits + word_bits - 1) / word_bits; }
constexpr void set(Word* bits, std::size_t at) {
    bits[at / word_bits] |= Word{1} << (at % word_bits);
}
constexpr bool test(const Word* bits, std::size_t at) {
    return ((bits[at / word_bits] >> (at % word_bits)) & 1) != 0;
}

/// All bits or none, without a branch.
constexpr Word all_if(bool condition) { return Word{0} - (condition ? 1 : 0); }

constexpr Word reversed(Word word) {
    word = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
    word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
    word = (word & 0x0f0f0f0f0f0f0f0f) << 4 | (word >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(word);
}

template <typename Visit>
constexpr void for_each_bit(Word word, const Visit& visit) {
    for (; word != 0; word &= word - 1) visit(static_cast<std::uint32_t>(std::countr_zero(word)));
}

template <typename Visit>
constexpr void for_each_bit(std::span<const Word> bits, const Visit& visit) {
    for (std::size_t word = 0; word < bits.size(); ++word) {
        const auto first = static_cast<std::uint32_t>(word * word_bits);
        for_each_bit(bits[word], [&](std::uint32_t bit) { visit(first + bit); });
    }
}

/// Appends the positions that are set in all of the bitmaps, of which there is at least one.
void append_common_bits(std::span<const Word* const> bitmaps, std::size_t words,
                        std::vector<std::uint32_t>& positions);

/// Whole numbers, one for each position: plane p holds their bits of value 2^p.
struct Planes {
    const Word* words;
    std::size_t count;
};

/// For each i, writes `base & others[i]` to the i-th bitmap of `out`, and to `sums[i]` the total of
/// the numbers at its positions.
void intersect_and_weigh(std::span<const Word> base, std::span<const Word* const> others,
                         Planes numbers, Word* out, std::int64_t* sums);

}  // namespace tocsin::bitmap
