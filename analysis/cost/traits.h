/* What makes one job like another, as far as the error of a prediction goes. errors.yaml lists the keys. */
#ifndef ANALYSIS_COST_TRAITS_H
#define ANALYSIS_COST_TRAITS_H

#include "scenarios/reader/scenario.h"

typedef struct {
    const char *name; /* "software.stack pytorch with parallel.zero 3" */
    const char *said; /* the same in the job's own values, where others count as alike */
    Strings keys;
} Trait;

typedef ARRAY(Trait) Traits;

/* The job's trait for each pattern in that `list` of the rules that applies to it. `written` is from
 * scenario_write. */
Traits traits_of(Arena *arena, const Node *rules, const char *list, const Job *job, const Node *written);
/* Whether `trait` has all the keys of `part`. */
bool trait_includes(const Trait *trait, const Trait *part);
const char *device_trait_name(Arena *arena, const Device *device);

#endif
