# The tables of known names are data, but the program carries them, so that it runs from anywhere.
foreach(table column_names cell_words)
  file(READ ${table}.txt ${table})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table}.txt)
endforeach()
configure_file(vocabulary_text.hpp.in vocabulary_text.hpp @ONLY)

tocsin_add_part(input
  SOURCES
    # Bytes to records.
    byte_marks.cpp decoders.cpp records.cpp shared_text.cpp skipped_rows.cpp text_file.cpp
    # Cells, columns and times.
    cell_text.cpp column_values.cpp date_evidence.cpp header.cpp log_layout.cpp name_table.cpp
    patterns.cpp table.cpp times.cpp vocabulary.cpp written_time.cpp
    # Logs and sets.
    filters.cpp log_rows.cpp read_input.cpp read_logs.cpp read_sets.cpp reconcile.cpp severities.cpp
    # The graph.
    link_stations.cpp nearest.cpp read_properties.cpp read_topology.cpp station_table.cpp
    # What follows reading.
    stored_input.cpp transactions.cpp
  PUBLIC tocsin::store
  PRIVATE absl::flat_hash_map absl::strings absl::time hwy::hwy ICU::uc ZLIB::ZLIB
          ${RE2_LIBRARY} ${ZSTD_LIBRARY})
target_include_directories(tocsin_input
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
# Highway includes this file in itself.
set_source_files_properties(byte_marks.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
