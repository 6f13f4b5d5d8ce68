tocsin_add_part(simulate
  SOURCES alarm_log.cpp catalogue.cpp grid.cpp network.cpp regions.cpp simulation.cpp
  PUBLIC tocsin::core
  PRIVATE tocsin::output tocsin::store absl::time)
