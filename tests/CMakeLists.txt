find_package(GTest REQUIRED)

add_library(tocsin_test_support STATIC support/main.cpp support/naive_table.cpp support/support.cpp)
target_include_directories(tocsin_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tocsin_test_support PUBLIC tocsin::parallel GTest::gmock PRIVATE hwy::hwy)
tocsin_set_flags(tocsin_test_support)

# Open MPI refuses root, and spins when ranks share a core, unless it is told otherwise.
set(TOCSIN_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader)

# tocsin_add_test(PART SOURCES files... [RANKS counts...] [LIBRARIES targets...])
# One GoogleTest program for a part, run alone and then under mpirun at each rank count.
function(tocsin_add_test part)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;RANKS;LIBRARIES")
  add_executable(${part}_test ${test_SOURCES})
  target_link_libraries(${part}_test PRIVATE tocsin::${part} tocsin_test_support ${test_LIBRARIES})
  target_include_directories(${part}_test PRIVATE ${PROJECT_SOURCE_DIR}/src/${part})
  # Tests take longer to optimise than to run.
  target_compile_options(${part}_test PRIVATE -O0)
  tocsin_set_flags(${part}_test)
  add_test(NAME ${part} COMMAND ${part}_test)
  set_tests_properties(${part} PROPERTIES TIMEOUT 300)
  foreach(ranks IN LISTS test_RANKS)
    add_test(NAME ${part}_on_${ranks}_ranks
             COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${part}_test>)
    set_tests_properties(${part}_on_${ranks}_ranks PROPERTIES
      TIMEOUT 300 PROCESSORS ${ranks} ENVIRONMENT "${TOCSIN_TEST_ENVIRONMENT}")
  endforeach()
endfunction()

foreach(part IN LISTS TOCSIN_PARTS)
  add_subdirectory(${part})
endforeach()
