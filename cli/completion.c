/* The bash completion script: commands, flags and keys from their tables, around a fixed function. */
#include <stdio.h>
#include <string.h>

#include "cli/arguments/help.h"
#include "cli/catalogue/catalogue.h"
#include "scenarios/reader/schema.h"

extern const EmbeddedFiles cli_files;

static void print_flags(const Flags *flags, bool with_value) {
    for (const Flag *flag = flags->items; flag < flags->items + flags->count; flag++) {
        if ((flag->value != NULL) == with_value) {
            printf("%s%s%s ", flag->letter ? flag->letter : "", flag->letter ? " " : "", flag->name);
        }
    }
}

void help_print_bash_completion(Arena *arena) {
    fputs(embedded_find(&cli_files, "cli/completion.bash")->text, stdout);
    fputs("\n_rigsim_words() {\n    case $1 in\n    commands) echo '", stdout);
    for (int i = 0; i < command_count; i++) {
        printf("%s ", commands[i].name);
    }
    fputs("' ;;\n    lists) echo '", stdout);
    for (const Shelf *const *shelf = shelves; *shelf; shelf++) {
        printf("%s ", (*shelf)->plural);
    }
    fputs("' ;;\n    keys) echo '", stdout);
    KeyList keys = scenario_keys(arena);
    for (int i = 0; i < keys.count; i++) {
        if (!strchr(keys.items[i].path, '[')) { /* a key inside a list cannot be set alone */
            printf("%s= ", keys.items[i].path);
        }
    }
    for (int i = 0; i < command_count; i++) {
        Flags flags = command_flags(arena, commands[i].command);
        printf("' ;;\n    %s-switches) echo '", commands[i].name);
        print_flags(&flags, false);
        printf("' ;;\n    %s-options) echo '", commands[i].name);
        print_flags(&flags, true);
    }
    puts("' ;;\n    esac\n}");
}
