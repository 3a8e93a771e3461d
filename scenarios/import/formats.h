/* The readers of hardware behind import_read. Private to this folder. */
#ifndef SCENARIOS_IMPORT_FORMATS_H
#define SCENARIOS_IMPORT_FORMATS_H

#include "scenarios/import/draft/draft.h"

bool topo_import(Arena *arena, const char *file, const char *text, Import *import, Error *error);

#endif
