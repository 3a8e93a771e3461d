/* The sections of catalog/operation.yaml. */
#ifndef TOPOLOGIES_OPERATION_H
#define TOPOLOGIES_OPERATION_H

#include "sim/document/keys.h"

/* Reads one into `spec`, whose fields do not count as given. */
bool operation_load(Arena *arena, const char *section, const KeyTable *keys, void *spec, Error *error);

#endif
