#include "tocsin/counting/min_support.hpp"

#include <absl/numeric/int128.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <string>

#include "tocsin/core/error.hpp"

namespace tocsin::counting {

MinSupport MinSupport::parse(std::string_view text) {
    constexpr std::size_t most_digits = 13;
    MinSupport support;
    std::string digits(text);
    if (digits.ends_with('%')) {
        digits.pop_back();
        support.denominator_ = 100;
        if (const std::size_t point = digits.find('.'); point != std::string::npos) {
            digits.erase(point, 1);
            for (auto i = point; i < std::min(digits.size(), most_digits); ++i)
                support.denominator_ *= 10;
        }
    }
    if (digits.size() > most_digits || !absl::SimpleAtoi(digits, &support.numerator_) ||
        support.numerator_ < 1 ||
        (support.denominator_ != 0 && support.numerator_ > support.denominator_)) {
        throw bad_input("expected a count from 1 up, or a percentage above 0% and up to 100%");
    }
    return support;
}

std::int64_t MinSupport::of(std::int64_t transactions) const {
    if (denominator_ == 0) return numerator_;
    const absl::int128 share =
        (absl::int128(transactions) * numerator_ + denominator_ - 1) / denominator_;
    return std::max<std::int64_t>(1, static_cast<std::int64_t>(share));
}

}  // namespace tocsin::counting
