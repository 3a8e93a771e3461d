/* Text and JSON that other programs wrote, as editors and shells save them. */
#ifndef SIM_DOCUMENT_FOREIGN_TEXT_H
#define SIM_DOCUMENT_FOREIGN_TEXT_H

#include "sim/document/tree.h"

/* In place: ends every line in '\n', and drops colour codes and Markdown fences. */
const char *foreign_tidy(char *text);
/* The tidied text of a file, or of standard input for "-". */
bool foreign_load(Arena *arena, const char *path, const char **text, Error *error);
/* Past any white space and comments, whether in the manner of C or of the shell. */
const char *foreign_skip_comments(const char *text);
/* A JSON object as a tree that knows the line of each key. Comments and trailing commas are allowed, and
 * Python's NaN and Infinity become empty lists. */
bool foreign_parse_json(Arena *arena, const char *file, const char *text, const Node **root, Error *error);

/* A whole number from `least` to a billion, quoted or not. `key` names it in the error. */
bool foreign_count(const Node *node, const char *key, int least, int *count, Error *error);
bool foreign_flag(const Node *node, const char *key, bool *flag, Error *error);

#endif
