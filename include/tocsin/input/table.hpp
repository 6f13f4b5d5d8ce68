#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tocsin/input/header.hpp"
#include "tocsin/parallel/communicator.hpp"

namespace tocsin::input {

/// A table that is small enough for every rank to hold: links, properties, periods, responses.
class Table {
public:
    /// Collective. The root reads the file, so it may be a pipe.
    Table(const parallel::Communicator& ranks, const std::filesystem::path& path,
          const std::string& encoding, const NameTest& is_expected);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const Header& header() const { return header_; }

    /// Makes the header's row the first row of data.
    void treat_header_as_data() {
        has_header_ = false;
        keep_repeats_of_header();
    }
    /// For a table whose data may read as its header does.
    void keep_repeats_of_header() { keeps_repeats_ = true; }

    /// Leaves out blank rows, titles and footers, and repeats of the header. If `visit` throws an
    /// `Error`, its message gets the file and the line.
    void for_each_row(const std::function<void(const Record&)>& visit) const;

private:
    std::string name_;
    std::string text_;
    Header header_;
    bool has_header_ = true;
    bool keeps_repeats_ = false;
};

}  // namespace tocsin::input
