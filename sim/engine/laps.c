#include "sim/engine/laps.h"

#include <string.h>

/* An event takes many times as long as hashing an entry, so this keeps the hashing cheap. */
#define ENTRIES_FOR_EACH_EVENT 4
/* A hash is kept for one more comparison after each so many misses, which finds periods of several laps. */
#define PATIENCE_MISSES 4
#define LEAST_LAPS 3 /* two to compare, and one to skip */

typedef struct {
    int turn; /* of its outermost loop */
    long issued_ops;
    Picoseconds account_ps[ACCOUNT_LIMIT];
} HostTotals;

struct Laps {
    long next_events;     /* before which nothing is hashed */
    long misses, kept_at; /* hashes that did not match, in a row; how many there were at the kept one */

    /* The engine as it was at the hash that is kept. */
    uint64_t hash;
    long events;
    Picoseconds now_ps, path_ps[ACCOUNT_LIMIT];
    HostTotals *hosts;
    double *device_busy_s, *full_speed_s; /* the second for every variant of every channel */
};

typedef struct {
    const Engine *engine;
    uint64_t hash;
    long entries;
} Hasher;

static void add(Hasher *hasher, uint64_t value) {
    hasher->hash = random_mix(hasher->hash + 1) ^ value;
}

static void add_real(Hasher *hasher, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    add(hasher, bits);
}

/* Times before `floor_ps` all have the same effect. */
static void add_time(Hasher *hasher, Picoseconds time_ps, Picoseconds floor_ps) {
    add(hasher, (uint64_t)(clock_later(time_ps, floor_ps) - hasher->engine->now_ps));
}

static void add_progress(Hasher *hasher, const Progress *progress) {
    add_real(hasher, progress->left_ps);
    add_real(hasher, progress->speed);
    add_time(hasher, progress->updated_ps, 0);
}

static void add_path(Hasher *hasher, const Path *path) {
    for (int account = 0; account < ACCOUNT_LIMIT; account++) {
        add(hasher, (uint64_t)(path_ps(path, account) - path_ps(&hasher->engine->cause, account)));
    }
}

static void add_mark(Hasher *hasher, Mark mark) {
    add(hasher, mark_reached(mark) ? 0 : (uintptr_t)mark.stream);
    add(hasher, mark_reached(mark) ? 0 : (uint64_t)(mark.count - mark.stream->done));
}

static void add_waiters(Hasher *hasher, const Stream *first) {
    for (const Stream *waiter = first; waiter; waiter = waiter->next_waiter) {
        add(hasher, (uint64_t)waiter->task);
    }
}

static void add_stream(Hasher *hasher, const Stream *stream) {
    /* What came before the main stream's last booking can no longer change an account. */
    Picoseconds floor_ps =
        clock_earlier(stream->host->streams[MAIN_STREAM].accounted_ps, hasher->engine->now_ps);
    add(hasher, stream->state);
    add_time(hasher, stream->finished_task_start_ps, floor_ps);
    add_time(hasher, stream->started_ps, stream->state == STREAM_RUNNING ? 0 : floor_ps);
    if (stream->state == STREAM_RUNNING) {
        add_progress(hasher, &stream->progress);
    }
    if (stream->state == STREAM_RUNNING || stream->state == STREAM_DELAYED) {
        add_path(hasher, &stream->path);
    }
    for (const Stream *waiter = stream->awaiters.stream; waiter; waiter = waiter->next_awaiter.stream) {
        add(hasher, (uint64_t)waiter->task);
    }
    for (long at = stream->done; at < stream->issued; at++) {
        const Entry *entry = &stream->entries[at & (stream->size - 1)];
        add(hasher, (uintptr_t)entry->op);
        add_time(hasher, entry->ready_ps, floor_ps);
        if (op_awaits(entry->op)) {
            add_mark(hasher, stream->entries[++at & (stream->size - 1)].awaited);
        }
    }
    hasher->entries += stream->issued - stream->done;
}

static void add_host(Hasher *hasher, const Host *host) {
    Picoseconds accounted_ps = host->streams[MAIN_STREAM].accounted_ps;
    add_time(hasher, accounted_ps, 0);
    add_time(hasher, host->clock_ps, clock_earlier(accounted_ps, hasher->engine->now_ps));
    add(hasher, host->random.state);
    add(hasher, (uintptr_t)host->waiting_op);
    add(hasher, host->blocked);
    add(hasher, (uint64_t)host->done_steps);
    add(hasher, (uint64_t)host->issued_steps);
    for (int depth = 0; depth <= host->depth; depth++) {
        add(hasher, (uintptr_t)host->frames[depth].next);
        add(hasher, depth == 1 ? 0 : (uint64_t)host->frames[depth].turn);
    }
    for (int signal = 0; signal < SIGNAL_LIMIT; signal++) {
        add_mark(hasher, host->signals[signal]);
    }
}

static void add_meeting(Hasher *hasher, const Meeting *meeting) {
    add(hasher, meeting->working);
    if (meeting->arrivals > 0) {
        add_waiters(hasher, meeting->arrived);
        add_time(hasher, meeting->start_ps, meeting->flow ? 0 : hasher->engine->now_ps);
    }
    if (meeting->flow) {
        add_path(hasher, &meeting->path);
    }
    if (meeting->working) {
        add_progress(hasher, &meeting->progress);
    }
}

static void add_device(Hasher *hasher, const DeviceState *device) {
    add(hasher, device->shared);
    add_real(hasher, device->arithmetic_reserved);
    add_real(hasher, device->memory_reserved);
    add_time(hasher, device->busy_since_ps, device->running ? 0 : hasher->engine->now_ps);
}

static Hasher hash_state(const Engine *engine) {
    const World *world = engine->world;
    const EventQueue *queue = &engine->islands[0].queue;
    Hasher hasher = {engine, 0, 0};
    for (int task = 0; task < engine->stream_count + world->channels.count; task++) {
        add_time(&hasher, queue->places[task] ? queue->heap[queue->places[task]].time_ps : 0,
                 engine->now_ps - 1);
        if (task < engine->stream_count) {
            add_stream(&hasher, &engine->streams[task]);
        } else {
            add_meeting(&hasher, &engine->meetings[task - engine->stream_count]);
        }
    }
    for (int t = 0; t < world->threads.count; t++) {
        add_host(&hasher, &engine->hosts[t]);
    }
    for (int d = 0; d < world->devices; d++) {
        add_device(&hasher, &engine->devices[d]);
    }
    for (int c = 0; c < world->counters.count; c++) {
        add(&hasher, (uint64_t)engine->counters[c].value);
        add_waiters(&hasher, engine->counters[c].waiters);
    }
    hasher.entries += (long)ACCOUNT_LIMIT * engine->stream_count;
    return hasher;
}

Laps *laps_new(const Engine *engine) {
    const World *world = engine->world;
    int variants = 0;
    for (int c = 0; c < world->channels.count; c++) {
        variants += world->channels.items[c].variant_count;
    }
    Laps *laps = ARENA_NEW(engine->arena, Laps, 1);
    laps->hosts = ARENA_NEW(engine->arena, HostTotals, world->threads.count);
    laps->device_busy_s = ARENA_NEW(engine->arena, double, world->devices);
    laps->full_speed_s = ARENA_NEW(engine->arena, double, variants);
    return laps;
}

static int turn_of(const Host *host) {
    return host->depth > 0 ? host->frames[1].turn : 0;
}

/* How often the stretch since the kept hash recurs, within the loops and the clock's limit. */
static int count_repeats(const Engine *engine) {
    const Laps *laps = engine->laps;
    Picoseconds room_ps = CLOCK_LIMIT_PS - engine->now_ps - engine->skipped_ps;
    long repeats = room_ps / clock_later(engine->now_ps - laps->now_ps, 1);
    for (int t = 0; t < engine->world->threads.count; t++) {
        const Host *host = &engine->hosts[t];
        int turns = turn_of(host) - laps->hosts[t].turn;
        if (turns > 0) {
            /* At the end of a lap, a host has already looked whether another comes. */
            const Frame *lap = &host->frames[1];
            int own =
                (lap->call->loop.times - 1 - lap->turn - (host->depth == 1 && lap->next == lap->end)) / turns;
            repeats = own < repeats ? own : repeats;
        }
    }
    return repeats > 0 ? (int)repeats : 0;
}

/* Adds what a total has grown by since it was `before`, so many times more, and remembers the sum. */
#define REPEAT(total, before, repeats) ((before) = (total) += (repeats) * ((total) - (before)))

static void repeat_totals(Engine *engine, int repeats) {
    const World *world = engine->world;
    Laps *laps = engine->laps;
    engine->outcome->skipped_events += repeats * (engine->outcome->events - laps->events);
    REPEAT(engine->outcome->events, laps->events, repeats);
    for (int t = 0; t < world->threads.count; t++) {
        Host *host = &engine->hosts[t];
        if (host->depth > 0) {
            host->frames[1].turn += repeats * (turn_of(host) - laps->hosts[t].turn);
        }
        laps->hosts[t].turn = turn_of(host);
        REPEAT(host->issued_ops, laps->hosts[t].issued_ops, repeats);
        for (int account = 0; account < ACCOUNT_LIMIT; account++) {
            REPEAT(host->account_ps[account], laps->hosts[t].account_ps[account], repeats);
        }
    }
    for (int d = 0; d < world->devices; d++) {
        REPEAT(engine->outcome->device_busy_s[d], laps->device_busy_s[d], repeats);
    }
    for (int c = 0, variant = 0; c < world->channels.count; c++) {
        for (int v = 0; v < world->channels.items[c].variant_count; v++, variant++) {
            REPEAT(engine->meetings[c].full_speed_s[v], laps->full_speed_s[variant], repeats);
        }
    }
    engine->skipped_ps += repeats * (engine->now_ps - laps->now_ps);
    laps->now_ps = engine->now_ps;
    bool recorded = engine->ended_steps >= world->warmup_steps;
    for (int account = 0; account < ACCOUNT_LIMIT; account++) {
        Picoseconds sum_ps = path_ps(&engine->cause, account);
        engine->skipped_path_ps[account] += recorded ? repeats * (sum_ps - laps->path_ps[account]) : 0;
        laps->path_ps[account] = sum_ps;
    }
}

void laps_skip_repeats(Engine *engine) {
    Laps *laps = engine->laps;
    const Host *first = &engine->hosts[0];
    engine->lap_is_due = false;
    if (first->depth == 0 || first->frames[1].call->loop.times < LEAST_LAPS ||
        engine->outcome->events < laps->next_events) {
        return;
    }
    Hasher state = hash_state(engine);
    bool repeats = state.hash == laps->hash;
    laps->misses = repeats ? 0 : laps->misses + 1;
    if (repeats || laps->misses > laps->kept_at + laps->kept_at / PATIENCE_MISSES) {
        repeat_totals(engine, repeats ? count_repeats(engine) : 0);
        laps->hash = state.hash;
        laps->kept_at = laps->misses;
    }
    laps->next_events = engine->outcome->events + state.entries / ENTRIES_FOR_EACH_EVENT;
}
