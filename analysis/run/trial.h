/* Simulations that are only for comparing: folded, without jitter, and as short as they can be.
 *
 * Work is counted and never timed, so that a budget gives the same answer on every machine. One unit is about
 * one event of the engine. */
#ifndef ANALYSIS_RUN_TRIAL_H
#define ANALYSIS_RUN_TRIAL_H

#include "models/simulation/kind.h"

/* A copy of the job, set to be simulated that way. */
Job *trial_job(Arena *arena, const Job *job);
/* What simulation_prepare took, what simulation_fold did, and what that and simulation_run did together. */
double trial_preparing_work(const Simulation *simulation);
double trial_folding_work(const Simulation *simulation);
double trial_running_work(const Simulation *simulation);
/* A guess at the last, for a simulation that is only prepared. */
double trial_expected_work(const Simulation *simulation);
/* What a job needs of the fullest GPU or host, over what that has. */
double memory_fullness(const MemoryReport *memory);

#endif
