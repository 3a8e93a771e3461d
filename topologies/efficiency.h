/* What a device achieves of its datasheet figures. catalog/efficiency.yaml holds one profile for
 * each measured device. */
#ifndef TOPOLOGIES_EFFICIENCY_H
#define TOPOLOGIES_EFFICIENCY_H

#include "sim/base/keys.h"

typedef struct {
    Origin origin;
    double sustained_clock; /* arithmetic rate in hours of training, over that in a short benchmark */
} Efficiency;

extern const KeyTable efficiency_keys;

/* Fills `efficiency` from the named profile, then from `overrides` (a map or NULL). */
bool efficiency_load(Arena *arena, const char *profile, const Node *overrides, Efficiency *efficiency,
                     Error *error);

#endif
