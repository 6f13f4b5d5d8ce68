add_executable(count_pairs count_pairs.cpp)
target_link_libraries(count_pairs PRIVATE absl::flat_hash_map)
tocsin_set_flags(count_pairs)
