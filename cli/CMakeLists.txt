# Each commands/NAME.c defines NAME_command, and the table of commands is made from the file names.
file(GLOB command_sources CONFIGURE_DEPENDS commands/*.c)
set(declarations "")
set(rows "")
foreach(source IN LISTS command_sources)
  get_filename_component(name ${source} NAME_WE)
  string(APPEND declarations "extern const Command ${name}_command;\n")
  string(APPEND rows "    {\"${name}\", &${name}_command},\n")
endforeach()
set(table ${PROJECT_BINARY_DIR}/generated/commands.c)
file(CONFIGURE OUTPUT ${table} @ONLY CONTENT [[
#include "cli/arguments/command.h"

@declarations@
const NamedCommand commands[] = {
@rows@};
const int command_count = COUNT_OF(commands);
]])

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(cli STATIC ${sources} ${table})
target_link_libraries(cli PUBLIC calibration files analysis)
rigsim_embed(cli cli_files ${CMAKE_CURRENT_SOURCE_DIR}/completion.bash)

add_executable(rigsim main.c)
target_link_libraries(rigsim PRIVATE cli)
set_target_properties(rigsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_command(
  TARGET rigsim POST_BUILD
  COMMAND rigsim --man-page > ${PROJECT_BINARY_DIR}/generated/rigsim.1
  COMMAND rigsim --bash-completion > ${PROJECT_BINARY_DIR}/generated/rigsim.bash
  VERBATIM)
