set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

# Debian's shared HDF5 pulls in curl and TLS, which take longer to load than a small job takes.
option(HDF5_USE_STATIC_LIBRARIES "Link HDF5 statically" ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)

find_package(absl REQUIRED)
find_package(Boost REQUIRED COMPONENTS serialization)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(ZLIB REQUIRED)

# Debian 12's RE2 comes without a CMake package, and zstd's names its target by version.
find_library(RE2_LIBRARY re2 REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
