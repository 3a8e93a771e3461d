/* What the fuzz targets share. A target is a file fuzz_NAME.c that defines fuzz_one; its seeds, and every
 * input that once broke it, lie in seeds/NAME/. Targets run in seeds/, so inputs can name the files there. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include "scenarios/reader/scenario.h"

/* Reads `size` bytes, which a NUL follows. A refusal must be an input error with a message. */
bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error);

/* Stops with a finding unless `holds`. */
void fuzz_require(bool holds, const char *property, const char *detail);
/* Whether some scalar could be a path that leads out of the working folder. Such inputs are passed over. */
bool fuzz_names_outside_file(const Node *node);
/* Reads a document, and requires that its resolved scenario reads back as itself. */
bool fuzz_read_scenario(Arena *arena, const Node *document, Error *error);

#endif
