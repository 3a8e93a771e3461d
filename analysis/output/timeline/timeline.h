/* A run as rows of kernels, transfers and waits, with memory and link traffic over time, in no file format.
 *
 * A sink gets the rows one by one as the run goes, and nothing here grows with their number. The rows of one
 * rank and stream come in order and never overlap. Times count from the start of the simulation, warm-up
 * included. A rank is any participant, whether or not it trains. */
#ifndef ANALYSIS_OUTPUT_TIMELINE_TIMELINE_H
#define ANALYSIS_OUTPUT_TIMELINE_TIMELINE_H

#include "analysis/output/timeline/selection.h"
#include "analysis/output/timeline/traffic.h"
#include "analysis/run/result.h"
#include "models/parallel/placement.h"

typedef enum {
    ROW_KERNEL,
    ROW_COLLECTIVE,
    ROW_WAIT,
    ROW_SEND,
    ROW_RECEIVE,
    ROW_COPY, /* between a GPU, its host's memory and storage */
    ROW_CPU,
} RowKind;

extern const char *const row_kind_names[]; /* ends in NULL */

/* A number that does not apply is NO_LABEL. */
typedef struct {
    int step, rank;
    int stream, name; /* indexes into the timeline's `streams` and `names` */
    int kind, account, phase;
    int layer, micro_batch;
    int peer;              /* the rank at the other end of a send or a receive */
    long transfer;         /* a serial number that both ends of a send share */
    double flops, bytes;   /* a kernel's bytes are those of device memory; a collective's are nccl-tests' */
    const FlowLabel *flow; /* NULL for a kernel or a wait */
    Picoseconds start_ps, end_ps;
} TimelineRow;

/* The live tensors on a rank's device from this time on. */
typedef struct {
    int step, rank;
    Picoseconds time_ps;
    double allocated_bytes;
} MemorySample;

/* Starts as {0}: every simulated rank, and every step. */
typedef struct {
    Selection ranks, steps; /* a chosen rank that was folded gets the rows of the one that stands for it */
    int most_ranks, most_steps; /* limits where nothing is chosen; 0 for none */
    bool skips_absent;          /* a chosen rank or step that the job lacks is no error */
    double most_rows;           /* another limit, by an estimate; one step of one rank is always kept */
} TimelineFilter;

typedef struct Timeline Timeline;

/* Each function may be NULL. A sink that fails in `row` or `memory` says so in `close`. */
typedef struct {
    void *context;
    bool (*open)(void *context, const Timeline *timeline, Error *error);
    void (*row)(void *context, const TimelineRow *row);
    void (*memory)(void *context, const MemorySample *sample);
    bool (*close)(void *context, const Timeline *timeline, Error *error);
    bool wants_traffic;
} TimelineSink;

struct Timeline {
    const Simulation *simulation; /* gone once the sink is closed */
    bool *has_rank, *has_step;
    int rank_count, step_count; /* that it has */
    bool cut_ranks, cut_steps;  /* by the filter's limits */
    Strings streams;            /* complete from the start */
    Strings names;              /* grows as the rows come */
    /* Of each of the folding's links, from the first chosen step to the last; complete at `close`. */
    LinkTraffic traffic;
    Picoseconds traffic_start_ps;
};

typedef struct {
    int node, gpu;   /* the GPU's place in its node; NO_LABEL without one */
    RankPlace place; /* all NO_LABEL for a rank that does not train */
    int role;        /* an index into the workforce's */
    int simulated_rank;
} RankFacts;

RankFacts timeline_rank(const Timeline *timeline, int rank);
/* "rank 256 (stage 1)" */
const char *timeline_rank_label(Arena *arena, const Timeline *timeline, int rank);

/* Timelines that watch the same run. Starts as {0}. */
typedef ARRAY(struct Tap *) Timelines;

/* The timeline lives in `arena`, which the thread that simulates must own. */
const Timeline *timelines_add(Arena *arena, Timelines *timelines, TimelineFilter filter, TimelineSink sink);
/* Good for one run. */
Recorder timelines_recorder(Timelines *timelines);

#endif
