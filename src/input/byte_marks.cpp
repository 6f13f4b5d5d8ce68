#include "byte_marks.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "byte_marks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tocsin::input::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

bool mark_vectors(const char* text, char separator, char quote, std::span<std::uint64_t> marks) {
    const hn::CappedTag<std::uint8_t, 64> tag;
    const auto all = [&](char byte) HWY_ATTR { return hn::Set(tag, byte); };
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text);
    auto seen = hn::Zero(tag);
    for (std::uint64_t& word : marks) {
        word = 0;
        for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(tag)) {
            const auto some = hn::LoadU(tag, bytes + lane);
            const auto found =
                hn::Or(hn::Or(hn::Eq(some, all('\n')), hn::Eq(some, all('\r'))),
                       hn::Or(hn::Eq(some, all(separator)), hn::Eq(some, all(quote))));
            std::uint64_t bits = 0;
            hn::StoreMaskBits(tag, found, reinterpret_cast<std::uint8_t*>(&bits));
            word |= bits << lane;
            seen = hn::Or(seen, some);
        }
        bytes += 64;
    }
    return hn::AllFalse(tag, hn::TestBit(seen, all('\x80')));
}

}  // namespace tocsin::input::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tocsin::input {

HWY_EXPORT(mark_vectors);

bool mark_delimiters(const char* text, char separator, char quote, std::span<std::uint64_t> marks) {
    return HWY_DYNAMIC_DISPATCH(mark_vectors)(text, separator, quote, marks);
}

}  // namespace tocsin::input
#endif
