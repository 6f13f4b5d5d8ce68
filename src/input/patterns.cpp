#include "patterns.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <vector>

#include "cell_text.hpp"
#include "tocsin/core/error.hpp"

namespace tocsin::input {
namespace {

constexpr bool is_letter(char character) {
    return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

/// The length of the number at the front of `text`, with its sign and decimals; 0 if none is there.
std::size_t number_length(std::string_view text, bool may_have_sign) {
    const auto digit_at = [&](std::size_t at) { return at < text.size() && is_digit(text[at]); };
    std::size_t length = may_have_sign && (text[0] == '-' || text[0] == '+') ? 1 : 0;
    if (!digit_at(length)) return 0;
    while (digit_at(length) ||
           (digit_at(length + 1) && (text[length] == '.' || text[length] == ','))) {
        ++length;
    }
    return length;
}

}  // namespace

Pattern::Pattern(const std::string& expression, std::string_view option)
    : expression_(std::make_shared<re2::RE2>(expression, re2::RE2::Quiet)) {
    if (!expression_->ok()) {
        throw bad_input("{} {} is no regular expression: {}", option, in_quotes(expression),
                        expression_->error());
    }
}

std::optional<std::string_view> Pattern::find_in(std::string_view text) const {
    const int count = 1 + expression_->NumberOfCapturingGroups();
    std::vector<re2::StringPiece> groups(count);
    if (!expression_->Match({text.data(), text.size()}, 0, text.size(), re2::RE2::UNANCHORED,
                            groups.data(), count)) {
        return std::nullopt;
    }
    const auto group = std::find_if(groups.begin() + 1, groups.end(),
                                    [](re2::StringPiece part) { return !part.empty(); });
    const re2::StringPiece found = group != groups.end() ? *group : groups.front();
    return std::string_view(found.data(), found.size());
}

std::optional<Pattern> station_pattern_of(const std::string& expression) {
    if (expression.empty()) return std::nullopt;
    return Pattern(expression, "--station-pattern");
}

std::string mask_numbers(std::string_view name) {
    std::string masked;
    for (std::size_t at = 0; at < name.size();) {
        const bool is_in_word = at > 0 && (is_letter(name[at - 1]) || is_digit(name[at - 1]));
        const bool is_in_name = is_in_word && is_digit(name[at]);
        const std::size_t length = is_in_name ? 0 : number_length(name.substr(at), !is_in_word);
        masked += length > 0 ? '#' : name[at];
        at += std::max<std::size_t>(length, 1);
    }
    return masked == "#" ? std::string(name) : masked;
}

bool differ_by_numbers(const Names& types) {
    const std::size_t sampled = std::min<std::size_t>(types.size(), 2000);
    std::set<std::string> masked;
    for (std::size_t index = 0; index < sampled; ++index) {
        masked.insert(mask_numbers(types[index * types.size() / sampled]));
    }
    return sampled >= 20 && 5 * masked.size() <= sampled;
}

}  // namespace tocsin::input
