file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(calibration STATIC ${sources})
target_link_libraries(calibration PUBLIC fit)
