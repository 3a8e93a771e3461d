/* The discrete-event engine. Threads issue programs into streams; streams run their tasks in order; running
 * tasks share resources max-min fairly. Overlap, bubbles, contention and straggling are what comes of that.
 *
 * A host is a clock and not an event for each launch: it issues ahead until its launch queue is full or it
 * must wait. A transfer reserves part of its members' devices while it runs and kernels get the rest, so
 * kernels never cause the links to be shared out again. */
#ifndef SIM_ENGINE_ENGINE_H
#define SIM_ENGINE_ENGINE_H

#include "sim/engine/program.h"

#include "sim/engine/share.h"
#include <stdatomic.h>

#define LAUNCH_QUEUE_DEPTH 1024
#define LAUNCH_QUEUE_RESUME 960 /* a host that found the queue full goes on once it is shorter than this */
#define ENGINE_LIMIT_OPS 2e9
#define ENGINE_LIMIT_EVENTS 4000000000L
#define NO_DEVICE (-1)
#define NO_CHANNEL (-1)

/* A latency, then work that draws on resources. */
typedef struct {
    Picoseconds latency_ps;
    double work_ps; /* when it runs alone */
    const Demand *demands;
    int demand_count;
    double arithmetic_share, memory_share; /* reserved on each member's device */
    const void *label;                     /* passed on to the observer */
} Flow;

/* Where threads meet for transfers, one at a time. Each member uses it from a single stream. */
typedef struct {
    int members;
    const Flow *variants;
    int variant_count;
} Channel;

typedef struct {
    const Block *step;   /* repeated for every step */
    const char *name;    /* for a deadlock's message; NULL for "thread N" */
    int device;          /* where its kernels run */
    const int *channels; /* by port */
    const int *counters; /* by the program's index */
    double slowdown;     /* its kernels take this much longer: 0.25 for a quarter */
    double resident_bytes;
    int members;     /* more than one make it a cohort (cohort.h) */
    bool background; /* it feeds the others, and goes on until they finish */
    bool runs_ahead; /* a background thread whose step does the work for one of theirs, but earlier */
} Thread;

/* A task that ran on a stream, or a wait of the main stream. */
typedef struct {
    int thread, stream;
    int step; /* from 0 after the warm-up */
    int layer, micro_batch;
    int account;
    const Op *op;        /* NULL for a wait */
    const Flow *flow;    /* for a transfer */
    int channel;         /* for a transfer */
    double memory_bytes; /* in use when the op was issued */
    Picoseconds start_ps, end_ps;
} Span;

/* Each function may be NULL. The first two see only the steps after the warm-up. With any of them, every
 * event is run, in the order of time. */
typedef struct {
    void *context;
    void (*span)(void *context, const Span *span);
    /* Each stretch in which a transfer drew on its resources at one rate. `step` is the one in which the
     * stretch ended; it may have begun in an earlier one. */
    void (*traffic)(void *context, const Flow *flow, double rate, int step, Picoseconds start_ps,
                    Picoseconds end_ps);
    /* The rates that hold between two events. */
    void (*rates)(void *context, const Share *share, Picoseconds start_ps, Picoseconds end_ps);
    atomic_int *thousandths; /* of the run that is done, for another thread to show; or NULL */
} Observer;

typedef struct {
    ARRAY(Thread) threads;
    ARRAY(Channel) channels;
    ARRAY(int) counters; /* their starting values */
    int resources, devices;
    int ports; /* that each thread has, with NO_CHANNEL for those unused; 0 keeps all in one island */
    int warmup_steps, steps;
    int host_account;   /* where the time goes in which a stream waits for its host */
    int cohort_account; /* where the time goes in which a cohort's members wait for each other */
    double jitter;      /* the coefficient of variation of each kernel's time */
    uint64_t seed;
    bool runs_every_lap; /* even those that repeat the one before (laps.h) */
    long most_events;    /* 0 for ENGINE_LIMIT_EVENTS */
} World;

typedef struct {
    double seconds[ACCOUNT_LIMIT];
} Accounts;

/* Sums are over the steps after the warm-up. */
typedef struct {
    Picoseconds *step_ends_ps;   /* the end of the warm-up, then of each step */
    Accounts *thread_accounts;   /* each thread's main stream, between the ends of its own steps */
    Accounts critical_path;      /* the chain of tasks that each set off the next */
    double *resource_busy_s;     /* the time that each resource's traffic needs at its full capacity */
    double *device_busy_s;       /* the time in which each device had a kernel running */
    long events, skipped_events; /* the second are those of the first that were in skipped laps */
    int islands;
} Outcome;

/* Adds to each resource's time what the channel asks of it, when its variants work for `variant_s` alone. */
void channel_add_busy_s(const Channel *channel, const double *variant_s, double *resource_busy_s);

/* `observer` may be NULL. A deadlock is an error that names who waits. */
bool engine_run(Arena *arena, const World *world, const Observer *observer, Outcome *outcome, Error *error);

#endif
