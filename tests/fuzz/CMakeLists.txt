# Every fuzz_NAME.c is a libFuzzer program of that name.
add_library(fuzz_harness STATIC harness.c)
target_link_libraries(fuzz_harness PUBLIC cli)

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE fuzz_harness)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
