#pragma once

#include "options.hpp"
#include "tocsin/codetable/search.hpp"
#include "tocsin/sharing/settings.hpp"

// What `mine` and `evaluate` have in common.
namespace tocsin::cli {

class SearchOptions {
public:
    void declare(Options& options);
    /// Refuses options that belong to the other search.
    void check() const;
    [[nodiscard]] codetable::SearchSettings settings(bool for_log) const;

private:
    codetable::SearchSettings settings_;
    std::optional<codetable::Effort> effort_;
    std::optional<bool> closed_only_;
    std::optional<counting::MinSupport> min_support_;
};

void declare_sharing_settings(Options& options, sharing::FixedSettings& fixed);

}  // namespace tocsin::cli
