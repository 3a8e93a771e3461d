/* One dimension of a sweep: a key, or several that move together, and the values that it takes. */
#ifndef SCENARIOS_READER_AXIS_H
#define SCENARIOS_READER_AXIS_H

#include "sim/document/schema.h"

#define SWEEP_LIMIT_POINTS 100000

typedef struct {
    const char *label;       /* for people: "ethernet 10 Gb/s" */
    const char *phrase;      /* the same in a sentence, where a bare number needs its key: "zero=3" */
    const Node **nodes;      /* one for each key */
    double rank;             /* the number that orders the values; NAN when they have no order */
    const Error *impossible; /* why no point with this value can run, or NULL */
} AxisValue;

typedef struct {
    Strings keys; /* dotted, as for --set */
    ARRAY(AxisValue) values;
    const Node *place; /* where it was written */
    bool holds_names;  /* its values can be checked only by reading a scenario with them */
} Axis;

/* `name` is a dotted key, or several with commas between. `values` is a list of values and ranges, or just
 * one. `known` is scenario_keys. */
bool axis_read(Arena *arena, const KeyList *known, const char *name, const Node *values, Axis *axis,
               Error *error);
/* What follows the last dot. */
const char *key_last_part(const char *key);
/* A value of one key, unchecked and unranked. */
AxisValue axis_value(Arena *arena, const char *key, const Node *node);
/* The list that a flag's text stands for: YAML values, with commas outside brackets and quotes. */
bool axis_split(Arena *arena, const char *flag, const char *text, const Node **values, Error *error);

#endif
