/* The readers behind import_read, and what they share. Private to this folder. */
#ifndef SCENARIOS_IMPORT_FORMATS_H
#define SCENARIOS_IMPORT_FORMATS_H

#include "scenarios/import/import.h"

bool deepspeed_import(Arena *arena, const char *file, const char *text, Import *import, Error *error);
bool megatron_import(Arena *arena, const char *file, const char *text, Import *import, Error *error);
bool topo_import(Arena *arena, const char *file, const char *text, Import *import, Error *error);

void import_put(Arena *arena, Import *import, const char *key, const char *value);
void import_put_count(Arena *arena, Import *import, const char *key, long long value);
void import_put_flag(Arena *arena, Import *import, const char *key, bool value);
/* The number at `key`, or `otherwise`. */
int import_count(const Import *import, const char *key, int otherwise);
/* Only the first question about a key is kept. */
void import_ask(Arena *arena, Import *import, const char *key, const char *example, const char *reason);
/* Whether `name` is among `patterns`, which are set apart by spaces and may start or end with '*'. */
bool import_matches(const char *name, const char *patterns);

#endif
