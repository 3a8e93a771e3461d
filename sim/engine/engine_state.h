/* The engine's working state, shared by its parts: host.c issues, streams.c runs and engine.c keeps time.
 * islands.c and laps.c are its two shortcuts. */
#ifndef SIM_ENGINE_ENGINE_STATE_H
#define SIM_ENGINE_ENGINE_STATE_H

#include "sim/engine/cohort.h"
#include "sim/engine/engine.h"
#include "sim/engine/path.h"
#include "sim/engine/queue.h"

typedef struct Host Host;
typedef struct Stream Stream;

typedef struct {
    Stream *stream; /* NULL when it was never signalled */
    long count;     /* reached when the stream has done this many entries */
} Mark;

/* An op that has been issued. One that awaits takes a second place in the ring, for what it awaits. */
typedef union {
    struct {
        const Op *op;
        Picoseconds ready_ps;
    };
    Mark awaited;
} Entry;

/* What only an observer wants to know of an entry. */
typedef struct {
    double memory_bytes;
    int layer, micro_batch;
} EntryLabel;

/* Work that goes on at a speed which others can change. */
typedef struct {
    double left_ps, speed;
    Picoseconds updated_ps;
} Progress;

typedef enum {
    STREAM_IDLE,
    STREAM_DELAYED,
    STREAM_RUNNING,
    STREAM_WAITING
} StreamState;

/* A stream that waits until another has done `count` entries. The count is here, so that those who must wait
 * longer are not read. */
typedef struct {
    Stream *stream;
    long count;
} Awaiter;

/* With thousands of ranks, speed is the count of cache lines that an event touches. So what every event reads
 * comes first, here and in a Host, and some of it is copied from the Thread. */
struct Stream {
    Host *host;
    Entry *entries; /* a ring whose size is a power of two */
    long issued, done;
    int size, task, device;
    unsigned char state; /* a StreamState */
    bool runnable;       /* it is in the engine's list */
    bool is_main;
    const Op *running;        /* the head's, once started */
    Picoseconds accounted_ps; /* up to here its time has an account */
    Picoseconds started_ps;   /* of the present or last task */
    Picoseconds finished_task_start_ps;
    Progress progress;
    Path path;
    Stream *next_waiter;  /* among those in a meeting, or at a counter */
    Stream *next_running; /* among the kernels of a device */
    Awaiter awaiters;     /* for this stream, the soonest first */
    Awaiter next_awaiter;
    EntryLabel *labels; /* beside the entries; NULL without an observer of spans */
    Demand demands[2];
};

typedef struct {
    const Op *next, *end;
    const Op *call; /* NULL at the top */
    int turn, layer, micro_batch;
} Frame;

struct Host {
    RandomStream random;
    const Op *waiting_op; /* its OP_HOST_AWAIT, or NULL */
    Cohort *cohort;       /* NULL for a thread that is one member, or has no jitter */
    const int *channels;
    double stretch; /* of its kernels */
    int queued_launches, done_steps;
    bool background;
    bool blocked; /* by its launch queue */
    int index;
    Picoseconds account_ps[ACCOUNT_LIMIT]; /* of its main stream, in the recorded steps */
    const Thread *thread;
    Frame *frames;
    int depth, issued_steps;
    long issued_ops;
    Picoseconds clock_ps;
    double memory_bytes;
    Stream *streams;
    Mark signals[SIGNAL_LIMIT];
};

typedef struct {
    Stream *arrived;
    int arrivals;
    const Flow *flow;          /* NULL until all have arrived */
    bool working;              /* past the latency */
    bool is_bridge, entangled; /* see islands.h */
    Picoseconds start_ps, last_arrival_ps;
    Picoseconds least_latency_ps; /* of a bridge's variants */
    double work_ps;
    Progress progress;
    double *full_speed_s; /* for each variant: how long its recorded transfers would have worked alone */
    Path path;
} Meeting;

typedef struct {
    Stream *running;
    double arithmetic_reserved, memory_reserved;
    int reservations;
    bool shared; /* by more than one stream of kernels, now */
    Picoseconds busy_since_ps;
} DeviceState;

typedef struct {
    long value;
    Stream *waiters;
} Counter;

typedef struct {
    EventQueue queue;
    ARRAY(const Meeting *) bridges; /* once for each of its streams that is in one */
    int entangled;                  /* of its own transfers */
} Island;

typedef struct Laps Laps;

#define RING_SIZES 32
#define SPREAD_SLOTS 256

/* Remembers how much jitter moves one op, which ranks share. */
typedef struct {
    const Op *op;
    double sigma;
} KernelSpread;

typedef struct {
    Arena *arena;
    const World *world;
    Observer observer;
    Outcome *outcome;
    Picoseconds now_ps;
    Island *islands;
    int *island_of;         /* for each task */
    EventQueue turns;       /* of the islands, each at its next event; without the one that is running */
    Island *island;         /* that is running */
    Picoseconds horizon_ps; /* before which nothing can reach that one */
    int *bridge_users;      /* for each resource */
    Laps *laps;             /* NULL when none may be skipped */
    bool lap_is_due;
    Picoseconds skipped_ps; /* by which the real time is later than the engine's */
    Picoseconds skipped_path_ps[ACCOUNT_LIMIT];
    Share *share; /* its flows are the tasks: the streams, then the meetings */
    Host *hosts;
    Stream *streams;
    int stream_count;
    Meeting *meetings;
    DeviceState *devices;
    Counter *counters;
    ARRAY(Stream *) runnable;
    PathPool paths;
    Entry *spare_rings[RING_SIZES]; /* by the logarithm of their size: one that a stream has outgrown */
    KernelSpread spreads[SPREAD_SLOTS];
    Path cause; /* what led to the present event */
    int foreground_threads;
    int *step_arrivals; /* for each step, the threads that have ended it */
    int ended_steps;
    Path warmup_path, last_path; /* to the latest end of the warm-up, and of the last step */
    bool finished;
} Engine;

static inline bool mark_reached(Mark mark) {
    return !mark.stream || mark.stream->done >= mark.count;
}

static inline Entry *stream_head(const Stream *stream) {
    return &stream->entries[stream->done & (stream->size - 1)];
}

static inline int entry_places(const Op *op) {
    return 1 + op_awaits(op);
}

static inline void stream_wake(Engine *engine, Stream *stream) {
    if (!stream->runnable) {
        stream->runnable = true;
        ARRAY_PUSH(engine->arena, &engine->runnable, stream);
    }
}

static inline void task_schedule(Engine *engine, int task, Picoseconds time_ps) {
    Island *island = &engine->islands[engine->island_of[task]];
    queue_schedule(&island->queue, task, time_ps);
    if (island != engine->island) {
        queue_schedule(&engine->turns, engine->island_of[task], queue_next_ps(&island->queue));
    }
}

void host_start(Host *host);
/* Issues as far as the launch queue and the host's waits allow. */
void host_issue(Engine *engine, Host *host);

/* Starts, or finishes, the entries at the head of an idle or woken stream. */
void stream_advance(Engine *engine, Stream *stream);
void stream_event(Engine *engine, Stream *stream);
/* Books a stream's time up to `until_ps` as a wait. */
void stream_account_wait(Engine *engine, Stream *stream, Picoseconds until_ps, int account);
/* Tells the observer what a transfer has drawn since its rate was last set. */
void meeting_report_traffic(const Engine *engine, const Meeting *meeting);
void meeting_event(Engine *engine, int channel);
/* A task's fair rate has changed. */
void task_rate_changed(Engine *engine, int task);
void engine_end_step(Engine *engine, Host *host);

#endif
