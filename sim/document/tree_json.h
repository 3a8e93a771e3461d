/* JSON through Jansson, as a tree that knows the line of each key. */
#ifndef SIM_DOCUMENT_TREE_JSON_H
#define SIM_DOCUMENT_TREE_JSON_H

#include "sim/document/tree.h"

/* `start` gives the file, and line 1; or a flag, and line 0. */
bool tree_parse_json(Arena *arena, const Node *start, const char *text, const Node **root, Error *error);
/* The bytes of the JSON string that opens at `quote`, with its quotation marks. */
size_t quoted_length(const char *quote);

#endif
