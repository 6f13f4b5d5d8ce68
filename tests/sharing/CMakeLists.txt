find_package(Eigen3 REQUIRED)
tocsin_add_test(sharing SOURCES dense.cpp kernel_test.cpp weights_test.cpp RANKS 3
                LIBRARIES Eigen3::Eigen)
