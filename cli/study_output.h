/* What the commands that answer several scenarios share. */
#ifndef CLI_STUDY_OUTPUT_H
#define CLI_STUDY_OUTPUT_H

#include "analysis/study_table.h"
#include "cli/command.h"

/* For study_run: --threads, a progress bar on a terminal, and a Ctrl-C that only stops further
 * points, so that the command prints the finished ones before the program ends by that signal. */
Workers study_workers(const Arguments *arguments);
/* study_run with those workers, and a warning when it was interrupted. */
bool run_study(Arena *arena, const Arguments *arguments, Study *study, Error *error);
/* Prints `document`, which is study_json with any fields added, as --json or --csv ask, and releases it. */
bool print_study_document(Arena *arena, const Arguments *arguments, json_t *document, Error *error);
/* A heading, and a line for each point that has no result, with why. Nothing when there are none. */
void print_unanswered(Arena *arena, const Study *study);
/* The assumptions and the notes of all points, each once. `more` may be NULL. */
void print_study_assumptions(Arena *arena, const Study *study, const Notes *more);

#endif
