file(GLOB sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(fit STATIC ${sources})
target_link_libraries(fit PUBLIC analysis)

# Every fit_NAME.c is the command `rigsim-fit NAME`, whose function fit_commands.h declares.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fit_*.c)
set(declarations "")
set(rows "")
foreach(command IN LISTS commands)
  string(REGEX REPLACE "^fit_(.*)\\.c$" "\\1" name ${command})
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
