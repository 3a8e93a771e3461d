/* Changes numbers in a block-style YAML file and leaves every other byte as it was. */
#ifndef ANALYSIS_FIT_CONSTANTS_FILE_H
#define ANALYSIS_FIT_CONSTANTS_FILE_H

#include "sim/base/units.h"
#include "sim/document/tree.h"

typedef struct {
    const char *path;
    const char *text;
    const Node *root; /* of the present text */
} ConstantsFile;

bool constants_file_load(Arena *arena, const char *path, ConstantsFile *file, Error *error);
/* Rewrites the number at the dotted `key`, which must be on a line of its own, to four figures.
 * `value` is in the base unit of `unit`, and is written in the unit that stands there: "2 us" and
 * 3.5e-6 give "3.5 us". */
bool constants_file_set(Arena *arena, ConstantsFile *file, const char *key, double value, Unit unit,
                        Error *error);
/* The comment at the end of that key's line, without its "# "; "" when there is none, or no such key. */
const char *constants_file_comment(Arena *arena, const ConstantsFile *file, const char *key);
/* Replaces the file whole or not at all. */
bool constants_file_save(Arena *arena, const ConstantsFile *file, Error *error);

#endif
