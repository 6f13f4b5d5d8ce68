#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "tocsin/input/read_input.hpp"

namespace tocsin::input {

/// A value of `Severity`, or one of these two.
using SeverityCode = std::uint8_t;
inline constexpr SeverityCode says_cleared = 254;
inline constexpr SeverityCode not_understood = 255;

/// The usual words for severities, and what --severity-map adds.
class Severities {
public:
    /// Collective.
    Severities(const parallel::Communicator& ranks, const InputOptions& options);

    [[nodiscard]] SeverityCode of_cell(std::string_view cell) const;
    /// It comes before what the row says.
    [[nodiscard]] std::optional<SeverityCode> of_type(const std::string& type) const;
    [[nodiscard]] bool has_types() const { return !by_type_.empty(); }

private:
    void read_table(const parallel::Communicator& ranks, const InputOptions& options);

    std::map<std::string, SeverityCode> by_value_;
    std::map<std::string, SeverityCode> by_type_;
};

}  // namespace tocsin::input
