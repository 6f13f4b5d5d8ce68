cmake_minimum_required(VERSION 3.22)
# FindHDF5 needs C among the languages.
project(tocsin VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Mines network alarm logs for the few patterns that explain them")

option(TOCSIN_BUILD_TESTS "Build the tests and benchmarks" OFF)
option(TOCSIN_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Parts.cmake)

# A part uses only the parts before it.
set(TOCSIN_PARTS
    core
    parallel
    store
    input output
    counting
    codetable hierarchy simulate
    sharing
    apply
    cli)

foreach(part IN LISTS TOCSIN_PARTS)
  add_subdirectory(src/${part})
endforeach()

if(TOCSIN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

include(cmake/Install.cmake)
