tocsin_add_part(core
  SOURCES bitmap.cpp error.cpp huge_pages.cpp itemset_table.cpp log.cpp names.cpp
  PUBLIC fmt::fmt
  PRIVATE absl::flat_hash_set hwy::hwy spdlog::spdlog)
# bitmap.cpp includes itself, once for each instruction set.
target_include_directories(tocsin_core PRIVATE .)
set_source_files_properties(bitmap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
