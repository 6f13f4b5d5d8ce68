tocsin_add_test(store SOURCES store_test.cpp RANKS 3)
