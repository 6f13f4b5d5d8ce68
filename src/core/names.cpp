#include "tocsin/core/names.hpp"

#include <algorithm>

namespace tocsin {
namespace {

bool is_digit(char character) { return character >= '0' && character <= '9'; }

/// Removes the digits at the front of `text`, and returns them without leading zeros.
std::string_view take_number(std::string_view& text) {
    const auto length =
        static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
    std::string_view digits = text.substr(0, length);
    text.remove_prefix(length);
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), length));
    return digits;
}

}  // namespace

bool natural_less(std::string_view left, std::string_view right) {
    // What they share can be skipped, but for the number that it may end in.
    auto shared = static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
    while (shared > 0 && is_digit(left[shared - 1])) --shared;
    std::string_view a = left.substr(shared);
    std::string_view b = right.substr(shared);
    while (!a.empty() && !b.empty()) {
        if (is_digit(a.front()) && is_digit(b.front())) {
            const std::string_view x = take_number(a);
            const std::string_view y = take_number(b);
            if (x != y) return x.size() != y.size() ? x.size() < y.size() : x < y;
        } else if (a.front() != b.front()) {
            return a < b;
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    // Names that differ only in leading zeros still need an order.
    return a.empty() && b.empty() ? left < right : a.empty();
}

}  // namespace tocsin
