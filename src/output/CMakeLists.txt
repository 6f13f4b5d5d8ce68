tocsin_add_part(output
  SOURCES json.cpp progress.cpp text.cpp
  PUBLIC tocsin::core nlohmann_json::nlohmann_json
  PRIVATE absl::strings)
