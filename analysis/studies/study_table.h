/* A study as JSON, and as the one flat table behind CSV and HDF5.
 *
 * The table is read from the JSON's rows, so the formats cannot disagree, and rows that were loaded from
 * files make the same table. */
#ifndef ANALYSIS_STUDIES_STUDY_TABLE_H
#define ANALYSIS_STUDIES_STUDY_TABLE_H

#include "analysis/studies/study.h"

typedef enum {
    COLUMN_TEXT,
    COLUMN_NUMBER,
    COLUMN_BOOL, /* a number: 0 or 1 */
} ColumnType;

typedef struct {
    const char *name; /* ends in its unit: step_time_s */
    ColumnType type;
    const char *unit;   /* "s", "USD"; "1" for a count or a fraction; NULL for text */
    const char *parent; /* the object of a row that holds it, or NULL for the row itself */
    const char *field;
} StudyColumn;

typedef ARRAY(StudyColumn) StudyColumns;

/* A new reference: `label`, `varied`, `status` and `reason`, then all that `run` prints when it is done. */
json_t *point_json(Arena *arena, const StudyPoint *point);
/* A new reference: {"results": [...]}. */
json_t *study_json(Arena *arena, const Study *study);

/* For `rows`, which is the list under "results": the label, each varied key, then the results. */
StudyColumns study_columns(Arena *arena, const json_t *rows);
/* NAN when it is unknown. */
double column_number(const StudyColumn *column, const json_t *row);
/* Of a COLUMN_TEXT; "" when it is unknown. */
const char *column_text(Arena *arena, const StudyColumn *column, const json_t *row);

typedef union {
    int flag;
    double number;
    const char *text;
} StudyCell;

/* The whole table, without the JSON that it was read from. */
typedef struct {
    StudyColumns columns;
    int rows;
    StudyCell *cells; /* row by row */
} StudySheet;

StudySheet sheet_new(Arena *arena, StudyColumns columns, int rows);
/* Different rows may be filled on different threads, each with its own arena. */
void sheet_fill(Arena *arena, const StudySheet *sheet, int index, const json_t *row);

#endif
