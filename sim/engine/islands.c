#include "sim/engine/islands.h"

#define NOBODY (-1)

/* Sets of threads, by union and find. Each of the rest holds a thread that uses it, or NOBODY. */
typedef struct {
    int *parents;
    int *of_device, *of_channel, *of_resource;
} Owners;

static int *nobody(Arena *arena, int count) {
    int *owners = ARENA_NEW(arena, int, count);
    for (int i = 0; i < count; i++) {
        owners[i] = NOBODY;
    }
    return owners;
}

static int root_of(const Owners *owners, int thread) {
    int *parents = owners->parents;
    for (; parents[thread] != thread; thread = parents[thread]) {
        parents[thread] = parents[parents[thread]];
    }
    return thread;
}

static void claim(const Owners *owners, int *owner, int thread) {
    *owner = *owner == NOBODY ? thread : *owner;
    owners->parents[root_of(owners, thread)] = root_of(owners, *owner);
}

/* Its groups are then at least as large as they are many. */
static bool is_wide(const World *world, int channel) {
    long members = world->channels.items[channel].members;
    return members > 2 && members * members >= world->threads.count;
}

static Owners join_threads(Arena *arena, const World *world) {
    Owners owners = {ARENA_NEW(arena, int, world->threads.count), nobody(arena, world->devices),
                     nobody(arena, world->channels.count), nobody(arena, world->resources)};
    for (int t = 0; t < world->threads.count; t++) {
        const Thread *thread = &world->threads.items[t];
        owners.parents[t] = t;
        if (thread->device != NO_DEVICE) {
            claim(&owners, &owners.of_device[thread->device], t);
        }
        for (int port = 0; port < world->ports; port++) {
            if (thread->channels[port] != NO_CHANNEL && !is_wide(world, thread->channels[port])) {
                claim(&owners, &owners.of_channel[thread->channels[port]], t);
            }
        }
    }
    for (int c = 0; c < world->channels.count; c++) {
        const Channel *channel = &world->channels.items[c];
        for (int v = 0; owners.of_channel[c] != NOBODY && v < channel->variant_count; v++) {
            const Flow *flow = &channel->variants[v];
            for (int d = 0; d < flow->demand_count; d++) {
                claim(&owners, &owners.of_resource[flow->demands[d].resource], owners.of_channel[c]);
            }
        }
    }
    return owners;
}

/* An island hears of a bridge only by being in it, so no other bridge may touch its resources. */
static bool bridges_keep_to_members(Arena *arena, const World *world, const Owners *owners) {
    ARRAY(int) *members = arena_alloc(arena, (size_t)world->channels.count, sizeof *members);
    for (int t = 0; t < world->threads.count; t++) {
        for (int port = 0; port < world->ports; port++) {
            int channel = world->threads.items[t].channels[port];
            if (channel != NO_CHANNEL && is_wide(world, channel)) {
                ARRAY_PUSH(arena, &members[channel], t);
            }
        }
    }
    int *last_bridge = nobody(arena, world->threads.count); /* of each island's root */
    for (int c = 0; c < world->channels.count; c++) {
        const Channel *channel = &world->channels.items[c];
        for (int m = 0; m < members[c].count; m++) {
            last_bridge[root_of(owners, members[c].items[m])] = c;
        }
        for (int v = 0; members[c].count > 0 && v < channel->variant_count; v++) {
            for (int d = 0; d < channel->variants[v].demand_count; d++) {
                int owner = owners->of_resource[channel->variants[v].demands[d].resource];
                if (owner != NOBODY && last_bridge[root_of(owners, owner)] != c) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* Counters and background threads tie threads together in ways that islands do not follow. */
static bool may_part(const Engine *engine) {
    const World *world = engine->world;
    return world->ports > 0 && world->counters.count == 0 &&
           engine->foreground_threads == world->threads.count;
}

static void make_bridge(Meeting *meeting, const Channel *channel) {
    meeting->is_bridge = true;
    meeting->least_latency_ps = CLOCK_LIMIT_PS;
    for (int v = 0; v < channel->variant_count; v++) {
        meeting->least_latency_ps = clock_earlier(meeting->least_latency_ps, channel->variants[v].latency_ps);
    }
}

/* Fills in `island_of`, and returns the count of queues. */
static int part(Engine *engine) {
    const World *world = engine->world;
    Owners owners = join_threads(engine->arena, world);
    int *island_of_root = ARENA_NEW(engine->arena, int, world->threads.count), count = 0;
    for (int t = 0; t < world->threads.count; t++) {
        island_of_root[t] = owners.parents[t] == t ? count++ : NOBODY;
    }
    if (count == 1 || !bridges_keep_to_members(engine->arena, world, &owners)) {
        return 1;
    }
    engine->outcome->islands = count;
    engine->bridge_users = ARENA_NEW(engine->arena, int, world->resources);
    for (int s = 0; s < engine->stream_count; s++) {
        engine->island_of[s] = island_of_root[root_of(&owners, engine->streams[s].host->index)];
    }
    for (int c = 0; c < world->channels.count; c++) {
        int owner = owners.of_channel[c];
        engine->island_of[engine->stream_count + c] =
            owner == NOBODY ? count++ : island_of_root[root_of(&owners, owner)];
        if (owner == NOBODY) {
            make_bridge(&engine->meetings[c], &world->channels.items[c]);
        }
    }
    return count;
}

void islands_find(Engine *engine, bool only_one) {
    Arena *arena = engine->arena;
    int tasks = engine->stream_count + engine->world->channels.count;
    engine->island_of = ARENA_NEW(arena, int, tasks);
    engine->outcome->islands = 1;
    int count = !only_one && may_part(engine) ? part(engine) : 1;
    int *sizes = ARENA_NEW(arena, int, count), *places = ARENA_NEW(arena, int, tasks);
    for (int task = 0; task < tasks; task++) {
        sizes[engine->island_of[task]]++;
    }
    engine->islands = ARENA_NEW(arena, Island, count);
    for (int i = 0; i < count; i++) {
        engine->islands[i].queue = queue_of_some(arena, sizes[i], places);
    }
    engine->turns = queue_new(arena, count);
}

/* The soonest that a bridge can start to work or, once it does, end. No rate is above 1. */
static Picoseconds soonest_change_ps(const Meeting *bridge, Picoseconds earliest_ps) {
    if (bridge->working) {
        return bridge->progress.updated_ps + clock_round(bridge->progress.left_ps) - 1;
    }
    return bridge->flow ? bridge->start_ps + bridge->flow->latency_ps
                        : clock_later(bridge->start_ps, earliest_ps) + bridge->least_latency_ps;
}

Picoseconds island_horizon_ps(const Island *island, Picoseconds earliest_ps) {
    Picoseconds horizon_ps = INT64_MAX;
    for (int b = 0; b < island->bridges.count; b++) {
        horizon_ps = clock_earlier(horizon_ps, soonest_change_ps(island->bridges.items[b], earliest_ps));
    }
    return horizon_ps;
}

static bool contends_with_bridge(const Engine *engine, const Meeting *meeting) {
    for (int d = 0; d < meeting->flow->demand_count; d++) {
        Demand demand = meeting->flow->demands[d];
        if (engine->bridge_users[demand.resource] &&
            share_is_contended(engine->share, demand.resource, meeting->working ? 0 : demand.amount)) {
            return true;
        }
    }
    return false;
}

bool island_may_run_ahead(const Engine *engine, Island *island) {
    if (queue_next_ps(&island->queue) >= engine->horizon_ps || island->entangled) {
        return false;
    }
    int channel = island->queue.heap[1].task - engine->stream_count;
    const Meeting *meeting = channel < 0 ? NULL : &engine->meetings[channel];
    return !meeting ||
           (!meeting->is_bridge && (!island->bridges.count || !contends_with_bridge(engine, meeting)));
}

static Island *island_of_task(const Engine *engine, int task) {
    return &engine->islands[engine->island_of[task]];
}

static Island *island_of_meeting(const Engine *engine, const Meeting *meeting) {
    return island_of_task(engine, engine->stream_count + (int)(meeting - engine->meetings));
}

void island_enter_bridge(Engine *engine, const Stream *stream, const Meeting *bridge) {
    ARRAY_PUSH(engine->arena, &island_of_task(engine, stream->task)->bridges, bridge);
    engine->horizon_ps = clock_earlier(engine->horizon_ps, soonest_change_ps(bridge, 0));
}

static void entangle(const Engine *engine, Meeting *meeting) {
    if (meeting->working && !meeting->entangled && contends_with_bridge(engine, meeting)) {
        meeting->entangled = true;
        island_of_meeting(engine, meeting)->entangled++;
    }
}

static void count_users(const Engine *engine, const Meeting *bridge, int change) {
    for (int d = 0; d < bridge->flow->demand_count; d++) {
        engine->bridge_users[bridge->flow->demands[d].resource] += change;
    }
}

void islands_start_transfer(Engine *engine, Meeting *meeting) {
    if (!meeting->is_bridge) {
        entangle(engine, meeting);
        return;
    }
    count_users(engine, meeting, 1);
    for (const Stream *member = meeting->arrived; member; member = member->next_waiter) {
        const EventQueue *queue = &island_of_task(engine, member->task)->queue;
        for (int place = 1; place <= queue->count; place++) {
            if (queue->heap[place].task >= engine->stream_count) {
                entangle(engine, &engine->meetings[queue->heap[place].task - engine->stream_count]);
            }
        }
    }
}

void islands_finish_transfer(Engine *engine, Meeting *meeting) {
    if (meeting->entangled) {
        meeting->entangled = false;
        island_of_meeting(engine, meeting)->entangled--;
        return;
    }
    count_users(engine, meeting, -1);
    for (const Stream *member = meeting->arrived; member; member = member->next_waiter) {
        Island *island = island_of_task(engine, member->task);
        int at = 0;
        while (island->bridges.items[at] != meeting) {
            at++;
        }
        island->bridges.items[at] = island->bridges.items[--island->bridges.count];
    }
}
