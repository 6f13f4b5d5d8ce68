tocsin_add_test(input
  SOURCES graph_test.cpp logs_test.cpp records_test.cpp times_test.cpp transactions_test.cpp
  RANKS 3 7
  LIBRARIES hwy::hwy)

# Every build compiles the fuzz targets, so that they keep up; fuzz/run.sh also links and runs them.
option(TOCSIN_FUZZ "Link the fuzz targets with libFuzzer" OFF)
foreach(name tables text)
  if(TOCSIN_FUZZ)
    add_executable(fuzz_${name} fuzz/${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT fuzz/${name}.cpp)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE tocsin::input)
  tocsin_set_flags(fuzz_${name})
endforeach()
