#include "cli/arguments/help.h"

#include <stdlib.h>
#include <string.h>

#include "cli/text/table.h"

static int by_order(const void *left, const void *right) {
    const NamedCommand *a = left;
    const NamedCommand *b = right;
    return a->command->order != b->command->order ? a->command->order - b->command->order
                                                  : strcmp(a->name, b->name);
}

const NamedCommand *help_ordered_commands(Arena *arena) {
    NamedCommand *sorted = arena_copy(arena, commands, (size_t)command_count, sizeof *sorted);
    qsort(sorted, (size_t)command_count, sizeof *sorted, by_order);
    return sorted;
}

Strings help_forms(Arena *arena, const NamedCommand *named) {
    Strings forms = {0};
    const char *form = named->command->usage;
    do {
        size_t length = strcspn(form, "\n");
        strings_add(arena, &forms, "%s%s%.*s", named->name, length ? " " : "", (int)length, form);
        form += length + (form[length] != '\0');
    } while (*form);
    return forms;
}

const char *help_flag_form(Arena *arena, const Flag *flag) {
    return arena_format(arena, "%s%s%s%s%s", flag->letter ? flag->letter : "", flag->letter ? ", " : "",
                        flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
}

const char *help_flag_text(Arena *arena, const Flag *flag) {
    return arena_format(arena, "%s%s", flag->help, flag->repeats ? " (may be repeated)" : "");
}

/* The last space within `columns` that is outside quotes and before a flag, or NULL. */
static const char *last_break(const char *line, int columns) {
    const char *found = NULL;
    char quote = '\0';
    for (const char *at = line; *at && at - line <= columns; at++) {
        if (*at == quote) {
            quote = '\0';
        } else if (!quote && strchr("'\"", *at)) {
            quote = *at;
        } else if (!quote && strncmp(at, " -", 2) == 0) {
            found = at;
        }
    }
    return found;
}

const char *help_example(Arena *arena, const char *example) {
    const char *done = "";
    for (int indent = 2;; indent = 6) {
        int room = SCREEN_COLUMNS - indent;
        bool too_wide = !strchr(example, '\n') && print_width(example) > room;
        const char *end = too_wide ? last_break(example, room - 2) : NULL;
        if (!end) {
            return arena_format(arena, "%s%*s%s", done, indent, "", example);
        }
        done = arena_format(arena, "%s%*s%.*s \\\n", done, indent, "", (int)(end - example), example);
        example = end + 1;
    }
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
    const NamedCommand *sorted = help_ordered_commands(arena);
    puts("rigsim simulates training and serving on GPUs: " HELP_PURPOSE ".");
    print_heading("Usage");
    puts("  rigsim COMMAND [ARGUMENT...]\n  rigsim COMMAND --help\n  rigsim --version | --man-page | "
         "--bash-completion");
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
        puts(help_example(arena, sorted[i].command->examples[0]));
    }
    puts("\n" HELP_EXIT_STATUS);
}

void help_print_command(Arena *arena, const NamedCommand *named) {
    const Command *command = named->command;
    print_paragraph(arena, STYLE_PLAIN, "", "rigsim %s: %s", named->name, command->summary);
    print_heading("Usage");
    Strings forms = help_forms(arena, named);
    for (int i = 0; i < forms.count; i++) {
        print_paragraph_to(arena, stdout, STYLE_PLAIN, "  rigsim ", forms.items[i]);
    }
    if (command->description) {
        putchar('\n');
        print_paragraph_to(arena, stdout, STYLE_PLAIN, "", command->description);
    }
    if (command->accepts & ACCEPTS_SCENARIO) {
        puts("\n" HELP_SCENARIO);
    }
    print_heading("Flags");
    Flags flags = command_flags(arena, command);
    Table table = two_columns(arena);
    for (const Flag *flag = flags.items; flag < flags.items + flags.count; flag++) {
        table_cell(arena, &table, help_flag_form(arena, flag));
        table_cell(arena, &table, help_flag_text(arena, flag));
    }
    table_print(arena, &table);
    print_heading("Examples");
    for (const char *const *example = command->examples; *example; example++) {
        puts(help_example(arena, *example));
    }
}
