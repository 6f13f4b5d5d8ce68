#include "tocsin/core/bitmap.hpp"

// Highway compiles this file once for each instruction set.
#define HWY_WANT_AVX3_DL
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bitmap.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tocsin::bitmap::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void append_common_bits_kernel(std::span<const Word* const> bitmaps, std::size_t words,
                               std::vector<std::uint32_t>& positions) {
    const hn::ScalableTag<Word> tag;
    const std::size_t lanes = hn::Lanes(tag);
    const auto append = [&](std::size_t index, Word word) {
        for (; word != 0; word &= word - 1) {
            positions.push_back(static_cast<std::uint32_t>(
                index * word_bits + hwy::Num0BitsBelowLS1Bit_Nonzero64(word)));
        }
    };
    std::size_t index = 0;
    for (; index + lanes <= words; index += lanes) {
        auto common = hn::LoadU(tag, bitmaps.front() + index);
        for (const Word* bits : bitmaps.subspan(1))
            common = hn::And(common, hn::LoadU(tag, bits + index));
        if (hn::AllTrue(tag, hn::Eq(common, hn::Zero(tag)))) continue;
        Word stored[hn::MaxLanes(tag)];
        hn::StoreU(common, tag, stored);
        for (std::size_t lane = 0; lane < lanes; ++lane) append(index + lane, stored[lane]);
    }
    for (; index < words; ++index) {
        Word common = ~Word{0};
        for (const Word* bits : bitmaps) common &= bits[index];
        append(index, common);
    }
}

void intersect_and_weigh_kernel(std::span<const Word> base, std::span<const Word* const> others,
                                Planes numbers, Word* out, std::int64_t* sums) {
    const hn::ScalableTag<Word> tag;
    const std::size_t lanes = hn::Lanes(tag);
    const std::size_t words = base.size();
    // Adding up the lanes costs as much as a few scalar words.
    const std::size_t vector_words = words >= 2 * lanes ? words - words % lanes : 0;
    for (const Word* other : others) {
        Word sum = 0;
        if (vector_words > 0) {
            auto totals = hn::Zero(tag);
            for (std::size_t index = 0; index < vector_words; index += lanes) {
                const auto both =
                    hn::And(hn::LoadU(tag, &base[index]), hn::LoadU(tag, other + index));
                hn::StoreU(both, tag, out + index);
                for (std::size_t plane = 0; plane < numbers.count; ++plane) {
                    const auto digits = hn::LoadU(tag, numbers.words + plane * words + index);
                    const auto count = hn::PopulationCount(hn::And(both, digits));
                    totals = hn::Add(totals, hn::ShiftLeftSame(count, static_cast<int>(plane)));
                }
            }
            sum = hn::GetLane(hn::SumOfLanes(tag, totals));
        }
        for (std::size_t index = vector_words; index < words; ++index) {
            const Word both = out[index] = base[index] & other[index];
            for (std::size_t plane = 0; plane < numbers.count; ++plane) {
                sum += Word{hwy::PopCount(both & numbers.words[plane * words + index])} << plane;
            }
        }
        *sums++ = static_cast<std::int64_t>(sum);
        out += words;
    }
}

}  // namespace tocsin::bitmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tocsin::bitmap {

HWY_EXPORT(append_common_bits_kernel);
HWY_EXPORT(intersect_and_weigh_kernel);

void append_common_bits(std::span<const Word* const> bitmaps, std::size_t words,
                        std::vector<std::uint32_t>& positions) {
    HWY_DYNAMIC_DISPATCH(append_common_bits_kernel)(bitmaps, words, positions);
}

void intersect_and_weigh(std::span<const Word> base, std::span<const Word* const> others,
                         Planes numbers, Word* out, std::int64_t* sums) {
    HWY_DYNAMIC_DISPATCH(intersect_and_weigh_kernel)(base, others, numbers, out, sums);
}

}  // namespace tocsin::bitmap
#endif
