#pragma once

#include "log_rows.hpp"

namespace tocsin::input {

/// Collective. Makes one alarm of the rows of one instance, and lets each clear row end its alarms
/// and go. Names must be numbered alike on all ranks. With `ids_may_be_row_numbers`, rows of one
/// instance must also agree in time.
void reconcile(const parallel::Communicator& ranks, LogRows& rows, std::size_t station_count,
               bool ids_may_be_row_numbers);

}  // namespace tocsin::input
