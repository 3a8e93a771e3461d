/* rigsim-fit: rewrites the fitted constants in the source tree from a folder of measurements. */
#include <gsl/gsl_errno.h>
#include <stdio.h>
#include <string.h>

#include "fit_commands.h"
#include "sim/base/arena.h"

typedef struct {
    const char *name;
    bool (*run)(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error);
} Command;

typedef struct {
    const Command *command;
    const char *reference_dir, *source_dir;
} Request;

static const Command commands[] = {FIT_COMMANDS};

static void print_usage(FILE *out) {
    fputs("usage: rigsim-fit ", out);
    for (int i = 0; i < COUNT_OF(commands); i++) {
        fprintf(out, "%s%s", i ? "|" : "", commands[i].name);
    }
    fputs(" REFERENCE_DIR [SOURCE_DIR]\n\n"
          "Fits constants to the measurements in REFERENCE_DIR and rewrites the YAML files under\n"
          "SOURCE_DIR (default: the current folder). Rebuild afterwards: the files are compiled in.\n",
          out);
}

static bool run(Arena *arena, void *context, Error *error) {
    const Request *request = context;
    return request->command->run(arena, request->reference_dir, request->source_dir, stdout, error);
}

int main(int argc, char **argv) {
    if (argc == 2 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)) {
        print_usage(stdout);
        return 0;
    }
    Request request = {0};
    for (int i = 0; i < COUNT_OF(commands) && (argc == 3 || argc == 4); i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            request = (Request){&commands[i], argv[2], argc == 4 ? argv[3] : "."};
        }
    }
    if (!request.command) {
        print_usage(stderr);
        return 2;
    }
    gsl_set_error_handler_off();
    Error error = {0};
    if (!arena_with_scratch(run, &request, &error)) {
        fprintf(stderr, "rigsim-fit: %s\n", error.message);
        return error_is_users(&error) ? 2 : 1;
    }
    return fflush(stdout) == 0 ? 0 : 1;
}
