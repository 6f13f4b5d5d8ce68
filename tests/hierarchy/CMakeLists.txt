tocsin_add_test(hierarchy SOURCES hierarchy_test.cpp RANKS 2 3 7)
