/* Key tables described for others: as JSON Schema (draft 7) for editors, and as a flat list. */
#ifndef SIM_DOCUMENT_SCHEMA_H
#define SIM_DOCUMENT_SCHEMA_H

#include "sim/document/keys.h"

/* Each is a new reference. Numbers may be text (1_000, 100B), so the schema cannot bound all of them. */
json_t *keys_schema(const KeyTable *table);
json_t *key_schema(const Key *key);

typedef struct {
    const char *path; /* dotted; the keys in a list of sections follow "[]" */
    const Key *key;
} ListedKey;

typedef ARRAY(ListedKey) KeyList;

/* Appends every key of `table` and of the sections beneath it, each section before its keys. */
void keys_list(Arena *arena, const KeyTable *table, const char *path, KeyList *list);

#endif
