tocsin_add_part(core
  SOURCES error.cpp itemset_table.cpp log.cpp names.cpp
  PUBLIC fmt::fmt
  PRIVATE absl::flat_hash_set spdlog::spdlog)
