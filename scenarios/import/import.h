/* Other programs' settings as a scenario: a DeepSpeed config, a Megatron-LM command line, or the output
 * of nvidia-smi topo -m. Several inputs may go into one Import, and later ones win. */
#ifndef SCENARIOS_IMPORT_IMPORT_H
#define SCENARIOS_IMPORT_IMPORT_H

#include "sim/document/tree.h"

typedef enum {
    IMPORT_DEEPSPEED,
    IMPORT_MEGATRON,
    IMPORT_TOPO,
    IMPORT_DETECT
} ImportKind;

/* By ImportKind, without IMPORT_DETECT; ends in NULL. */
extern const char *const import_kind_names[];

/* A scenario key that the input leaves open. */
typedef struct {
    const char *key;
    const char *example; /* a value, to show how to answer */
    const char *reason;
} Question;

/* Starts as {0}. */
typedef struct {
    const Node *document;
    Strings sources;
    ARRAY(Question) questions;
    Strings unmodelled; /* settings that bear on speed or memory and have no key */
    Strings remarks;    /* how settings were read, where that is not plain */
    Strings harmless;   /* names of settings without bearing on a step's time or memory */
    int accumulation;   /* given beside the global batch: the micro-batch then follows from the GPU count */
    bool describes_node;
} Import;

/* `text` is what foreign_load gives. */
bool import_read(Arena *arena, ImportKind kind, const char *file, const char *text, Import *import,
                 Error *error);
/* Sets a key as --set does. A whole `cluster` keeps what a topology matrix said about the node. */
bool import_override(Arena *arena, Import *import, const char *key, const Node *value, Error *error);
/* Derives what the answers allow and drops the questions that they settle. Once the model, the cluster and
 * the layout are known, it fails on whatever the scenario reader would refuse. */
bool import_finish(Arena *arena, Import *import, Error *error);

/* What is open, unmodelled or assumed, in lines of at most 100 columns that start with `prefix`. */
const char *import_report(Arena *arena, const Import *import, const char *prefix);
/* The scenario, with the report as comments. */
const char *import_yaml(Arena *arena, const Import *import);

#endif
