/* Seeded training jobs of up to 40 GPUs, with every kind of link, plan and stack. */
#ifndef TESTS_SUPPORT_RANDOM_JOB_H
#define TESTS_SUPPORT_RANDOM_JOB_H

#include "sim/base/arena.h"

/* Scenario text, with the plan written out and two steps. */
const char *random_job(Arena *arena, long seed, int most_micro_batches);
/* RIGSIM_SEEDS, or else `usual`. */
long random_job_count(long usual);

#endif
