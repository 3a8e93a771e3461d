/* The models known by name. Each file in zoo/ holds one family:
 *
 *     source: where the shapes are published
 *     common: {keys that every entry shares}
 *     models:
 *       NAME: {its own keys, aliases: [other names], source: its own, note: what is approximated,
 *              multimodal: true when the keys describe only its text model}
 */
#ifndef MODELS_SPEC_WORKLOADS_ZOO_H
#define MODELS_SPEC_WORKLOADS_ZOO_H

#include "sim/document/tree.h"

typedef struct {
    const char *name;
    Strings aliases;
    const char *source;
    Notes notes;
    const Node *mapping; /* for model_read */
} ZooEntry;

typedef ARRAY(ZooEntry) ZooEntries;

/* Ignores letter case, separators, and a Hub name's owner and endings such as -Instruct or -AWQ.
 * `entry->name` is NULL when there is no such model. */
bool zoo_find(Arena *arena, const char *name, ZooEntry *entry, Error *error);
/* Every model, family by family. */
bool zoo_list(Arena *arena, ZooEntries *entries, Error *error);
/* The end of a message about a name that zoo_find does not know. */
const char *zoo_suggest(Arena *arena, const char *name);

#endif
