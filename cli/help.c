#include "cli/help.h"

#include <stdlib.h>
#include <string.h>

#include "cli/table.h"

static int by_order(const void *left, const void *right) {
    const NamedCommand *a = left;
    const NamedCommand *b = right;
    return a->command->order != b->command->order ? a->command->order - b->command->order
                                                  : strcmp(a->name, b->name);
}

static void print_heading(const char *text) {
    putchar('\n');
    print_styled(stdout, STYLE_BOLD, text);
    putchar('\n');
}

static Table two_columns(Arena *arena) {
    Table table = {.indent = 2};
    table_column(arena, &table, ALIGN_LEFT, "");
    table_column(arena, &table, ALIGN_LEFT, "");
    return table;
}

void help_print_overview(Arena *arena) {
    NamedCommand *sorted = arena_copy(arena, commands, (size_t)command_count, sizeof *sorted);
    qsort(sorted, (size_t)command_count, sizeof *sorted, by_order);
    puts(
        "rigsim simulates training on a cluster of GPUs: whether it fits, how long it takes, what it costs.");
    print_heading("Usage");
    puts("  rigsim COMMAND [ARGUMENT...]\n  rigsim COMMAND --help\n  rigsim --version");
    print_heading("Commands");
    Table table = two_columns(arena);
    for (int i = 0; i < command_count; i++) {
        table_cell(arena, &table, sorted[i].name);
        table_cell(arena, &table, sorted[i].command->summary);
    }
    table_print(arena, &table);
    print_heading("Examples");
    const int shown = 3;
    for (int i = 0; i < command_count && i < shown; i++) {
        printf("  %s\n", sorted[i].command->examples[0]);
    }
    puts("\nExit status is 0 for an answer (also \"does not fit\"), 2 for bad input and 1 for any other "
         "failure.");
}

void help_print_command(Arena *arena, const NamedCommand *named) {
    const Command *command = named->command;
    print_paragraph(arena, STYLE_PLAIN, "", "rigsim %s: %s", named->name, command->summary);
    print_heading("Usage");
    const char *form = command->usage;
    do {
        size_t length = strcspn(form, "\n");
        print_paragraph(arena, STYLE_PLAIN, "  rigsim ", "%s%s%.*s", named->name, length ? " " : "",
                        (int)length, form);
        form += length + (form[length] != '\0');
    } while (*form);
    if (command->description) {
        putchar('\n');
        print_paragraph_to(arena, stdout, STYLE_PLAIN, "", command->description);
    }
    if (command->accepts & ACCEPTS_SCENARIO) {
        puts("\nSCENARIO is a YAML or JSON file, or - for standard input. Flags override it, or stand in for "
             "it.");
    }
    print_heading("Flags");
    Flags flags = command_flags(arena, command);
    Table table = two_columns(arena);
    for (const Flag *flag = flags.items; flag < flags.items + flags.count; flag++) {
        table_format(arena, &table, "%s%s%s%s%s", flag->letter ? flag->letter : "", flag->letter ? ", " : "",
                     flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
        table_format(arena, &table, "%s%s", flag->help, flag->repeats ? " (may be repeated)" : "");
    }
    table_print(arena, &table);
    print_heading("Examples");
    for (const char *const *example = command->examples; *example; example++) {
        printf("  %s\n", *example);
    }
}
