/* The programs of an actor-learner loop.
 *
 * Each group of environments is a thread that takes a ticket, makes a rollout and hands it in. The learners
 * wait for one rollout from every group, run their updates, and publish the weights, which brings each group
 * a new ticket. The groups start with 1 + rl.queue tickets, so a synchronous loop is one without a queue. */
#ifndef MODELS_JOBS_RL_LOOP_H
#define MODELS_JOBS_RL_LOOP_H

#include "models/spec/job.h"
#include "models/workforce/workforce.h"

/* Checks the job and fills an empty workforce: the learners by rank, then the actors that are not beside
 * them, then, where GPUs act for CPU-only nodes, each one's pool of those. */
bool rl_build(Arena *arena, Job *job, Workforce *workforce, Notes *notes, Error *error);

#endif
