/* What the table of commands says about itself: --help, the man page and the completion script. */
#ifndef CLI_ARGUMENTS_HELP_H
#define CLI_ARGUMENTS_HELP_H

#include "cli/arguments/command.h"

#define HELP_PURPOSE "whether it fits, how long it takes, what it costs"
#define HELP_SCENARIO                                                                                        \
    "SCENARIO is a YAML or JSON file, or - for standard input. Flags override it, or stand in for it."
#define HELP_EXIT_STATUS                                                                                     \
    "Exit status is 0 for an answer (also \"does not fit\"), 2 for bad input and 1 for any other failure."

/* All `command_count` commands, as they are listed. */
const NamedCommand *help_ordered_commands(Arena *arena);
/* The command's usage lines, each starting with its name. */
Strings help_forms(Arena *arena, const NamedCommand *named);
/* "-o, --output FILE.h5" */
const char *help_flag_form(Arena *arena, const Flag *flag);
const char *help_flag_text(Arena *arena, const Flag *flag);
/* An indented example. One too wide for the screen continues after a backslash, so it can still be pasted. */
const char *help_example(Arena *arena, const char *example);

void help_print_overview(Arena *arena);
void help_print_command(Arena *arena, const NamedCommand *named);
void help_print_man_page(Arena *arena);
void help_print_bash_completion(Arena *arena);

#endif
