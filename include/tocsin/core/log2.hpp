#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>

namespace tocsin {
namespace detail {

struct Log2Anchor {
    double log2;
    double reciprocal;
};

inline constexpr int log2_anchor_bits = 8;

/// At 1 + i / 256, from ln x = 2 atanh((x - 1) / (x + 1)).
inline constexpr auto log2_anchors = [] {
    std::array<Log2Anchor, 1 << log2_anchor_bits> anchors{};
    for (std::size_t i = 0; i < anchors.size(); ++i) {
        const double x = 1 + static_cast<double>(i) / anchors.size();
        const double ratio = (x - 1) / (x + 1);
        double series = 0;
        for (int power = 41; power > 0; power -= 2) series = series * ratio * ratio + 1.0 / power;
        anchors[i] = {2 * ratio * series * std::numbers::log2e, 1 / x};
    }
    return anchors;
}();

}  // namespace detail

/// log2 of a positive normal number, to about 1e-15. The C library picks its code by processor, and
/// may round differently on two nodes; ranks that compare sizes in bits must never disagree.
constexpr double stable_log2(double x) {
    constexpr int mantissa_bits = 52;
    constexpr int low_bits = mantissa_bits - detail::log2_anchor_bits;
    const auto raw = std::bit_cast<std::uint64_t>(x);
    const auto exponent = static_cast<std::int64_t>(raw >> mantissa_bits) - 1023;
    const auto& anchor = detail::log2_anchors[(raw >> low_bits) % detail::log2_anchors.size()];
    const auto low = static_cast<std::int64_t>(raw & ((std::uint64_t{1} << low_bits) - 1));
    const double r = static_cast<double>(low) * 0x1p-52 * anchor.reciprocal;
    const double r2 = r * r;
    const double ln = r + r2 * (r * (1.0 / 3) - 0.5) + r2 * r2 * (r * 0.2 - 0.25);
    return static_cast<double>(exponent) + (anchor.log2 + ln * std::numbers::log2e);
}

}  // namespace tocsin
