/* rigsim(1), in roff. */
#include <stdio.h>
#include <string.h>

#include "cli/arguments/help.h"

/* Text on lines of its own, with nothing that roff would obey or turn into a typographic sign. */
static void print_text(const char *text) {
    static const char special[] = "\\-'`^~";
    static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha", "\\(ti"};
    for (const char *at = text; *at; at++) {
        const char *found = strchr(special, *at);
        if (*at == '.' && (at == text || at[-1] == '\n')) {
            fputs("\\&", stdout);
        }
        if (found) {
            fputs(escapes[found - special], stdout);
        } else if (strncmp(at, "×", strlen("×")) == 0) {
            fputs("\\(mu", stdout);
            at += strlen("×") - 1;
        } else {
            putchar(*at);
        }
    }
    putchar('\n');
}

static void print_after(const char *request, const char *text) {
    puts(request);
    print_text(text);
}

static void print_item(const char *term, const char *text) {
    print_after(".TP\n.B", term);
    print_text(text);
}

static void print_command(Arena *arena, const NamedCommand *named) {
    const Command *command = named->command;
    printf(".SS rigsim %s\n", named->name);
    Strings forms = help_forms(arena, named);
    for (int i = 0; i < forms.count; i++) {
        print_after(".br\n.B", arena_format(arena, "rigsim %s", forms.items[i]));
    }
    print_after(".PP", arena_format(arena, "%s.", command->summary));
    if (command->description) {
        print_text(command->description);
    }
    Flags flags = command_flags(arena, command);
    for (int i = 0; i < flags.count; i++) {
        if (strcmp(flags.items[i].name, "--help") != 0) {
            print_item(help_flag_form(arena, &flags.items[i]), help_flag_text(arena, &flags.items[i]));
        }
    }
    puts(".PP\nExamples:\n.nf");
    for (const char *const *example = command->examples; *example; example++) {
        print_text(help_example(arena, *example));
    }
    puts(".fi");
}

void help_print_man_page(Arena *arena) {
    puts(".TH RIGSIM 1 \"\" \"rigsim " RIGSIM_VERSION "\" \"User Commands\"\n.nh\n.ad l");
    puts(".SH NAME\nrigsim \\- simulate training on a cluster of GPUs");
    puts(".SH SYNOPSIS\n.B rigsim\n.I COMMAND\n.RI [ ARGUMENT ...]");
    print_after(".SH DESCRIPTION", "rigsim simulates training and serving on a cluster: " HELP_PURPOSE ".");
    print_after(".PP", HELP_SCENARIO);
    puts(".SH OPTIONS");
    print_item("-h, --help", "List the commands; after a command, describe it");
    print_item("--version", "Print the version");
    print_item("--man-page", "Print this page, as roff");
    print_item("--bash-completion", "Print a completion script for bash");
    puts(".SH COMMANDS");
    const NamedCommand *ordered = help_ordered_commands(arena);
    for (int i = 0; i < command_count; i++) {
        print_command(arena, &ordered[i]);
    }
    print_after(".SH EXIT STATUS", HELP_EXIT_STATUS);
    puts(".SH ENVIRONMENT");
    print_item("NO_COLOR", "When set and not empty, a terminal gets no colour or progress bars");
    print_after(".SH SEE ALSO",
                "The manual and example scenarios, in share/doc/rigsim under the installation's prefix.");
}
