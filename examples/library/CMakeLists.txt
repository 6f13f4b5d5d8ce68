cmake_minimum_required(VERSION 3.22)
project(print_patterns LANGUAGES CXX)

find_package(tocsin 0.1 REQUIRED)

add_executable(print_patterns print_patterns.cpp)
target_link_libraries(print_patterns PRIVATE tocsin::input tocsin::codetable tocsin::output)
