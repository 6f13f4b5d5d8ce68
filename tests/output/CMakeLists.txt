tocsin_add_test(output SOURCES output_test.cpp)
