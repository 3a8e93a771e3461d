#include <gsl/gsl_errno.h>
#include <string.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#include <stdlib.h>
#endif

#include "cli/arguments/help.h"
#include "cli/arguments/output_flags.h"
#include "cli/outputs/signals.h"
#include "cli/text/print.h"
#include "cli/text/progress.h"
#include "sim/base/names.h"
#include "sim/base/text.h"

enum {
    EXIT_ANSWERED = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2
};

typedef struct {
    const char *const *words; /* after the program's name */
    int count;
} CommandLine;

static bool find_command(Arena *arena, const char *typed, const NamedCommand **named, Error *error) {
    const char **names = ARENA_NEW(arena, const char *, command_count);
    for (int i = 0; i < command_count; i++) {
        names[i] = commands[i].name;
    }
    int index = names_find(typed, names, command_count);
    if (index >= 0) {
        *named = &commands[index];
        return true;
    }
    if (typed[0] == '-') {
        return error_input(error, "a command comes before '%.60s'; 'rigsim --help' lists them", typed);
    }
    if (strpbrk(typed, "./")) {
        return error_input(error, "a command comes first; try 'rigsim run %.200s'", typed);
    }
    return error_unknown(error, "unknown command '%.60s'; %s", typed,
                         names_suggest(arena, typed, names, command_count));
}

static void print_version(Arena *arena) {
    (void)arena;
    puts("rigsim " RIGSIM_VERSION);
}

static const struct {
    const char *flag;
    void (*print)(Arena *arena);
} program_flags[] = {
    {"--version", print_version},
    {"--man-page", help_print_man_page},
    {"--bash-completion", help_print_bash_completion},
};

static bool dispatch(Arena *arena, void *context, Error *error) {
    const CommandLine *line = context;
    if (line->count == 0) {
        help_print_overview(arena);
        return print_finish(error) && error_input(error, "a command is needed");
    }
    const char *first = line->words[0];
    for (int i = 0; i < COUNT_OF(program_flags); i++) {
        if (strcmp(first, program_flags[i].flag) != 0) {
            continue;
        }
        if (line->count > 1) {
            return error_input(error, "%s takes no arguments", first);
        }
        program_flags[i].print(arena);
        return true;
    }
    bool wants_help = strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    if (wants_help && line->count == 1) {
        help_print_overview(arena);
        return true;
    }
    const NamedCommand *named = NULL;
    Arguments arguments = {.help = true};
    if (!find_command(arena, wants_help ? line->words[1] : first, &named, error) ||
        (!wants_help &&
         !arguments_parse(arena, named, line->words + 1, line->count - 1, &arguments, error))) {
        return false;
    }
    if (arguments.help) {
        help_print_command(arena, named);
        return true;
    }
    /* A file that is written to the screen leaves no line for it. */
    if (!outputs_fill_stdout(&arguments) || !isatty(STDOUT_FILENO)) {
        progress_begin();
    }
    return named->command->run(arena, &arguments, error);
}

static bool print_wrapped_error(Arena *arena, void *message, Error *error) {
    (void)error;
    print_paragraph_to(arena, stderr, STYLE_PLAIN, "rigsim: ", message);
    return true;
}

/* Logs and scripts get the message on one line; with RIGSIM_JSON_ERRORS set, as JSON. */
static void report(Error *error) {
    Error wrapping = {0};
    text_make_printable(error->message);
    if (getenv("RIGSIM_JSON_ERRORS")) {
        json_t *json = json_pack("{ss ss si ss}", "kind", error_kind_names[error->kind], "key", error->key,
                                 "line", error->line, "message", error->message);
        json_dumpf(json, stderr, 0);
        fputc('\n', stderr);
        json_decref(json);
    } else if (!isatty(STDERR_FILENO) ||
               !arena_with_scratch(print_wrapped_error, error->message, &wrapping)) {
        fprintf(stderr, "rigsim: %s\n", error->message);
    }
}

/* A search fills and frees thousands of arenas. By default glibc gives each back to the system, and the page
 * faults of taking it again can be most of a run. */
static void keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

int main(int argc, char **argv) {
    keep_freed_memory();
    signals_install();
    gsl_set_error_handler_off();
    CommandLine line = {(const char *const *)argv + 1, argc > 0 ? argc - 1 : 0};
    Error error = {0};
    bool answered = arena_with_scratch(dispatch, &line, &error) && print_finish(&error);
    progress_end();
    if (!answered) {
        output_remove_pending(signals_pending_outputs());
        fflush(stdout);
        report(&error);
    }
    signals_finish();
    return answered ? EXIT_ANSWERED : error_is_users(&error) ? EXIT_BAD_INPUT : EXIT_FAILED;
}
