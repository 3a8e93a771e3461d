/* The `imported` key: what another program's file left open, and what of it rigsim does not model. */
#ifndef SCENARIOS_READER_IMPORTED_QUESTIONS_H
#define SCENARIOS_READER_IMPORTED_QUESTIONS_H

#include "sim/document/keys.h"

extern const Key imported_key;

/* Whether `document` gives the dotted `key`, itself or by a name that stands for it. */
bool imported_is_settled(const Node *document, const char *key);
/* The flag that gives `key` this value. A key that starts with $ is a script's variable. */
const char *imported_answer(Arena *arena, const char *key, const char *value);
/* Turns the questions that are still open into notes, or into an error where no default may stand in. */
bool imported_read(Arena *arena, const Node *document, Notes *notes, Error *error);

#endif
