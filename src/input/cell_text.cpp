#include "cell_text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>

#include "tocsin/core/error.hpp"
#include "tocsin/input/records.hpp"

namespace tocsin::input {
namespace {

std::string normalised(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
    if (is_ascii(text)) return std::string(text);
    std::string result;
    icu::StringByteSink<std::string> sink(&result);
    UErrorCode status = U_ZERO_ERROR;
    if (const icu::Normalizer2* normalizer = form(status)) {
        normalizer->normalizeUTF8(0, text, sink, nullptr, status);
    }
    if (status > U_ZERO_ERROR) throw failure("cannot normalise text: {}", u_errorName(status));
    return result;
}

}  // namespace

bool is_ascii(std::string_view text) {
    unsigned char seen = 0;
    for (const char character : text) seen |= character;
    return seen < 0x80;
}

std::string clean_name(std::string_view text) {
    const auto is_printable_ascii = [](unsigned char c) { return c >= ' ' && c < 0x80; };
    if (std::ranges::all_of(text, is_printable_ascii)) return std::string(trimmed(text));
    const std::string spaced = absl::StrReplaceAll(to_absl(text), {{"\r\n", " "},
                                                                   {"\r", " "},
                                                                   {"\n", " "},
                                                                   {"\u00a0", " "},
                                                                   {"\u202f", " "},
                                                                   {"\u200b", ""},
                                                                   {"\ufeff", ""}});
    return normalised(trimmed(spaced), icu::Normalizer2::getNFCInstance);
}

std::string key_of(std::string_view text) {
    std::string key;
    for (const char character : normalised(text, icu::Normalizer2::getNFKCCasefoldInstance)) {
        if (!key.empty() && (character == '(' || character == '[')) break;
        if (absl::ascii_isalnum(character) || !absl::ascii_isascii(character)) {
            key += absl::ascii_tolower(character);
        }
    }
    return key;
}

std::optional<double> number_in(std::string_view text) {
    std::string plain = clean_name(text);
    if (!is_ascii(plain)) plain = absl::StrReplaceAll(plain, {{"\u2212", "-"}, {"\u00b0", ""}});
    std::ranges::replace(plain, ',', '.');
    double number = 0;
    if (!absl::SimpleAtod(plain, &number) || !std::isfinite(number)) return std::nullopt;
    return number;
}

std::string in_quotes(std::string_view text) {
    std::size_t shown = std::min<std::size_t>(text.size(), 80);
    while (shown > 0 && shown < text.size() && U8_IS_TRAIL(text[shown])) --shown;
    std::string result = "'";
    for (const char character : text.substr(0, shown)) {
        result += absl::ascii_iscntrl(character) ? absl::CHexEscape({&character, 1})
                                                 : std::string(1, character);
    }
    return result + (shown < text.size() ? "...'" : "'");
}

std::string quoted_list(std::span<const std::string> texts) {
    constexpr std::size_t most = 40;
    std::string list;
    for (const std::string& text : texts.first(std::min(texts.size(), most))) {
        list += (list.empty() ? "" : ", ") + in_quotes(text);
    }
    return texts.size() > most ? list + ", ..." : list;
}

Names split_at(char separator, std::string_view text) {
    Names parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        parts.emplace_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

}  // namespace tocsin::input
