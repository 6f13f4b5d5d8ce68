#pragma once

#include "tocsin/codetable/search.hpp"
#include "tocsin/sharing/model.hpp"
#include "tocsin/sharing/station_log.hpp"
#include "tocsin/store/job.hpp"

// From a log and its dictionary to the stations' codes. All of this is collective, and gives the
// same result at any rank count.
namespace tocsin::sharing {

/// The part of a log to learn from, and the dictionary that was mined from it.
struct Training {
    StationLog& log;
    Period period;
    const codetable::CodeTable& dictionary;
    codetable::SearchSettings search;
};

/// Chooses the settings that are not fixed. It learns from the earlier part of the period and
/// measures bits on the latest, for a bounded sample of stations. The usages are those of the
/// dictionary alone, so no station is mined.
[[nodiscard]] Settings validate(const Training& training, const FixedSettings& fixed,
                                const store::Stage& stage = {});

/// Mines every station on its own and its borrowed samples. `settings` matter only for kernel
/// sharing.
[[nodiscard]] Model fit_model(const Training& training, Sharing sharing, const Settings& settings,
                              const store::Stage& stage = {});

}  // namespace tocsin::sharing
