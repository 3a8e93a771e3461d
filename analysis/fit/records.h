/* Tables of measurements. Both formats become a list of maps, one for each row, whose nodes carry
 * their file and line for messages. */
#ifndef ANALYSIS_FIT_RECORDS_H
#define ANALYSIS_FIT_RECORDS_H

#include "sim/document/tree.h"

/* The first line names the columns. Fields may be quoted as in RFC 4180; empty ones are left out. */
bool records_load_csv(Arena *arena, const char *path, const Node **rows, Error *error);
/* One JSON object on each line. */
bool records_load_json_lines(Arena *arena, const char *path, const Node **rows, Error *error);

/* The text at a column or dotted path, or "" when there is none. */
const char *record_text(const Node *row, const char *path);
/* An error when it is missing or no finite number. */
bool record_number(const Node *row, const char *path, double *value, Error *error);

#endif
