/* A kind of job: all that differs between training, an actor-learner loop and whatever comes next. Each has a
 * folder in models/jobs/ and a row in models/jobs/kinds.c. Hooks marked "may be NULL" then do nothing. */
#ifndef MODELS_SIMULATION_KIND_H
#define MODELS_SIMULATION_KIND_H

#include "models/simulation/measures.h"
#include "models/simulation/simulation.h"
#include "sim/base/units.h"

typedef struct {
    const char *key; /* "training.global_batch", a whole section, or "software.*" for all not listed before */
    const char *reason; /* NULL lets it pass */
} RefusedKey;

/* A figure of a kind's own that every study shows. */
typedef struct {
    const char *name;    /* in CSV and HDF5 */
    const char *path;    /* dotted, in a result's JSON; the figure may be null there */
    const char *heading; /* short */
    Unit unit;
} KindColumn;

typedef ARRAY(Job) Jobs;

typedef struct {
    const char *key;
    double value;
    bool whole;
} LoadKey;

typedef ARRAY(LoadKey) LoadKeys;

struct JobKind {
    const char *name;     /* also the field of a result that holds its `json` */
    const char *selector; /* the section or dotted key that asks for it; NULL for the last resort */

    /* Reading. */
    const RefusedKey *refused; /* ends in {0}; may be NULL */
    bool reads_model;          /* `resolve` reads it from `model`, since it depends on the job */
    bool (*resolve)(Arena *arena, Job *job, const Node *model, Notes *assumptions, Notes *notes,
                    Error *error);
    /* The key that sets how much a step does, where that is not training.global_batch; and what it counts. */
    const char *batch_key, *batch_noun;
    int (*batch)(const Job *job);
    /* What weak scaling multiplies with the GPUs, where that is not `batch_key` alone. May be NULL. */
    LoadKeys (*load_keys)(Arena *arena, const Job *job);
    int (*recorded_steps)(const Job *job); /* by default; may be NULL for 1 */
    bool (*is_random)(const Job *job);     /* even without jitter; may be NULL */

    /* Simulating. `build` checks the job's complete plan, and fills an empty workforce. */
    bool (*build)(Arena *arena, Job *job, Workforce *workforce, Notes *notes, Error *error);
    /* Stands in for `build` where a kind also fills in the simulation's memory and details. */
    bool (*prepare)(Arena *arena, Simulation *simulation, Error *error);
    void (*adjust_links)(const Job *job, Fabric *fabric); /* may be NULL */
    bool background_runs_each_step; /* its background threads keep pace with the steps */
    /* Turns a job that has been given one GPU into that GPU's share of the one that had `gpus`. May be NULL.
     */
    void (*one_gpu_share)(Job *job, int gpus);

    /* Searching. Where parallel/estimate bounds a step, plans are pruned and advice is given by it. Otherwise
     * each layout is simulated: `calm` takes the chance out of the job, and `expose_plan` whatever would hide
     * the differences between plans. */
    bool has_bounds;
    bool searches_by_default;      /* without bounds too */
    void (*calm)(Job *job);        /* may be NULL */
    void (*expose_plan)(Job *job); /* may be NULL */
    /* The job under each choice of its own that a search tries beside `parallel`. May be NULL. */
    Jobs (*variants)(Arena *arena, const Job *job);
    /* What plans are ranked by, smallest first, for a prepared simulation. May be NULL for a step's time. */
    bool (*rank_s)(Arena *arena, Simulation *simulation, double *seconds, Error *error);

    /* Reporting. `measure` corrects what was measured as for training, and `explore` simulates the variants
     * of one job that its user should see. All from here on may be NULL, but for the texts. */
    bool (*measure)(Arena *arena, const Simulation *simulation, Measures *measures, Error *error);
    bool (*explore)(Arena *arena, const Job *job, int threads, Measures *measures, Notes *notes,
                    Error *error);
    json_t *(*json)(const Job *job, const Measures *measures); /* a new reference */
    Panels (*panels)(Arena *arena, const Job *job, const Measures *measures);
    json_t *(*more_json)(const Job *job,
                         const Measures *measures); /* for the top of its results, and no others */
    /* Completes "MODEL fits on CLUSTER and ...", in place of "takes 2 s a step, 900 tokens/s". */
    const char *(*pace)(Arena *arena, const Job *job, const Measures *measures);
    /* Sentences that follow that one, or the one that says that it does not fit. */
    Strings (*verdict)(Arena *arena, const Job *job, const Measures *measures);
    /* A few words, such as "overloaded", when it cannot keep up with what was asked; otherwise NULL. */
    const char *(*shortfall)(const Job *job, const Measures *measures);
    /* Whether work arrives more slowly than it could be done, so that throughput says nothing of the GPUs. */
    bool (*is_paced)(const Job *job, const Measures *measures);
    const char *(*software)(Arena *arena, const Job *job); /* in place of "PyTorch, bf16, adam." */
    const KindColumn *columns;                             /* ends in {0} */
    const char *step_noun;                                 /* NULL for "step" */
    bool priced_by_the_token; /* people ask what a million tokens cost, and not the whole job */

    const char *text_errors, *other_errors;   /* its keys in errors.yaml, by whether its samples are text */
    const char *sample_unit, *sample_heading; /* for samples that are not text; the second is short */
    const char *rate_heading;                 /* likewise: "images/s" */
    const char *shared_work;                  /* completes "one GPU alone ...", when scaling passes 100% */
};

#endif
