tocsin_add_test(parallel SOURCES parallel_test.cpp RANKS 2 3 7)
