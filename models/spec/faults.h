/* The `faults` section: GPUs that run slowly and links that carry less than they should. */
#ifndef MODELS_SPEC_FAULTS_H
#define MODELS_SPEC_FAULTS_H

#include "topologies/fabric.h"

typedef struct {
    Origin origin;
    int gpu, count;
    DegradedPart link; /* of a degraded link */
    double speed;      /* over that of a healthy one */
} Fault;

typedef struct {
    Origin origin;
    SpecList slow_gpus, degraded_links; /* of Fault */
} FaultsSpec;

extern const KeyTable faults_keys;

static inline bool faults_any(const FaultsSpec *faults) {
    return faults->slow_gpus.count > 0 || faults->degraded_links.count > 0;
}

/* Fills in the defaults. A fault on a GPU that this cluster lacks goes to `impossible`. */
bool faults_resolve(FaultsSpec *faults, const Cluster *cluster, Error *impossible, Error *error);
/* The time that this GPU's kernels take longer, as a share: 0 when it is healthy. */
double faults_slowdown(const FaultsSpec *faults, int gpu);
/* A fault on a link that the cluster lacks goes to `notes`. */
void faults_degrade(Arena *arena, const FaultsSpec *faults, Fabric *fabric, Notes *notes);
/* For people: "GPU 3 at 80% speed and the NIC of GPU 0 at 50% speed". */
const char *faults_text(Arena *arena, const FaultsSpec *faults);

#endif
