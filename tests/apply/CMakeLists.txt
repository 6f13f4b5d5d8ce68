file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(sources)
  tocsin_add_test(apply SOURCES ${sources} RANKS 3)
endif()
