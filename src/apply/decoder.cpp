#include "tocsin/apply/decoder.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "tocsin/input/records.hpp"
#include "tocsin/output/json.hpp"
#include "tocsin/output/text.hpp"

namespace tocsin::apply {
namespace {

using Json = nlohmann::json;

/// Skips blank lines, and says where an error arose.
void for_each_line(input::TextFile file, const std::function<void(std::string_view)>& visit) {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    input::RecordReader reader(std::move(file.text), input::whole_lines);
    while (const input::Record* record = reader.next()) {
        try {
            if (record->flaw != input::Record::Flaw::none) {
                throw bad_input("{}", input::describe(record->flaw));
            }
            std::string_view line = record->text;
            if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
            if (line = input::trimmed(line); !line.empty()) visit(line);
        } catch (const Error& error) {
            if (error.status() != ExitStatus::bad_input) throw;
            throw bad_input("{}, line {}: {}", file.name, record->lines_before + 1, error.what());
        }
    }
}

/// `input::open_text` takes JSON objects for a table in the wrong format.
input::TextFile open_names_file(const std::filesystem::path& path) {
    std::error_code problem;
    const std::uint64_t size = std::filesystem::file_size(path, problem);
    if (problem) throw bad_input("cannot read {}: {}", path.string(), problem.message());
    return {input::display_name(path), input::Lookahead(input::bytes_of_file(path, 0, size)), size};
}

class SetDecoder {
public:
    SetDecoder(const Encoder& encoder, const Names& item_names)
        : encoder_(encoder), natural_rank_(item_names.size()) {
        for (const std::string& name : item_names) intern(name);
        std::vector<Item> order = indices(item_names.size());
        std::ranges::sort(order, natural_less,
                          [&](Item item) -> auto& { return item_names[item]; });
        for (Item rank = 0; rank < order.size(); ++rank) natural_rank_[order[rank]] = rank;
    }

    /// A names file says what its columns stand for, whichever run wrote it.
    void read_column(std::string_view line) {
        const Json entry = Json::parse(line, nullptr, false);
        const std::size_t column = items_of_column_.size() + 1;
        if (!entry.is_object() || !entry.contains("column") || entry["column"] != column ||
            !entry.contains("items") || !entry["items"].is_array()) {
            throw bad_input("expected column {} of a names file of `tocsin encode`", column);
        }
        for (const Json& name : entry["items"]) {
            if (!name.is_string()) throw bad_input("the name of an item must be a string");
            items_of_column_.values.push_back(intern(name.get_ref<const std::string&>()));
        }
        items_of_column_.close_list();
    }

    void append_set(std::string& text, std::string_view line, bool as_dat) {
        items_.clear();
        if (line.starts_with('[')) {
            read_array(line);
        } else if (line.starts_with('#')) {
            return;
        } else {
            read_matrix_row(line);
        }
        std::ranges::sort(items_, [&](Item a, Item b) {
            return std::max(a, b) < natural_rank_.size() ? natural_rank_[a] < natural_rank_[b]
                                                         : natural_less(names_[a], names_[b]);
        });
        items_.erase(std::unique(items_.begin(), items_.end()), items_.end());
        if (as_dat) return append_dat_line(text);
        text += '[';
        for (const Item item : items_) {
            if (item != items_.front()) text += ", ";
            text += quoted_[item];
        }
        text += "]\n";
    }

private:
    Item intern(const std::string& name) {
        const auto [entry, is_new] = ids_.try_emplace(name, names_.size());
        if (is_new) {
            names_.push_back(name);
            quoted_.push_back(output::json_string(name));
        }
        return entry->second;
    }

    void read_array(std::string_view line) {
        const Json symbols = Json::parse(line, nullptr, false);
        if (!symbols.is_array()) throw bad_input("expected one whole JSON array");
        for (const Json& symbol : symbols) {
            if (!symbol.is_string()) items_.push_back(composite(symbol));
        }
        encoder_.expand(items_);
        for (const Json& symbol : symbols) {
            if (symbol.is_string()) items_.push_back(intern(symbol.get_ref<const std::string&>()));
        }
    }

    [[nodiscard]] Symbol composite(const Json& symbol) const {
        const std::string_view word = encoder_.composite_word();
        if (!symbol.is_number_unsigned()) {
            throw bad_input("expected names in quotes and the numbers of {}s", word);
        }
        const auto number = symbol.get<std::uint64_t>();
        if (number >= encoder_.first_unknown() - encoder_.item_count() ||
            encoder_.members(encoder_.item_count() + number).empty()) {
            throw bad_input("the run has no {} {}; was this encoded with another run?", word,
                            number);
        }
        return encoder_.item_count() + number;
    }

    void read_matrix_row(std::string_view line) {
        if (items_of_column_.empty()) {
            throw bad_input("expected a JSON array, or an SVMlight row together with --names");
        }
        line = line.substr(0, line.find('#'));
        for (const auto cell : absl::StrSplit(absl::string_view(line.data(), line.size()),
                                              absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
            const std::size_t colon = cell.find(':');
            const bool is_label = cell.data() == line.data() && colon == absl::string_view::npos;
            if (is_label || cell.substr(0, colon) == "qid") continue;
            std::size_t column = 0;
            double value = 0;
            if (colon == absl::string_view::npos ||
                !absl::SimpleAtoi(cell.substr(0, colon), &column) ||
                !absl::SimpleAtod(cell.substr(colon + 1), &value)) {
                throw bad_input("expected COLUMN:VALUE, not '{}'",
                                output::printable(std::string(cell)));
            }
            if (column == 0 || column > items_of_column_.size()) {
                throw bad_input("the names file has no column {}", column);
            }
            const ItemSpan items = items_of_column_[column - 1];
            if (value != 0) items_.insert(items_.end(), items.begin(), items.end());
        }
    }

    void append_dat_line(std::string& text) const {
        for (const Item item : items_) {
            const std::string& name = names_[item];
            if (name.empty() || std::ranges::any_of(name, input::is_padding)) {
                throw bad_input("a .dat file cannot hold the name {}; use --format jsonl",
                                quoted_[item]);
            }
            if (item != items_.front()) text += ' ';
            text += name;
        }
        text += '\n';
    }

    const Encoder& encoder_;
    /// The run's items come first, with their own ids.
    Names names_;
    Names quoted_;
    absl::flat_hash_map<std::string, Item> ids_;
    std::vector<Item> natural_rank_;
    Ragged<Item> items_of_column_;
    std::vector<Item> items_;
};

}  // namespace

void decode(const Encoder& encoder, const Names& item_names, const DecodeOptions& options,
            const std::function<void(std::string_view)>& write) {
    constexpr std::size_t piece_size = 1 << 16;
    SetDecoder decoder(encoder, item_names);
    if (!options.column_names.empty()) {
        for_each_line(open_names_file(options.column_names),
                      [&](auto line) { decoder.read_column(line); });
    }
    std::string text;
    for (const std::filesystem::path& path : options.files) {
        for_each_line(input::open_text(path, options.encoding), [&](std::string_view line) {
            decoder.append_set(text, line, options.as_dat);
            if (text.size() >= piece_size) write(std::exchange(text, {}));
        });
    }
    write(text);
}

}  // namespace tocsin::apply
