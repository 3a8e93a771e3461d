pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka was not found, so the tests are not built")
  return()
endif()

# Every test_*.c is one program, named after its path: sim/test_share.c is test_sim_share.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC analysis PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "test_|\\.c$" "" name ${source})
  string(REPLACE "/" "_" name test_${name})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support fit files)
  if(source MATCHES "^cli/")
    target_link_libraries(${name} PRIVATE cli)
  endif()
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_subdirectory(simgrid)

# The fuzzers need clang to link (fuzz/run.sh). Compiling them here gives them the same warnings and clang-tidy.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz_objects OBJECT ${fuzz_sources})
target_link_libraries(fuzz_objects PRIVATE cli)
