/* The HDF5 file that -o writes. docs/output.md specifies it. One thread writes all such files. */
#ifndef ANALYSIS_OUTPUT_FILES_RESULT_FILE_H
#define ANALYSIS_OUTPUT_FILES_RESULT_FILE_H

#include "analysis/output/timeline/timeline.h"
#include "analysis/studies/study_table.h"
#include "sim/base/output_file.h"

#define RESULT_FILE_VERSION 1

typedef struct ResultFile ResultFile;

/* Starts to fill `output`, which is open. The calls that add to it keep any failure for the close. */
ResultFile *result_file_create(Arena *arena, OutputFile *output, const char *command);
/* Completes `output`, for the caller to commit; or abandons it and fails. */
bool result_file_close(ResultFile *file, Error *error);

/* For one run: its timeline as it goes, then its result. */
TimelineSink result_file_sink(ResultFile *file);
void result_file_add_result(ResultFile *file, const Result *result);

/* For a study: its table, and the text of its JSON. A NULL `summary` is a failure to make that. */
void result_file_add_sheet(ResultFile *file, const StudySheet *sheet, const char *summary);
/* Simulates the result of that row of the table again, for its timeline. */
bool result_file_add_timeline(ResultFile *file, int row, const Result *result, TimelineFilter filter,
                              Error *error);

/* Whether these are the bytes of an HDF5 file. */
bool result_file_has_magic(const char *bytes, size_t size);
/* The JSON in such a file, for the caller to free; NULL when it is damaged or has none. */
char *result_file_read_summary(const char *bytes, size_t size);

#endif
