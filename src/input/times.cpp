#include "tocsin/input/times.hpp"

#include <absl/time/time.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstring>

#include "cell_text.hpp"
#include "tocsin/core/error.hpp"
#include "written_time.hpp"

namespace tocsin::input {
namespace {

constexpr Millis minute_millis = 60'000;
constexpr Millis hour_millis = 60 * minute_millis;
constexpr Millis day_millis = 24 * hour_millis;
/// Some 9,500 years: no sum or difference of times can overflow.
constexpr Millis farthest_time = 300'000'000'000'000;

std::optional<Millis> midnight_of(int year, int month, int day) {
    if (month > 12 || day > 31) return std::nullopt;
    const auto date = std::chrono::year(year) / month / day;
    if (!date.ok()) return std::nullopt;
    return std::chrono::sys_days(date).time_since_epoch().count() * day_millis;
}

absl::TimeZone load_zone(const std::string& name) {
    if (name.empty()) return absl::UTCTimeZone();
    // Names come first: CET is a zone with summer time, and not one offset.
    if (absl::TimeZone zone; absl::LoadTimeZone(name, &zone)) return zone;
    if (const auto minutes = scan_offset_minutes(name)) return absl::FixedTimeZone(60 * *minutes);
    throw bad_input("--timezone {} is not known; expected a name such as Europe/Berlin, or +05:30",
                    in_quotes(name));
}

/// Seconds or, from 10^11 up, milliseconds. Beyond the year 5000, micro- and then nanoseconds.
std::optional<Millis> epoch_millis(std::string_view text) {
    const char* const end = text.data() + text.size();
    std::int64_t whole = 0;
    const auto [rest, problem] = std::from_chars(text.data(), end, whole);
    if (problem != std::errc() || whole <= -100'000'000'000) return std::nullopt;
    Millis fraction = 0;
    if (rest != end) {
        if ((*rest != '.' && *rest != ',') || !std::all_of(rest + 1, end, is_digit)) {
            return std::nullopt;
        }
        for (int place = 1; place <= 3; ++place) {
            fraction = 10 * fraction + (place < end - rest ? rest[place] - '0' : 0);
        }
    }
    if (whole < 100'000'000'000) return 1000 * whole + (text.front() == '-' ? -fraction : fraction);
    if (whole < 100'000'000'000'000) return whole;
    return whole / (whole < 100'000'000'000'000'000 ? 1000 : 1'000'000);
}

/// The milliseconds of HH:MM:SS, checked and added up eight bytes at a time; negative if it is not.
Millis plain_clock_millis(const char* text) {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text, sizeof bytes);
    const std::uint64_t digits = bytes ^ 0x30303a30303a3030;
    // Each byte overflows into its top bit past 29:59:59, or if it is no colon where one belongs.
    if (((digits + 0x767a7f767a7f767d) | digits) & 0x8080808080808080) return -1;
    const std::uint64_t pairs = digits * 10 + (digits >> 8);
    const auto hour = static_cast<Millis>(pairs & 0xff);
    const auto seconds = static_cast<Millis>((pairs >> 24 & 0xff) * 60 + (pairs >> 48 & 0xff));
    return hour < 24 ? hour * hour_millis + seconds * 1000 : -1;
}

}  // namespace

class TimeParser::State {
public:
    explicit State(const TimeOptions& options)
        : options_(options), zone_(load_zone(options.zone)) {}

    std::optional<ParsedTime> parse(std::string_view text) {
        // Rows come in runs of one day and one offset, around a plain clock.
        const std::size_t date_size = last_date_.size();
        if (date_size != 0 && text.size() == date_size + clock_size + last_offset_.size() &&
            text.starts_with(last_date_) && text.ends_with(last_offset_)) {
            const Millis clock = plain_clock_millis(text.data() + date_size);
            if (clock >= 0 && last_offset_.empty()) return in_zone(last_midnight_, clock, false);
            if (clock >= 0) return shifted(last_midnight_, clock);
        }
        if (!options_.format.empty()) return both(formatted(text));
        if (const auto number = epoch_millis(text)) {
            // As milliseconds, 20260411000217 would be in the 27th century.
            const bool may_be_date = text.size() == 14 && *number >= 19'700'101'000'000;
            const auto date = may_be_date ? written(text) : std::nullopt;
            return date ? date : both(number);
        }
        const auto time = written(text);
        return time || is_ascii(text) ? time : written(clean_name(text));
    }

    DateEvidence evidence;

private:
    static constexpr std::size_t clock_size = std::string_view("HH:MM:SS").size();

    static std::optional<ParsedTime> both(std::optional<Millis> time) {
        if (!time) return std::nullopt;
        return ParsedTime{*time, *time};
    }

    std::optional<Millis> formatted(std::string_view text) {
        if (options_.format == "epoch") return epoch_millis(text);
        if (options_.format == "spreadsheet") {
            constexpr double days_before_1970 = 25569;
            const auto days = number_in(text);
            if (!days || *days < 0 || *days > 1e6) return std::nullopt;
            // Spreadsheets write too few digits for milliseconds.
            return to_utc(1000 * std::llround((*days - days_before_1970) * 86400), false);
        }
        absl::Time time;
        if (!absl::ParseTime(options_.format, to_absl(text), zone_, &time, nullptr)) return {};
        const Millis millis = absl::ToUnixMillis(time);
        if (millis < -farthest_time || millis > farthest_time) return std::nullopt;
        return millis;
    }

    std::optional<ParsedTime> written(std::string_view text) {
        const auto time = scan_time(text);
        const auto midnight = time ? midnights(*time) : std::nullopt;
        if (!midnight) return std::nullopt;
        if (!time->offset_minutes) {
            remember_day(text, 0, *time, *midnight);
            return in_zone(*midnight, time->millis_of_day, time->is_summer_time);
        }
        const ParsedTime start = shifted(*midnight, -*time->offset_minutes * minute_millis);
        remember_day(text, text.ends_with('Z') ? 1 : std::string_view("+HH:MM").size(), *time,
                     start);
        return shifted(start, time->millis_of_day);
    }

    static ParsedTime shifted(ParsedTime time, Millis by) {
        return {time.day_first + by, time.month_first + by};
    }

    /// If the text is a date, a plain clock, and an offset of that size.
    void remember_day(std::string_view text, std::size_t offset_size, const WrittenTime& time,
                      ParsedTime midnight) {
        const std::size_t date_size = text.size() - std::min(text.size(), clock_size + offset_size);
        if (date_size == 0 || (text[date_size - 1] != ' ' && text[date_size - 1] != 'T') ||
            plain_clock_millis(text.data() + date_size) != time.millis_of_day) {
            return;
        }
        const std::string_view offset = text.substr(date_size + clock_size);
        if (offset_size > 1 && offset.front() != '+' && offset.front() != '-') return;
        last_date_ = text.substr(0, date_size);
        last_offset_ = offset;
        last_midnight_ = midnight;
    }

    std::optional<ParsedTime> midnights(const WrittenTime& time) {
        const auto [first, second, third] = time.date;
        if (time.layout == WrittenTime::Layout::year_month_day) {
            return both(midnight_of(first, second, third));
        }
        const bool is_short = time.layout == WrittenTime::Layout::short_year;
        const int year = is_short ? full_year(third) : third;
        const auto day_first = midnight_of(year, second, first);
        const auto month_first = midnight_of(year, first, second);
        const auto year_first = is_short && time.starts_with_two_digits
                                    ? midnight_of(full_year(first), second, third)
                                    : std::nullopt;
        if (options_.date_order == DateOrder::day_first) return both(day_first);
        if (options_.date_order == DateOrder::month_first) return both(month_first);
        if (options_.date_order == DateOrder::year_first) return both(year_first);
        if (!day_first && !month_first) return std::nullopt;

        evidence.add(first, second, third, is_short, year_first.has_value());
        if (!day_first || !month_first) return both(day_first ? day_first : month_first);
        // Should another rank see the other order, the whole column is refused.
        const ParsedTime either{*day_first, *month_first};
        const DateOrder shown = evidence.shown_order();
        return shown == DateOrder::unknown ? either : both(either.in_order(shown));
    }

    ParsedTime in_zone(ParsedTime midnight, Millis clock, bool is_summer_time) {
        const Millis time = to_utc(midnight.day_first + clock, is_summer_time);
        if (midnight.day_first == midnight.month_first) return {time, time};
        return {time, to_utc(midnight.month_first + clock, is_summer_time)};
    }

    /// The hour that autumn repeats is standard time, unless it is marked as summer time.
    Millis to_utc(Millis local, bool is_summer_time) {
        if (options_.zone.empty()) return is_summer_time ? local - hour_millis : local;
        const auto found = zone_.At(absl::CivilSecond(1970) + local / 1000);
        const bool is_repeated = found.kind == absl::TimeZone::TimeInfo::REPEATED;
        return absl::ToUnixMillis(is_repeated && !is_summer_time ? found.post : found.pre) +
               local % 1000;
    }

    TimeOptions options_;
    absl::TimeZone zone_;
    std::string last_date_;
    std::string last_offset_;
    ParsedTime last_midnight_{};
};

TimeParser::TimeParser(const TimeOptions& options) : state_(std::make_unique<State>(options)) {}
TimeParser::TimeParser(TimeParser&&) noexcept = default;
TimeParser& TimeParser::operator=(TimeParser&&) noexcept = default;
TimeParser::~TimeParser() = default;

std::optional<ParsedTime> TimeParser::parse(std::string_view text) { return state_->parse(text); }

ParsedTime TimeParser::require(std::string_view text) {
    if (const auto time = parse(text)) return *time;
    if (text.empty()) throw bad_input("the time is missing");
    throw bad_input(
        "{} is no time with a date; --time-format and --date-order describe other forms",
        in_quotes(text));
}

DateEvidence& TimeParser::evidence() { return state_->evidence; }

std::string format_time(Millis time) {
    return absl::FormatTime(time % 1000 == 0 ? "%E4Y-%m-%d %H:%M:%S" : "%E4Y-%m-%d %H:%M:%E3S",
                            absl::FromUnixMillis(time), absl::UTCTimeZone());
}

}  // namespace tocsin::input
