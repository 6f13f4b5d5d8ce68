tocsin_add_part(parallel
  SOURCES communicator.cpp partition.cpp phase_log.cpp session.cpp stop_request.cpp
  PUBLIC tocsin::core Boost::serialization
  PRIVATE MPI::MPI_CXX)
