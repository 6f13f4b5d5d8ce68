#include <algorithm>
#include <utility>

#include "name_table.hpp"
#include "readers.hpp"
#include "tocsin/input/limits.hpp"
#include "tocsin/parallel/partition.hpp"
#include "vocabulary.hpp"

namespace tocsin::input {
namespace {

/// Turns lines into sets of items, numbered by this rank alone.
class SetParser {
public:
    void add(std::string_view line) {
        if (!is_ascii(line)) line = cleaned_ = clean_name(line);
        ++lines_;
        for (std::size_t at = 0; at < line.size(); ++at) {
            if (is_padding(line[at])) continue;
            const Item item = next_item(line, at);
            if (std::exchange(last_line_of_[item], lines_) != lines_) sets.values.push_back(item);
        }
        const std::size_t count = sets.values.size() - sets.offsets.back();
        if (count > limits::items_in_a_set) {
            throw LimitExceeded(bad_input("the set has {} items, and the limit is {}", count,
                                          limits::items_in_a_set));
        }
        if (count > 0) sets.close_list();
    }

    Ragged<Item> sets;
    NameTable names{"items", limits::item_names};

private:
    static constexpr Item unseen = ~Item{0};
    static constexpr std::size_t most_indexed_digits = 6;

    /// Moves `at` past the item. Most items are small numbers, which an array finds without a hash.
    Item next_item(std::string_view line, std::size_t& at) {
        const std::size_t start = at;
        std::size_t number = 0;
        for (; at < line.size() && is_digit(line[at]); ++at)
            number = 10 * number + (line[at] - '0');
        const std::size_t digits = at - start;
        while (at < line.size() && !is_padding(line[at])) ++at;
        const std::string_view name(line.data() + start, at - start);
        if (digits != name.size() || digits > most_indexed_digits ||
            (name[0] == '0' && digits > 1)) {
            return intern(name);
        }
        if (number >= item_of_number_.size()) item_of_number_.resize(2 * number + 1, unseen);
        if (item_of_number_[number] == unseen) item_of_number_[number] = intern(name);
        return item_of_number_[number];
    }

    Item intern(std::string_view name) {
        const Item item = names.intern(name);
        if (item == last_line_of_.size()) last_line_of_.push_back(0);
        return item;
    }

    std::vector<Item> item_of_number_;
    std::vector<std::uint64_t> last_line_of_;
    std::uint64_t lines_ = 0;
    std::string cleaned_;
};

/// A table under the name .dat would give one odd item a line, and a result that means nothing.
void refuse_table(const SharedText& text) {
    const std::string_view start = text.head().substr(0, 4096);
    const char separator = start.find(';') != std::string_view::npos ? ';' : ',';
    if (start.find(separator) == std::string_view::npos) return;
    const Names lines = split_at('\n', start);
    const auto is_known = [](const std::string& name) { return is_column_name("", name); };
    const auto is_joined = [&](const std::string& line) {
        const Names words = split_at(' ', line);
        return std::all_of(words.begin(), words.end() - 1,
                           [&](const std::string& word) { return word.ends_with(separator); });
    };
    if (std::ranges::count_if(split_at(separator, lines.front()), is_known) >= 3 ||
        std::ranges::all_of(lines, is_joined)) {
        throw bad_input(
            "{} has '{}' where a .dat file has spaces between items; give --input-format log if it "
            "is an alarm log, or --input-format sets to read it as it is",
            text.name(), separator);
    }
}

/// Sends each set to the rank whose run holds its number in the input.
Ragged<Item> in_input_order(const parallel::Communicator& ranks, const Ragged<Item>& sets,
                            std::vector<std::uint64_t> numbers, std::uint64_t total) {
    const auto runs = parallel::Partition::even(total, ranks.size());
    Ragged<std::uint32_t> picks{{0}, indices(sets.size())};
    for (int rank = 0; rank < ranks.size(); ++rank) {
        picks.offsets.push_back(std::ranges::lower_bound(numbers, runs.end(rank)) -
                                numbers.begin());
    }
    const Ragged<Item> received = parallel::exchange_lists(ranks, sets, picks);
    numbers = ranks.exchange(Ragged<std::uint64_t>{picks.offsets, std::move(numbers)}).values;

    std::vector<std::size_t> arrival(numbers.size());
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        arrival[numbers[index] - runs.begin(ranks.rank())] = index;
    }
    Ragged<Item> ordered;
    for (const std::size_t index : arrival) ordered.push_back(received[index]);
    return ordered;
}

}  // namespace

ParsedInput read_sets(const parallel::Communicator& ranks, const InputOptions& options,
                      SkippedRows& skipped) {
    ParsedInput input;
    SetParser parser;
    std::vector<std::uint64_t> numbers;
    int rounds = 0;
    const auto number_new_sets = [&] {
        const auto count = static_cast<std::int64_t>(parser.sets.size() - numbers.size());
        const std::int64_t first = input.rows.used + ranks.sum_before(count);
        numbers.resize(parser.sets.size());
        std::iota(numbers.end() - count, numbers.end(), first);
        input.rows.used += ranks.sum(count);
        ++rounds;
    };
    for (const std::filesystem::path& path : options.files) {
        SharedText text(ranks, path, options.encoding);
        if (options.kind == InputKind::by_extension) refuse_table(text);
        if (rounds == 0) parser.sets.values.reserve(text.expected_bytes() / 2);
        text.read(0, whole_lines,
                  {[&](const Record& record) { parser.add(record.text); }, number_new_sets},
                  skipped);
    }
    input.item_names = parser.names.unify(ranks, parser.sets.values);
    input.sets = rounds > 1 && !ranks.is_alone()
                     ? in_input_order(ranks, parser.sets, std::move(numbers), input.rows.used)
                     : std::move(parser.sets);
    return input;
}

}  // namespace tocsin::input
