#pragma once

#include "tocsin/codetable/engine.hpp"
#include "tocsin/codetable/search.hpp"

namespace tocsin::codetable {

/// As `mine`, each going on from the stage's saved state if it has one.
[[nodiscard]] CodeTable mine_by_slim(const parallel::Communicator& ranks, const Problem& problem,
                                     const SearchSettings& settings, const store::Stage& stage);
[[nodiscard]] CodeTable mine_by_krimp(const parallel::Communicator& ranks, const Problem& problem,
                                      const SearchSettings& settings, const store::Stage& stage);

/// Drops the patterns that are used too little, and returns the table.
[[nodiscard]] CodeTable finish_table(Engine& engine);

}  // namespace tocsin::codetable
