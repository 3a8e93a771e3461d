/* What a host thread issues, in order, much as a CUDA program does: work into streams, and signals between
 * them.
 *
 * Programs are blocks that call other blocks in loops, and many threads share one, so their size does not
 * grow with layers, micro-batches or ranks. Consecutive kernels on one stream become a single task.
 *
 * Memory is allocated and freed in the order of issue, as a caching allocator does it, so a block knows its
 * own peak before it runs. */
#ifndef SIM_ENGINE_PROGRAM_H
#define SIM_ENGINE_PROGRAM_H

#include <gsl/gsl_rng.h>

#include "sim/base/arena.h"
#include "sim/engine/clock.h"

#define ACCOUNT_LIMIT 24 /* the parts of a breakdown; the user of the engine names them */
#define POOL_LIMIT 12    /* the parts of memory, likewise */
#define SIGNAL_LIMIT 16
#define MAIN_STREAM 0 /* the stream whose time is accounted for */
#define NO_LABEL (-1)

typedef struct {
    const char *name;
    int phase; /* a label that the engine only passes on */
    int launches;
    double seconds;      /* when it runs alone */
    double issue_s;      /* of the host's time */
    double memory_bound; /* the share of `seconds` that is bound by memory and not by arithmetic */
    double occupancy;    /* the share of the arithmetic units that it holds */
    double flops, bytes;
    double allocated_bytes; /* filled in: memory in use while it runs, above that at the start of its task */
} Kernel;

/* A random factor on a duration. */
typedef struct {
    double (*draw)(const void *parameters, gsl_rng *stream);
    const void *parameters;
} Variation;

typedef enum {
    OP_KERNELS,
    OP_TRANSFER, /* variant `amount` on the channel at port `index`; it starts when its last member arrives */
    OP_HOST,     /* only takes the host's time; a wait for it goes to the world's host account */
    OP_SIGNAL,   /* signal `index` now stands for all that has been issued to the stream */
    OP_HOST_AWAIT, /* the host waits for signal `index` */
    OP_AWAIT,      /* the stream does */
    OP_FOLLOW,     /* the stream waits for all that has been issued to stream `index` */
    OP_TAKE,       /* the stream waits until it can take `amount` from counter `index` */
    OP_POST,       /* the stream adds `amount` to counter `index` */
    OP_CALL,
    OP_STEP_END, /* issued by the engine itself */
} OpCode;

/* Labels add to those of the enclosing loops; NO_LABEL leaves them as they are. */
typedef struct {
    int times;
    int layer, layer_step;
    int micro_batch, micro_batch_step;
} Loop;

typedef struct Block Block;

typedef struct {
    OpCode code;
    int stream;
    int index, amount;
    int account;      /* where its time goes; for a wait, the time in which the awaited task ran */
    int wait_account; /* where the time goes before that task, or this transfer, could start */
    int launches;
    Picoseconds issue_ps;  /* of the host's time */
    Picoseconds lead_ps;   /* it starts no sooner than this after the host began to issue it */
    double allocate_bytes; /* filled in: the change in memory before it */
    const Variation *variation;

    /* OP_KERNELS, all filled in. */
    double work_ps, memory_bound_ps, occupied_ps, work_squares;
    ARRAY(Kernel) kernels;

    const Block *callee;
    Loop loop;
    const char *name;
    int phase, payload; /* labels that the engine only passes on */
} Op;

static inline bool op_awaits(const Op *op) {
    return op->code == OP_AWAIT || op->code == OP_FOLLOW;
}

typedef struct {
    double bytes[POOL_LIMIT];
    double total_bytes;
} MemoryUse;

/* Starts as {0}, and must not change once it is called or run. */
struct Block {
    ARRAY(Op) ops;
    MemoryUse net, peak;                 /* relative to its start */
    double unissued_bytes;               /* the change in memory since the start of its last op */
    double executed_ops;                 /* with loops unrolled */
    double flops;                        /* likewise */
    double account_s[ACCOUNT_LIMIT];     /* likewise: the kernels' time when they run alone */
    double arithmetic_s, memory_bound_s; /* the parts of that time; the first is weighted by occupancy */
    double issue_s;
    int streams, depth;
};

void block_kernel(Arena *arena, Block *block, int stream, int account, Kernel kernel);
/* Any op but kernels and calls. Its lead is its time to issue. */
void block_op(Arena *arena, Block *block, Op op);
void block_call(Arena *arena, Block *block, const Block *callee, Loop loop);
/* Negative bytes free. */
void block_allocate(Block *block, int pool, double bytes);

#define LOOP_ONCE ((Loop){1, NO_LABEL, 0, NO_LABEL, 0})

#endif
