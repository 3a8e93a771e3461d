/* The `simulation` section: how the simulator runs. */
#ifndef MODELS_SPEC_SECTIONS_SIMULATION_H
#define MODELS_SPEC_SECTIONS_SIMULATION_H

#include "sim/document/keys.h"

typedef struct {
    Origin origin;
    int steps;
    int seed;
    double jitter;
    bool fold;
} SimulationSpec;

extern const KeyTable simulation_keys;

#endif
