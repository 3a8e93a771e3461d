/* What one simulated job gives, small enough to keep by the thousand. */
#ifndef ANALYSIS_RUN_RESULT_H
#define ANALYSIS_RUN_RESULT_H

#include "analysis/run/bottleneck_traffic.h"
#include "models/workloads/workload.h"
#include "scenarios/reader/scenario.h"

/* The busiest link of one kind. */
typedef struct {
    const char *kind, *name;
    double busy; /* its traffic, over what it could carry in the same time */
} LinkUse;

/* Shares of a step, averaged over the GPUs. */
typedef struct {
    double kernels;    /* with a kernel running */
    double arithmetic; /* with kernels bound by arithmetic, weighted by the units that they hold */
    double memory;     /* with kernels bound by memory */
} Activity;

/* How the plan, or only its micro-batch, was chosen. All zero for one that was written out. */
typedef struct {
    bool searched;
    double most_time_missed; /* no plan that was passed over is faster by more than this share of the step */
    bool unfinished;         /* the work ran out while that was above SEARCH_TOLERANCE */
    int listed, simulated;
    double work; /* as trial.h counts it */
    /* With AnswerOptions.tries_tight: the fastest plan that fits without the headroom, if it is faster. */
    const char *tight_plan; /* or NULL */
    double tight_speedup;   /* of throughput; 1 without such a plan, and 0 when it was not asked for */
    double tight_headroom;  /* that it leaves */
} Choice;

typedef struct JobProjection JobProjection;
typedef struct Advice Advice;

typedef struct Result {
    Scenario scenario; /* with its plan complete, and the simulation's notes added */
    ModelFigures model;
    int gpus;
    double step_time_s;
    ARRAY(double) step_times_s;
    double samples_per_s, tokens_per_s, mfu;
    double scaling_efficiency; /* NAN until result_add_scaling */
    Accounts breakdown;        /* of a step, averaged over the ranks */
    Accounts critical_path;
    const char *bottleneck;
    BottleneckTraffic traffic; /* when the bottleneck is traffic */
    int cpu_cores_needed; /* on a node, by a starved input pipeline; 0 unless result_add_input_cure sets it */
    ARRAY(LinkUse) links; /* the busiest first */
    Activity activity;
    void *details;           /* of its kind */
    Activity *kind_activity; /* the same for each kind of GPU in the cluster */
    MemoryReport memory;
    double headroom;     /* 1 - needed / capacity, on the worst GPU */
    bool tight;          /* that is less than parallel.headroom */
    const char *refusal; /* why its stack would not start the plan; NULL when that is admitted */
    Choice choice;
    long events;
    int simulated_ranks;
    const Advice *advice;            /* NULL until result_add_advice */
    const JobProjection *projection; /* the whole job; NULL until result_add_projection */
    const struct Result *healthy;    /* the same plan without its faults, or NULL */
} Result;

/* What an answer rests on, and what else its reader should know. */
typedef struct {
    Notes assumptions, notes;
} Caveats;

/* Watches a simulation. `open` comes before it runs, and `close` after it has, if it succeeded. One
 * without a context only shows progress, and can do without the simulation. */
typedef struct {
    void *context;
    bool (*open)(void *context, const Simulation *simulation, Observer *observer, Error *error);
    bool (*close)(void *context, const Simulation *simulation, Error *error);
} Recorder;

/* Fills in parallel.headroom, unless it is given. */
bool resolve_headroom(Arena *arena, Job *job, Error *error);
/* Simulates a scenario whose plan is complete. `recorder` may be NULL. */
bool result_simulate(Arena *arena, const Scenario *scenario, const Recorder *recorder, Result *result,
                     Error *error);
/* A search's own simulation as a result, and then as that of a scenario with the same plan. The second is
 * false when the scenario asks for another kind of simulation; `trial` may be NULL. */
bool result_of_trial(Arena *arena, Arena *scratch, const Simulation *simulation, Result *trial, Error *error);
bool result_from_trial(Arena *arena, const Scenario *scenario, const Result *trial, Result *result);
/* What its kind's hooks take. */
Measures result_measures(const Result *result);
/* Adds the variants that its kind explores, if any. */
bool result_explore(Arena *arena, Result *result, int threads, Error *error);
/* "PyTorch, bf16, adam, flash2 attention." */
const char *software_sentence(Arena *arena, const Result *result);
/* The healthy GPUs whose work the faults waste. */
double result_lost_gpus(const Result *result);

#endif
