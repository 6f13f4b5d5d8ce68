tocsin_add_part(sharing
  SOURCES coefficients.cpp dictionary_covers.cpp diffusion.cpp evaluation.cpp fit.cpp
          held_out_sample.cpp likeness.cpp loans.cpp model.cpp patch.cpp results.cpp settings.cpp
          station_code.cpp station_log.cpp station_miner.cpp truth.cpp validation.cpp
  PUBLIC tocsin::codetable tocsin::input tocsin::output)
