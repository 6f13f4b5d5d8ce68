tocsin_add_part(counting
  SOURCES candidate_band.cpp count_estimate.cpp frequent_sets.cpp min_support.cpp
          vertical_index.cpp
  PUBLIC tocsin::parallel
  PRIVATE absl::inlined_vector absl::int128 absl::strings hwy::hwy_contrib)
