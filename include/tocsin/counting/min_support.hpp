#pragma once

#include <cstdint>
#include <string_view>

namespace tocsin::counting {

/// A least support as users give it: a count, or a percentage of the transactions.
class MinSupport {
public:
    constexpr MinSupport() = default;
    constexpr explicit MinSupport(std::int64_t count) : numerator_(count) {}

    /// "20" or "0.5%".
    [[nodiscard]] static MinSupport parse(std::string_view text);

    /// At least 1. A percentage is rounded up exactly: 7% of 100 is 7.
    [[nodiscard]] std::int64_t of(std::int64_t transactions) const;

private:
    std::int64_t numerator_ = 1;
    /// Zero for a count.
    std::int64_t denominator_ = 0;
};

}  // namespace tocsin::counting
