tocsin_add_part(input
  SOURCES name_table.cpp read_input.cpp stored_input.cpp transactions.cpp
  PUBLIC tocsin::store
  PRIVATE absl::flat_hash_map absl::strings absl::time)
