/* A job on one cluster, with all else that its scenario says. */
#ifndef SCENARIOS_READER_SECTIONS_TYPES_H
#define SCENARIOS_READER_SECTIONS_TYPES_H

#include "models/simulation/kind.h"
#include "scenarios/reader/sections/economics.h"
#include "scenarios/reader/sections/reliability.h"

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

#endif
