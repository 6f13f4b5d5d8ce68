tocsin_add_part(hierarchy
  SOURCES count_exchange.cpp drawing.cpp merges.cpp pair_counts.cpp pair_queue.cpp
          results.cpp rivals.cpp row_store.cpp search.cpp tokens.cpp
  PUBLIC tocsin::store tocsin::output
  PRIVATE absl::flat_hash_map absl::strings)
