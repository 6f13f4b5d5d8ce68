tocsin_add_test(simulate SOURCES simulate_test.cpp)
