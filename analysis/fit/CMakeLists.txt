file(GLOB sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(fit STATIC ${sources})
target_link_libraries(fit PUBLIC analysis)

# Every fit_NAME.c is the command `rigsim-fit NAME`.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fit_*.c)
set(includes "")
set(rows "")
foreach(command IN LISTS commands)
  string(REGEX REPLACE "^fit_(.*)\\.c$" "\\1" name ${command})
  string(APPEND includes "#include \"analysis/fit/fit_${name}.h\"\n")
  string(APPEND rows " {\"${name}\", fit_${name}},")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/fit_commands.h
     CONTENT "${includes}#define FIT_COMMANDS${rows}\n")

add_executable(rigsim-fit main.c)
target_link_libraries(rigsim-fit PRIVATE fit)
set_target_properties(rigsim-fit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
