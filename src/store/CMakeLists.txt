tocsin_add_part(store
  SOURCES arrays.cpp hdf5_file.cpp job.cpp run_folder.cpp staged_file.cpp
  PUBLIC tocsin::parallel
  PRIVATE HDF5::HDF5)
