/* A step of language-model RL as phases, each a block for every role. Learners are the first participants,
 * and GPUs that only generate follow them. */
#ifndef MODELS_JOBS_GRPO_LOOP_H
#define MODELS_JOBS_GRPO_LOOP_H

#include "models/jobs/generation/program.h"
#include "models/parallel/step/stage.h"
#include "models/simulation/kind.h"

typedef enum {
    RL_GENERATION,
    RL_REWARD,
    RL_LOG_PROB,
    RL_REFERENCE,
    RL_VALUES,
    RL_CRITIC_UPDATE,
    RL_UPDATE,
    RL_HANDOVER,
    RL_PHASES
} RlPhase;

/* What one role does in a phase: `once`, then `repeated` as often as the phase says, then `after`. */
typedef struct {
    Block *once, *after;
    const Block *repeated; /* or NULL */
} PhaseProgram;

typedef struct {
    PhaseProgram phases[RL_PHASES];
} RolePhases;

/* What `prepare` keeps. */
typedef struct {
    Arena *arena; /* the simulation's */
    Generator *generator;
    GeneratorRun run;
    int batches; /* that the run generates together */
    int repeats[RL_PHASES];
    int passes[RL_PHASES], built_passes[RL_PHASES]; /* in one repeat: really, and in its block */
    ARRAY(RolePhases) roles;
} GrpoLoop;

/* One model that the learners train: the policy, or the critic. */
typedef struct {
    bool critic;
    int most_passes; /* that its blocks are to hold, of a minibatch */
    /* The rest is filled in. */
    int passes;
    const Job *job;    /* of one minibatch */
    BatchShape usual;  /* of a pass */
    const Role *roles; /* as training_build makes them */
    int role_count;
    const int *role_of; /* for each rank */
    Stage *scoring[2];  /* the last that scored, with the trained model and with the reference */
} Learner;

static inline int grpo_responses(const Job *job) {
    return job->rl.prompts * job->rl.samples_per_prompt;
}

static inline bool grpo_shares_gpus(const Job *job) {
    return job->rl.actor_gpus == RL_GPUS_SHARED;
}

/* rollout.c */
/* Fills in the loop's generator and run. Where the job leaves inference.tensor open, it gets the fastest. */
bool grpo_generate(Arena *arena, Job *job, GrpoLoop *loop, Notes *notes, Error *error);

/* learner.c */
/* Leaves no role and no participant in the workforce. A policy without a micro-batch gets its largest. */
bool learner_build(Arena *arena, Job *job, Workforce *workforce, Learner *learner, Notes *notes,
                   Error *error);
/* The forward passes of one minibatch on `rank`: of the model as it is trained, or of its frozen `reference`.
 */
const Block *learner_scoring(Arena *arena, Learner *learner, Workforce *workforce, int rank, bool reference);
/* Whether a parked reference is fetched for each pass, and never whole on the device. */
bool learner_streams_reference(const Job *job);

/* loop.c */
bool grpo_prepare(Arena *arena, Simulation *simulation, Error *error);

/* Builds a prepared simulation's job again, on the same generation but with at most `most_passes` in a block.
 */
bool grpo_shortened(Arena *arena, const Simulation *whole, int most_passes, Simulation *shortened,
                    Error *error);

/* phases.c */
/* Simulates each phase alone. Of the simulation, only the job and the generator are used. */
bool grpo_phases_s(Arena *arena, const Simulation *simulation, double seconds[RL_PHASES], Error *error);
/* Of all but generation and the hand-over. */
double grpo_learning_s(const double seconds[RL_PHASES]);
/* The step that such phases make. */
double grpo_step_s(const Job *job, const double seconds[RL_PHASES]);

/* measure.c: as in a JobKind. */
bool grpo_measure(Arena *arena, const Simulation *simulation, Measures *measures, Error *error);
json_t *grpo_json(const Job *job, const Measures *measures);
Panels grpo_panels(Arena *arena, const Job *job, const Measures *measures);
Strings grpo_verdict(Arena *arena, const Job *job, const Measures *measures);

#endif
