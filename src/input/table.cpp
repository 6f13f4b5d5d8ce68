#include "tocsin/input/table.hpp"

#include "tocsin/core/error.hpp"

namespace tocsin::input {

Table::Table(const parallel::Communicator& ranks, const std::filesystem::path& path,
             const std::string& encoding, const NameTest& is_expected)
    : name_(display_name(path)) {
    ranks.on_root([&] { text_ = open_text(path, encoding).text.peek(std::string::npos); });
    ranks.broadcast(text_);
    header_ = find_header(text_, is_expected, name_);
}

void Table::for_each_row(const std::function<void(const Record&)>& visit) const {
    RecordReader reader(bytes_of(std::string_view(text_).substr(header_.begin)), header_.separator);
    if (has_header_ && reader.next() == nullptr) return;
    while (const Record* record = reader.next()) {
        try {
            if (record->flaw != Record::Flaw::none) throw bad_input("{}", describe(record->flaw));
            const bool is_data = keeps_repeats_ && header_.is_repeated_by(*record);
            if (!is_data && header_.is_decoration(*record)) continue;
            header_.check_width(*record, 0);
            visit(*record);
        } catch (const Error& error) {
            throw bad_input("{}:{}: {}", name_, header_.lines_before + record->lines_before + 1,
                            error.what());
        }
    }
}

}  // namespace tocsin::input
