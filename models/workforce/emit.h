/* Writes kernels, transfers and waits into a block, for every kind of job. */
#ifndef MODELS_WORKFORCE_EMIT_H
#define MODELS_WORKFORCE_EMIT_H

#include "models/kernels/cost.h"
#include "models/workforce/workforce.h"

typedef enum {
    SIGNAL_HANDOVER, /* given and awaited at once */
    SIGNAL_WEIGHTS,  /* the next layer's weights have arrived */
} Signal;

/* A transfer as a program issues it. */
typedef struct {
    const char *name; /* NULL for its operation's */
    Groups groups;
    Transfer transfer;
    int lane;
    Account account, wait_account; /* of its own time, and of the wait for its last member */
    Side side;
    StreamName stream;
    Phase phase;
    Payload payload;
    double times, stretch; /* as in Traffic; 0 for 1 */
    double launch_s;       /* of the host's time, for each of `times` */
    bool queued;           /* each of `times` takes a place in the launch queue */
    const Variation *variation;
} Exchange;

void emit_exchange(Arena *arena, Workforce *workforce, Block *block, Exchange exchange);
/* On the main stream. Takes the time and the work of `kernel` from `cost`. */
void emit_kernel(Arena *arena, Block *block, Account account, Kernel kernel, KernelCost cost);
void emit_host_work(Arena *arena, Block *block, double seconds);
/* The host waits for what has been issued to `awaited`. */
void emit_host_wait(Arena *arena, Block *block, StreamName awaited, Account account);

#endif
