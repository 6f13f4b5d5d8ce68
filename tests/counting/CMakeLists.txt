tocsin_add_test(counting SOURCES counting_test.cpp)
