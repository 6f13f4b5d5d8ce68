# The program as users run it: one CTest test for each pytest file.
find_program(PYTEST_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  add_test(NAME ${name} COMMAND ${PYTEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES
    TIMEOUT 900 ENVIRONMENT "TOCSIN=$<TARGET_FILE:tocsin>;${TOCSIN_TEST_ENVIRONMENT}")
endforeach()
