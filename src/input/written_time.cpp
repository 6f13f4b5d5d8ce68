#include "written_time.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "cell_text.hpp"

namespace tocsin::input {
namespace {

constexpr auto month_names =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                     "august", "september", "october", "november", "december"});
constexpr auto weekday_names = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

struct ZoneAbbreviation {
    std::string_view name;
    int hours;
};

/// CST, IST and BST are left out: each stands for several zones.
constexpr auto zone_abbreviations = std::to_array<ZoneAbbreviation>({{"z", 0},
                                                                     {"utc", 0},
                                                                     {"gmt", 0},
                                                                     {"wet", 0},
                                                                     {"west", 1},
                                                                     {"cet", 1},
                                                                     {"cest", 2},
                                                                     {"eet", 2},
                                                                     {"eest", 3},
                                                                     {"msk", 3},
                                                                     {"jst", 9},
                                                                     {"kst", 9},
                                                                     {"est", -5},
                                                                     {"edt", -4},
                                                                     {"mst", -7},
                                                                     {"mdt", -6},
                                                                     {"pdt", -7},
                                                                     {"pst", -8}});

constexpr char lower_case(char letter) { return static_cast<char>(letter | 0x20); }

bool is_word(std::string_view word, std::string_view lower) {
    return std::ranges::equal(word, lower, {}, lower_case);
}

/// The number, from 1, of the name that starts with the three or more letters of `word`; else 0.
int number_of_name(std::string_view word, std::span<const std::string_view> names) {
    for (std::size_t index = 0; word.size() >= 3 && index < names.size(); ++index) {
        if (is_word(word, names[index].substr(0, word.size()))) return static_cast<int>(index) + 1;
    }
    return 0;
}

class TimeScanner {
public:
    explicit TimeScanner(std::string_view text) : rest_(text) {}

    std::optional<WrittenTime> whole_time() {
        if (!date()) return std::nullopt;
        skip(" ,_-@");
        if (!take('T') && rest_.starts_with("at ")) rest_.remove_prefix(3);
        if (!rest_.empty() && !(clock() && suffixes())) return std::nullopt;
        if (lacks_year_) return std::nullopt;
        return time_;
    }

    bool only_clock() { return rest_.find(':') <= 2 && clock() && suffixes(); }

    std::optional<int> only_offset() { return suffixes() ? time_.offset_minutes : std::nullopt; }

private:
    struct Number {
        int value = 0;
        int digits = 0;
    };

    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return ahead < rest_.size() ? rest_[ahead] : '\0';
    }

    bool take(char character) {
        if (peek() != character) return false;
        rest_.remove_prefix(1);
        return true;
    }

    void skip(std::string_view characters) {
        while (!rest_.empty() && std::ranges::count(characters, peek()) != 0)
            rest_.remove_prefix(1);
    }

    Number number(int most_digits = 8) {
        Number found;
        for (; found.digits < most_digits && is_digit(peek()); ++found.digits) {
            found.value = 10 * found.value + (peek() - '0');
            rest_.remove_prefix(1);
        }
        return found;
    }

    std::string_view word() {
        std::size_t length = 0;
        while (lower_case(peek(length)) >= 'a' && lower_case(peek(length)) <= 'z') ++length;
        const std::string_view found = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return found;
    }

    bool set_named_date(Number year, int month, Number day) {
        time_.date = {year.digits == 2 ? full_year(year.value) : year.value, month, day.value};
        return (year.digits == 2 || year.digits == 4) && month != 0 && day.digits <= 2;
    }

    bool date() {
        std::string_view name = word();
        if (number_of_name(name, weekday_names) != 0) {
            skip(" ,.");
            name = word();
        }
        if (!name.empty()) return date_after_month(number_of_name(name, month_names));

        const Number first = number();
        if (first.digits == 8) {
            time_.date = {first.value / 10000, first.value / 100 % 100, first.value % 100};
            return true;
        }
        const char mark = peek();
        skip("-/. ");
        if (!is_digit(peek())) {
            const int month = number_of_name(word(), month_names);
            skip("-/., ");
            const Number last = number();
            return first.digits == 4 ? set_named_date(first, month, last)
                                     : set_named_date(last, month, first);
        }
        const Number second = number();
        if (!take(mark)) return false;
        skip(" ");
        const Number third = number();
        time_.date = {first.value, second.value, third.value};
        if (first.digits == 4) return second.digits <= 2 && third.digits <= 2;
        time_.layout =
            third.digits == 4 ? WrittenTime::Layout::year_last : WrittenTime::Layout::short_year;
        time_.starts_with_two_digits = first.digits == 2;
        return first.digits <= 2 && second.digits <= 2 && (third.digits == 2 || third.digits == 4);
    }

    /// "Apr 11, 2026", or "Apr 11" with the year after the clock.
    bool date_after_month(int month) {
        skip("-/. ");
        const Number day = number();
        skip("-/, ");
        lacks_year_ = peek(1) == ':' || peek(2) == ':';
        return set_named_date(lacks_year_ ? Number{0, 4} : number(), month, day);
    }

    bool clock() {
        const Number hour = number(2);
        const char mark = peek();
        const bool is_marked = take(':') || take('.') || take('-');
        const Number minute = number(2);
        const bool has_second = is_marked ? take(mark) : is_digit(peek());
        const Number second = has_second ? number(2) : Number{0, 1};
        time_.has_clock = true;
        hour_ = hour.value;
        time_.millis_of_day = ((hour.value * 60 + minute.value) * 60 + second.value) * 1000;
        if (has_second) time_.millis_of_day += fraction();
        return hour.digits > 0 && minute.digits > 0 && second.digits > 0 && minute.value < 60 &&
               second.value <= 60 && (hour.value < 24 || time_.millis_of_day == 86'400'000) &&
               !is_digit(peek());
    }

    int fraction() {
        const bool is_spaced = peek() == ' ' && is_digit(peek(3)) && !is_digit(peek(4));
        if (!is_digit(peek(1)) ||
            !(take('.') || take(',') || take(':') || (is_spaced && take(' ')))) {
            return 0;
        }
        const Number millis = number(3);
        skip("0123456789");
        return millis.value * std::array{0, 100, 10, 1}[millis.digits];
    }

    bool suffixes() {
        for (skip(" ()"); !rest_.empty(); skip(" ()")) {
            // After the offset, Java writes the zone's name: +02:00[Europe/Berlin].
            if (peek() == '[') return time_.offset_minutes && rest_.ends_with(']');
            if (!suffix()) return false;
        }
        return true;
    }

    bool suffix() {
        if (peek() == '+' || peek() == '-') return offset();
        if (is_digit(peek())) {
            const Number year = number();
            time_.date[0] = year.value;
            return std::exchange(lacks_year_, false) && year.digits == 4;
        }
        const std::string_view name = word();
        if (is_word(name, "am") || is_word(name, "pm")) return half_day(is_word(name, "pm"));
        if (is_word(name, "dst")) {
            time_.is_summer_time = true;
            return true;
        }
        for (const ZoneAbbreviation& zone : zone_abbreviations) {
            if (!is_word(name, zone.name)) continue;
            time_.offset_minutes = time_.offset_minutes.value_or(60 * zone.hours);
            return true;
        }
        return !name.empty() && time_.offset_minutes;
    }

    bool half_day(bool is_afternoon) {
        if (hour_ > 12) return is_afternoon;
        const int hour = hour_ % 12 + (is_afternoon ? 12 : 0);
        time_.millis_of_day += (hour - std::exchange(hour_, hour)) * 3'600'000;
        return true;
    }

    bool offset() {
        const int sign = peek() == '-' ? -1 : 1;
        rest_.remove_prefix(1);
        const Number hours = number(2);
        take(':');
        const Number minutes = number(2);
        time_.offset_minutes = sign * (60 * hours.value + minutes.value);
        return hours.digits > 0 && hours.value <= 14 && minutes.digits != 1 && minutes.value < 60;
    }

    std::string_view rest_;
    WrittenTime time_;
    int hour_ = 0;
    bool lacks_year_ = false;
};

}  // namespace

std::optional<WrittenTime> scan_time(std::string_view text) {
    return TimeScanner(text).whole_time();
}

bool is_time_of_day(std::string_view text) { return TimeScanner(text).only_clock(); }

std::optional<int> scan_offset_minutes(std::string_view text) {
    return TimeScanner(text).only_offset();
}

}  // namespace tocsin::input
