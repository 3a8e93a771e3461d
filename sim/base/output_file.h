/* Files that appear whole or not at all.
 *
 * Output goes to a temporary file in the same folder, which replaces the old file only once it is complete.
 * For a pipe or a device it is gathered in the system's temporary folder and then copied, so that writers
 * can always seek. The program should ignore SIGXFSZ and SIGPIPE, so that those failures are reported. */
#ifndef SIM_BASE_OUTPUT_FILE_H
#define SIM_BASE_OUTPUT_FILE_H

#include <signal.h>
#include <stdio.h>

#include "sim/base/arena.h"

#define OUTPUT_LIMIT_PATH 4096
#define OUTPUT_LIMIT_OPEN 16

/* The files that are being written, for a signal handler. Starts as {0}; one thread opens and closes. */
typedef struct {
    volatile sig_atomic_t in_use[OUTPUT_LIMIT_OPEN];
    char temporary[OUTPUT_LIMIT_OPEN][OUTPUT_LIMIT_PATH];
} PendingOutputs;

typedef struct {
    FILE *stream;                      /* write here, */
    char temporary[OUTPUT_LIMIT_PATH]; /* or let a library open, fill and close this path */
    const char *path;                  /* as the user gave it */
    char target[OUTPUT_LIMIT_PATH];    /* with links followed; empty for a pipe or a device */
    PendingOutputs *pending;
    int slot;
} OutputFile;

/* Fails as output_open would, but creates nothing: for use before long work. */
bool output_check(const char *path, const Strings *inputs, Error *error);
/* Whether both paths name one file, which need not exist yet. */
bool output_same_file(const char *a, const char *b);
/* `path` is "-" for standard output, and must not be one of `inputs`. `inputs` and `pending` may be NULL. */
bool output_open(OutputFile *file, const char *path, const Strings *inputs, PendingOutputs *pending,
                 Error *error);
/* Puts the file in place. On failure the old one stays. Either way the temporary file is gone. */
bool output_commit(OutputFile *file, Error *error);
/* Abandons the file after a failed write, and reports `cause`, an errno. It is always false. */
bool output_fail(OutputFile *file, int cause, Error *error);
/* Harmless on a file that is zeroed, committed or failed to open. */
void output_abandon(OutputFile *file);
/* Removes the temporary files. It is safe in a signal handler, which should then end the process. */
void output_remove_pending(const PendingOutputs *pending);

#endif
