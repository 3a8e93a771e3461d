/* What the commands that answer several scenarios share. */
#ifndef CLI_OUTPUTS_STUDY_H
#define CLI_OUTPUTS_STUDY_H

#include "analysis/studies/study_table.h"
#include "cli/arguments/command.h"
#include "cli/text/table.h"

/* For study_run: --threads, a progress bar on a terminal, and a Ctrl-C that only stops further
 * points, so that the command prints the finished ones before the program ends by that signal. */
Workers study_workers(const Arguments *arguments);
/* study_run with those workers, and a warning when it was interrupted. */
bool run_study(Arena *arena, const Arguments *arguments, Study *study, Error *error);
/* Whether a flag asks for the study's JSON, on standard output or in a file. */
bool study_needs_document(const Arguments *arguments);
/* Writes -o from `document`, prints it if --json or --csv ask, and releases it. A command that calls this
 * accepts ACCEPTS_OUTPUT | ACCEPTS_TIMELINES, and prints its screen afterwards unless one of those two did.
 */
bool output_study(Arena *arena, const Arguments *arguments, const Study *study, json_t *document,
                  Error *error);
/* Prints `document`, which is study_json with any fields added, as --json or --csv ask, and releases it. */
bool print_study_document(Arena *arena, const Arguments *arguments, json_t *document, Error *error);
/* A row's cells, as the CSV has them. */
void add_study_cells(Arena *arena, Table *table, const StudyColumns *columns, const json_t *row);

#endif
