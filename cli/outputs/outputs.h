/* The files that -o, --trace and --report ask for. Each replaces the old one only when all are complete. */
#ifndef CLI_OUTPUTS_OUTPUTS_H
#define CLI_OUTPUTS_OUTPUTS_H

#include "analysis/answer/advice/advice.h"
#include "analysis/answer/answer.h"
#include "analysis/output/timeline/timeline.h"
#include "analysis/studies/study_table.h"
#include "cli/arguments/output_flags.h"

typedef enum {
    OUTPUT_HDF5,
    OUTPUT_JSON,
    OUTPUT_CSV,
    OUTPUT_PAGE,
} OutputFormat;

/* Warns if `path`, which may be NULL, ends as another format does. Scripts rely on what a flag writes, so the
 * name cannot choose it. */
void outputs_warn_of_ending(Arena *arena, const Arguments *arguments, const char *path, OutputFormat written);
/* answer_scenario, which also adds advice and writes the files. `timelines` holds any others that watch the
 * run. */
bool outputs_answer(Arena *arena, const Arguments *arguments, const Scenario *scenario, AdviceRequest advice,
                    Timelines timelines, Result *result, Error *error);
/* Writes -o, if it was given. `document` is the study's JSON. `study` has the same rows, for --timelines;
 * it is NULL in a command that does not take that flag. */
bool outputs_write_study(Arena *arena, const Arguments *arguments, const Study *study, const json_t *document,
                         Error *error);
/* Its two halves, for a study too large to hold as one JSON tree. `summary` is the text of its JSON. */
bool outputs_may_write(Arena *arena, const char *path);
bool outputs_write_sheet(Arena *arena, const Arguments *arguments, const Study *study,
                         const StudySheet *sheet, const char *summary, Error *error);

#endif
