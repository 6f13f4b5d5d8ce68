file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tocsin_add_part(apply
  SOURCES ${sources}
  PUBLIC tocsin::hierarchy tocsin::sharing
  PRIVATE absl::flat_hash_map)
