# The flags of all our own targets. Without contraction, real sums are the same on every processor.
function(tocsin_set_flags target)
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${TOCSIN_WERROR}>:-Werror>)
  target_link_options(${target} PRIVATE LINKER:--as-needed)
endfunction()

# tocsin_add_part(NAME SOURCES files... [PUBLIC targets...] [PRIVATE targets...])
# Declares the library tocsin::NAME.
function(tocsin_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(tocsin_${name} STATIC ${part_SOURCES})
  add_library(tocsin::${name} ALIAS tocsin_${name})
  set_target_properties(tocsin_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(tocsin_${name} PUBLIC cxx_std_20)
  target_include_directories(tocsin_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(tocsin_${name} PUBLIC ${part_PUBLIC} PRIVATE ${part_PRIVATE})
  tocsin_set_flags(tocsin_${name})
endfunction()
