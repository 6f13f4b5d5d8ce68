#pragma once

#include <string>

#include "tocsin/apply/encoder.hpp"
#include "tocsin/input/transactions.hpp"

// What `tocsin encode` writes. `names` holds those of the run's items, then of the unknown ones.
namespace tocsin::apply {

/// One array a set: an item is its name, and a composite its number.
[[nodiscard]] std::string as_json_lines(const Encoder& encoder, const Names& names,
                                        const Ragged<Symbol>& sets);

/// One row a set, with the label 0.
[[nodiscard]] std::string as_svmlight(const Columns& columns, const Ragged<Symbol>& sets);

/// Line k says what column k stands for, as a JSON object.
[[nodiscard]] std::string column_names(const Encoder& encoder, const Names& names);

/// A line for each of this rank's sets of a log, with its station and its start.
[[nodiscard]] std::string row_names(const input::Transactions& log);

}  // namespace tocsin::apply
