/* One job's way through the simulator: programs, then links and folding, then the engine. */
#ifndef MODELS_SIMULATION_SIMULATION_H
#define MODELS_SIMULATION_SIMULATION_H

#include "models/workforce/fold.h"
#include "models/workforce/memory.h"

typedef struct {
    Job *job;
    Workforce workforce;
    MemoryReport memory;
    Notes notes;
    void *details;  /* the kind's own, from its `prepare` */
    Fabric *fabric; /* from simulation_fold on */
    Folding folding;
    Outcome outcome; /* from simulation_run on */
} Simulation;

/* Checks the job's complete plan and builds its programs, which know their memory and the sum of their
 * kernels' times. It is quick, and enough to reject or rank a plan. `job` must outlast the simulation. */
bool simulation_prepare(Arena *arena, Job *job, Simulation *simulation, Error *error);
bool simulation_fold(Arena *arena, Simulation *simulation, Error *error);
/* `observer` may be NULL. */
bool simulation_run(Arena *arena, Simulation *simulation, const Observer *observer, Error *error);
/* The last two, unobserved. */
bool simulation_finish(Arena *arena, Simulation *simulation, Error *error);
/* The mean interval between the ends of the recorded steps. */
double simulation_step_s(const Simulation *simulation);
/* All of the above. */
bool simulate_step_s(Arena *scratch, Job *job, double *step_s, Error *error);

#endif
