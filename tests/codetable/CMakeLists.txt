tocsin_add_test(codetable SOURCES engine_test.cpp search_test.cpp RANKS 2 3 7)
