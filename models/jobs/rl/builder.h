/* The work of building an actor-learner loop, shared by its parts: acting.c makes rollouts, learning.c uses
 * them, and loop.c puts both on the cluster. */
#ifndef MODELS_JOBS_RL_BUILDER_H
#define MODELS_JOBS_RL_BUILDER_H

#include "models/jobs/rl/layout.h"
#include "models/jobs/rl/step_times.h"
#include "models/parallel/step/training.h"
#include "models/workforce/emit.h"

typedef enum {
    LANE_LEARNER = STREAM_COMPUTE,
    LANE_ROLLOUTS = STREAM_COUNT,
    LANE_WEIGHTS,
    LANE_FIRST_GROUP,
} LoopLane;

typedef struct {
    Arena *arena;
    const Job *job;
    const Job *update; /* the job of one minibatch */
    Workforce *workforce;
    RlLayout layout;
    Placement learners;
    int first_actor, first_remote; /* participants */
    StepTimes step_times;
    Groups to_remote, from_remote; /* each actor and its pool of CPU-only nodes */
    Groups *deliveries;            /* rounds of pairs, which take the rollouts to the learners */
    Groups replicas;               /* the ranks that hold one data-parallel copy between them */
    Groups audience;               /* the first learner, and the actors that get its weights */
    int tickets, finished, arrived, driver_free, device_free; /* counters */
} LoopBuilder;

/* ops.c */
Block *loop_block(const LoopBuilder *builder);
/* On the thread's main stream. */
void loop_transfer(const LoopBuilder *builder, Block *block, Exchange exchange);
/* `seconds` is for a server's core. */
void loop_host_work(const LoopBuilder *builder, Block *block, double seconds);
/* The host waits for all that it has issued. */
void loop_host_wait(const LoopBuilder *builder, Block *block, Account account);
/* The stream and the host both wait. Nothing is issued for an amount of 0, here or in loop_post. */
void loop_take(const LoopBuilder *builder, Block *block, int counter, int amount, Account account);
void loop_post(const LoopBuilder *builder, Block *block, int counter, int amount);
void loop_kernel(const LoopBuilder *builder, Block *block, const char *name, Account account, KernelCost cost,
                 int launches);
/* Of one rollout of all the environments: observations, actions, rewards and the like. */
double loop_rollout_bytes(const LoopBuilder *builder);
double loop_weight_bytes(const LoopBuilder *builder);
/* Whether no learner holds all the weights. */
bool loop_is_sharded(const LoopBuilder *builder);
/* Whether acting and learning take turns on a device, and not side by side. */
bool loop_takes_turns(const LoopBuilder *builder);

/* acting.c */
StepTimes acting_step_times(const LoopBuilder *builder);
/* One rollout of each group of an actor. `device` is NULL on a CPU-only node. */
const Block **acting_rollouts(const LoopBuilder *builder, const Device *device);
/* One step of a group's environments on their CPU-only node. */
const Block *acting_remote_step(const LoopBuilder *builder, int group);
/* Adds what acting keeps on the device and the host. */
void acting_hold(const LoopBuilder *builder, Role *role);

/* learning.c */
/* For learners on `gpus`, by rank. */
TrainingSetup learning_setup(const LoopBuilder *builder, const int *gpus);
/* From the rollouts' arrival to the new weights. `update` is the stage's program for one minibatch. */
void learning_step(const LoopBuilder *builder, Block *block, const Block *update, int stage);

#endif
