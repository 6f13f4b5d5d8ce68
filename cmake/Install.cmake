include(CMakePackageConfigHelpers)

set(data_folder ${CMAKE_INSTALL_DATADIR}/tocsin)
install(TARGETS tocsin COMPONENT program)
install(DIRECTORY data DESTINATION ${data_folder} COMPONENT program)
install(FILES jobs/tocsin.sbatch cluster/hostfile.example cluster/mca-params.conf
        DESTINATION ${data_folder} COMPONENT program)
install(FILES cluster/completion.bash RENAME tocsin
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)

foreach(part IN LISTS TOCSIN_PARTS)
  if(TARGET tocsin_${part})
    install(TARGETS tocsin_${part} EXPORT tocsinTargets COMPONENT library)
  endif()
endforeach()
install(DIRECTORY include/ TYPE INCLUDE COMPONENT library)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tocsin)
write_basic_package_version_file(tocsinConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tocsinTargets NAMESPACE tocsin:: DESTINATION ${config_folder} COMPONENT library)
install(FILES cmake/tocsinConfig.cmake cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/tocsinConfigVersion.cmake
        DESTINATION ${config_folder} COMPONENT library)

# The example is a project of its own, which the tests build. This target shows it to the linter.
if(TOCSIN_BUILD_TESTS)
  add_library(example OBJECT EXCLUDE_FROM_ALL examples/library/print_patterns.cpp)
  target_link_libraries(example PRIVATE tocsin::input tocsin::codetable tocsin::output)
  tocsin_set_flags(example)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Package.cmake)
