/* Everyone who takes part in a job, what each one runs, and who exchanges what with whom. fold.h turns a
 * workforce into the engine's World.
 *
 * A program names a port and not a peer, so that all participants of one role share it. Here the first of two
 * pipeline stages, each of two participants, sends to the second:
 *
 *     family         groups {0 -> 2} {1 -> 3}      who meets whom, and how that lies on the links
 *                      |               |
 *     communicator   lane 4          lane 5        one for each lane in use, with a channel for each group
 *                      |         \
 *     port           SIDE_MEMBER  SIDE_RECEIVER    communicator × SIDE_COUNT + side: what an op names
 *                    (0 and 1)    (2 and 3)
 *
 * Transfers in one lane take turns, so streams and threads that run at once need different lanes. */
#ifndef MODELS_WORKFORCE_WORKFORCE_H
#define MODELS_WORKFORCE_WORKFORCE_H

#include "models/accounts.h"
#include "models/collectives/transfer.h"
#include "models/workforce/groups.h"
#include "sim/engine/program.h"

typedef struct {
    const Block *step;
    bool background;  /* it feeds the others, and goes on until they finish */
    bool runs_ahead;  /* as in a Thread */
    const char *name; /* of its row in a timeline; a device's first thread needs none */
} RoleThread;

typedef struct {
    const char *name;          /* "stage 3" */
    const Device *device;      /* NULL when it runs no kernels */
    ARRAY(RoleThread) threads; /* the first is the one whose time is broken down */
    MemoryUse resident;        /* held on the device between steps */
    double runtime_bytes;      /* on the device, outside the allocator */
    double host_bytes;
    double checkpoint_bytes; /* the most of its activations that are checkpoints */
} Role;

typedef struct {
    int role;
    int gpu; /* its place in the cluster */
    double slowdown;
    int cohort; /* only participants of one cohort may be simulated as one */
} Participant;

/* A transfer repeated `times`, which may be a fraction, and `stretch` times slower than a benchmark of it. */
typedef struct {
    Transfer transfer;
    double times, stretch;
} Traffic;

/* Groups, and the way that their traffic lies on the links. */
typedef struct {
    Groups groups;
    TransferOp op; /* any with that pattern */
} GroupFamily;

typedef struct {
    int family;
    int lane;
    ARRAY(Traffic) variants;
} Communicator;

/* Starts as {0}. */
typedef struct {
    ARRAY(Role) roles;
    ARRAY(Participant) participants;
    ARRAY(GroupFamily) families;
    ARRAY(Communicator) communicators;
    ARRAY(int) counters;    /* their starting values; each participant has its own */
    int first_rank, ranks;  /* the participants that train; others act, or run environments */
    double network_stretch; /* a further factor on transfers between nodes; 0 for none */
    int warmup_steps;       /* 0 while nothing carries over from one step to the next */
    bool random;            /* some op has a Variation, so no two participants are alike */
} Workforce;

/* A communicator has a port for each side. Only the receivers of directed groups are on the second. */
typedef enum {
    SIDE_MEMBER,
    SIDE_RECEIVER,
    SIDE_COUNT
} Side;

static inline Side member_side(const Groups *groups, int position) {
    return groups->directed && position > 0 ? SIDE_RECEIVER : SIDE_MEMBER;
}

/* An OP_TRANSFER with its port and variant set. Every member of a group must issue it, each from one stream.
 * Lanes below STREAM_COUNT are the training thread's. */
Op workforce_transfer(Arena *arena, Workforce *workforce, Groups groups, int lane, Side side,
                      Traffic traffic);
/* False for a collective with nobody else in it, which need not be issued. */
static inline bool transfer_is_needed(TransferOp op, const Groups *groups) {
    return transfer_traits[op].with_host || groups->size > 1;
}
/* One of its `times`. `stretch` comes from the GPU's side, so it fades on links too slow to tax the GPU;
 * `network_stretch`, unless 0, applies in full between nodes. */
TransferCost traffic_cost(const Fabric *fabric, const Footprint *footprint, Traffic traffic,
                          double network_stretch, Algorithm algorithm);
/* The index for OP_TAKE and OP_POST. */
int workforce_counter(Arena *arena, Workforce *workforce, int start);
/* Adds to what is resident on its device. */
void role_hold(Role *role, Pool pool, double bytes);
/* The most that a participant holds on its device: what is resident, and each thread's peak. */
MemoryUse role_peak(const Role *role);

#endif
