file(GLOB sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(fit STATIC ${sources})
target_link_libraries(fit PUBLIC analysis)

# Every function fit_NAME in a fit_*.c is the command `rigsim-fit NAME`, and fit_commands.h declares it.
file(GLOB files CONFIGURE_DEPENDS fit_*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
set(commands "")
foreach(file IN LISTS files)
  file(STRINGS ${file} definitions REGEX "^bool fit_[a-z]+\\(")
  list(APPEND commands ${definitions})
endforeach()
list(SORT commands)
set(declarations "")
set(rows "")
foreach(command IN LISTS commands)
  string(REGEX REPLACE "^bool fit_([a-z]+).*" "\\1" name "${command}")
  string(APPEND declarations "FitCommand fit_${name};\n")
  string(APPEND rows " {\"${name}\", fit_${name}},")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/fit_commands.h
     CONTENT "#include <stdio.h>
#include \"sim/base/arena.h\"
typedef bool FitCommand(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error);
${declarations}#define FIT_COMMANDS${rows}\n")

add_executable(rigsim-fit main.c)
target_link_libraries(rigsim-fit PRIVATE fit)
set_target_properties(rigsim-fit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
