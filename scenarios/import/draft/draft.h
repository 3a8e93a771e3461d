/* A scenario that is being put together from other programs' settings, with all that they leave open. */
#ifndef SCENARIOS_IMPORT_DRAFT_DRAFT_H
#define SCENARIOS_IMPORT_DRAFT_DRAFT_H

#include "sim/document/tree.h"

/* A scenario key that the input leaves open, or a script's $VARIABLE. */
typedef struct {
    const char *key;
    const char *example; /* a value, to show how to answer */
    const char *reason;
    bool is_assumed; /* the key has the example as its value until it is answered */
    bool stops;      /* no default may stand in */
} Question;

/* What waits for the number of GPUs, or for the other inputs. Each is 0 where it does not apply. */
typedef struct {
    int accumulation; /* given beside the global batch, so that the micro-batch follows */
    int least_batch;  /* the accumulation is the least that reaches it */
    int responses_per_gpu;
    int state_copies; /* groups that each hold the whole of the sharded state */
    bool offloads_activations;
} Pending;

/* Starts as {0}. */
typedef struct {
    const Node *document;
    Strings sources;
    Strings files; /* that the inputs name, and that were read too */
    ARRAY(Question) questions;
    Strings unmodelled; /* settings that bear on speed or memory and have no key */
    Strings remarks;    /* how settings were read, where that is not plain */
    Strings harmless;   /* names of settings without bearing on a step's time or memory */
    Pending pending;
    bool describes_node;
    bool names_model; /* by a name that only its framework may know */
} Import;

/* A NULL `value` removes the key. */
void import_put_node(Arena *arena, Import *import, const char *key, const Node *value);
void import_put(Arena *arena, Import *import, const char *key, const char *value);
void import_put_count(Arena *arena, Import *import, const char *key, long long value);
/* The number at `key`, or `otherwise`. */
int import_count(const Import *import, const char *key, int otherwise);
/* Only the first question about a key is kept, unless a later one stops. */
void import_add_question(Arena *arena, Import *import, Question question);
/* One about the model or the GPUs stops. */
void import_ask(Arena *arena, Import *import, const char *key, const char *example, const char *reason);
/* Whether `name` is among `patterns`, in any case. They are set apart by spaces and may start or end with
 * '*'. */
bool import_matches(const char *name, const char *patterns);

#endif
