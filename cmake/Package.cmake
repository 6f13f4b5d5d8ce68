# `cpack` makes two .deb files: tocsin, the program, and libtocsin-dev, the libraries and headers.
set(package_list ${PROJECT_SOURCE_DIR}/cluster/packages.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${package_list})

# One group of the package list, as the value of a Depends field.
function(tocsin_debian_depends group result)
  file(STRINGS ${package_list} lines REGEX "^${group} ")
  list(TRANSFORM lines REPLACE "^${group} +" "")
  string(REGEX REPLACE "[ ;]+" ", " packages "${lines}")
  set(${result} "${packages}" PARENT_SCOPE)
endfunction()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The tocsin project")

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME tocsin)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program, its manual, a Slurm script and sample data.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
tocsin_debian_depends(run CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libtocsin-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "Static libraries, headers and a CMake package.")
tocsin_debian_depends(library CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS)

include(CPack)
