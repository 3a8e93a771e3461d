/* Finds the participants, groups and links that must behave alike.
 *
 * They start in classes by role, by shape and by capacity. A class is then split wherever its members differ
 * in the classes around them (a participant's groups; a group's members and links; a link's groups and their
 * loads), until none splits. Members of a class then meet the same events at the same times. */
#ifndef MODELS_WORKFORCE_SYMMETRY_H
#define MODELS_WORKFORCE_SYMMETRY_H

#include "models/workforce/workforce.h"

typedef struct {
    int count;
    int *class_of; /* classes are numbered in the order of their first members */
    int classes;
} Partition;

/* A family laid on the fabric. */
typedef struct {
    const Groups *groups;
    int *members; /* count × size */
    GroupShape *shapes;
    int *load_starts; /* count + 1 */
    ARRAY(LinkLoad) loads;
    Partition partition;
} LaidFamily;

typedef struct {
    LaidFamily *families;
    Partition participants, links;
} Symmetry;

/* Without `fold`, everything is in a class of its own. */
Symmetry symmetry_find(Arena *arena, const Workforce *workforce, Fabric *fabric, bool fold);

#endif
