/* What --help prints. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

void help_print_overview(Arena *arena);
void help_print_command(Arena *arena, const NamedCommand *named);

#endif
