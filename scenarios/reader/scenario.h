/* Turns a scenario document into checked jobs, one for each cluster. */
#ifndef SCENARIOS_READER_SCENARIO_H
#define SCENARIOS_READER_SCENARIO_H

#include "models/spec/job.h"
#include "scenarios/reader/economics.h"
#include "scenarios/reader/reliability.h"

#define SCENARIO_LIMIT_CLUSTERS 256
#define SCENARIO_LIMIT_FILES 64 /* overlays, counted each time they are included */
#define SCENARIO_LIMIT_KEYS 256 /* in one mapping */

typedef enum {
    MEASURED_TOTAL,
    MEASURED_ALLOCATED
} MemoryKind;

extern const char *const memory_kind_names[];

typedef struct {
    Origin origin;
    double step_time_s; /* 0 when not given */
    double peak_memory_bytes;
    MemoryKind memory_kind;
    const char *source;
} MeasuredSpec;

typedef struct {
    const char *name;         /* of the scenario, or NULL */
    const char *cluster_name; /* the entry's own name, or else the cluster's label */
    const Node *model_node;   /* as it was written */
    Job job;
    EconomicsSpec economics;
    ReliabilitySpec reliability;
    MeasuredSpec measured;
    Notes assumptions; /* the defaults that matter */
    Notes notes;       /* keys without effect, borrowed efficiencies */
    Error impossible;  /* why this cluster cannot run the job (FP8 on an A100); ERROR_NONE when it can */
} Scenario;

typedef ARRAY(Scenario) Scenarios;

/* Loads a file ("-" for standard input) with its `include` overlays merged in. */
bool scenario_load(Arena *arena, const char *path, const Node **document, Error *error);
/* `document` with the dotted `key` set to `value`, as --set does. Names above the key are expanded first. */
bool scenario_set(Arena *arena, const Node **document, const char *key, const Node *value, Error *error);
bool scenario_read(Arena *arena, const Node *document, Scenarios *scenarios, Error *error);
/* For commands that need no model: only the cluster, software and simulation sections are filled. */
bool scenario_read_hardware(Arena *arena, const Node *document, Scenarios *scenarios, Error *error);
/* The resolved scenario. Read back, it gives the same job. */
const Node *scenario_write(Arena *arena, const Scenario *scenario);
/* The paths of the files that reading `document` opens: its own, its overlays and a model's config. */
Strings scenario_inputs(Arena *arena, const Node *document);

#endif
