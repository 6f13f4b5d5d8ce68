tocsin_add_part(codetable
  SOURCES candidate_screen.cpp code_size.cpp engine.cpp pattern_index.cpp row_covers.cpp
          gain_bound.cpp krimp.cpp search.cpp slim.cpp small_trial.cpp union_queue.cpp
  PUBLIC tocsin::counting tocsin::store
  PRIVATE tocsin::output absl::inlined_vector)
