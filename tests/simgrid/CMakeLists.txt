# The harness around SimGrid. Without it, test_simgrid_flows reports itself as skipped.
include(CheckLanguage)
check_language(CXX)
pkg_check_modules(SIMGRID IMPORTED_TARGET simgrid)
if(NOT CMAKE_CXX_COMPILER OR NOT SIMGRID_FOUND)
  message(STATUS "SimGrid or a C++ compiler was not found, so the comparison with SimGrid is skipped")
  set_property(TARGET test_simgrid_flows APPEND PROPERTY COMPILE_DEFINITIONS HARNESS="")
  return()
endif()

enable_language(CXX)
add_executable(simgrid-harness harness.cpp)
target_link_libraries(simgrid-harness PRIVATE PkgConfig::SIMGRID)
# The project's warnings are for C, and SimGrid's own stacks confuse the sanitizers.
set_target_properties(simgrid-harness PROPERTIES CXX_STANDARD 17 COMPILE_OPTIONS "-Wall;-Wextra" LINK_OPTIONS "")
set_property(TARGET test_simgrid_flows APPEND PROPERTY COMPILE_DEFINITIONS
                                                       HARNESS="$<TARGET_FILE:simgrid-harness>")
add_dependencies(test_simgrid_flows simgrid-harness)
