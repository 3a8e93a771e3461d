/* A workforce as the engine's World, with one simulated participant, channel and link for each class of those
 * that behave alike. */
#ifndef MODELS_WORKFORCE_FOLD_H
#define MODELS_WORKFORCE_FOLD_H

#include "models/workforce/workforce.h"
#include "sim/engine/engine.h"

/* The first of `count` participants or links that are simulated as one. */
typedef struct {
    int first, count;
} Representative;

/* What a Flow's label points to. */
typedef struct {
    Traffic traffic;
    TransferCost cost; /* of one of its `times` */
    int members, nodes;
} FlowLabel;

typedef struct {
    World world;       /* without its steps, jitter and seed. Device i is simulated participant i's */
    int *simulated_of; /* for each participant */
    ARRAY(Representative) simulated;
    int *first_threads;          /* for each simulated participant, and one more: the end */
    int *thread_owners;          /* for each thread, its simulated participant */
    ARRAY(Representative) links; /* for each resource */
} Folding;

/* Without `fold`, or when the workforce is random, every participant is simulated. */
Folding fold_workforce(Arena *arena, const Workforce *workforce, Fabric *fabric, Algorithm algorithm,
                       bool fold);

#endif
