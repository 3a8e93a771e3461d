/* Figures and sentences as JSON. What is returned is a new reference. */
#ifndef SIM_BASE_JSON_H
#define SIM_BASE_JSON_H

#include <jansson.h>

#include "sim/base/notes.h"

/* null when it is not finite, which stands for unknown. */
json_t *number_json(double value);
/* The same, as a whole number. */
json_t *count_json(double value);
json_t *sentences_json(const Strings *sentences);
/* The strings of a JSON list, which may be NULL. */
Strings sentences_of_json(Arena *arena, const json_t *list);

/* Sets two fields of `object`, and returns it: `name` lists the sentences, and `name`_about the kind and key
 * of each. */
json_t *json_with_notes(json_t *object, const char *name, const Notes *notes);
/* Those of release 1.0 say nothing about themselves, and come back as remarks. */
Notes notes_of_json(Arena *arena, const json_t *object, const char *name);

#endif
