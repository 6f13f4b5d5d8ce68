# What find_package(tocsin) reads. The libraries are static, so their users link all that they do.
enable_language(C)  # for FindHDF5
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/tocsinTargets.cmake)
