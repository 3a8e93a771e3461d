#include "models/parallel/estimate/rehearsal.h"

#include <math.h>

#include "models/parallel/estimate/overlap.h"
#include "models/parallel/estimate/profile.h"

/* All times are picoseconds. */
typedef struct {
    double host, streams[STREAM_COUNT], signals[SIGNAL_LIMIT];
} Clocks;

/* A layer's block, which is walked once and not at each call: when the host and the main stream leave it,
 * after each of them entered it. */
typedef struct {
    const Block *block; /* NULL for a free place in the table */
    bool is_layer;
    double host_after_host, host_after_stream, stream_after_host, stream_after_stream;
    double calls;
} Summary;

typedef struct {
    const Op *first, *next, *end;
    int turns_left;
} Place;

typedef struct {
    const Thread *thread;
    Clocks clocks;
    Place *places;    /* from 1 */
    int depth;        /* 0 once it has ended */
    bool has_arrived; /* at the transfer that is its next op */
    long awaited;     /* the count of transfers on that channel that lets it go on */
    Summary *summaries;
    int summary_count, summary_places; /* the second is a power of two */
} Actor;

typedef struct {
    const Flow *variants;
    double *lasts;       /* for each variant */
    double *uses;        /* likewise, by all members together */
    double first_start;  /* of any of its transfers */
    double latest, ends; /* the latest arrival at the next transfer; the end of the one before */
    int members, arrivals;
    long finished;
    ARRAY(double) sends; /* when each was ready. A sender does not wait, so they queue up */
} Rendezvous;

typedef struct {
    Arena *arena;
    const Workforce *workforce;
    const World *world;
    Rendezvous *channels;
    double ops;
} Rehearser;

static double later(double a, double b) {
    return a > b ? a : b;
}

static Rendezvous *channel_of(const Rehearser *rehearser, const Actor *actor, const Op *op) {
    return &rehearser->channels[actor->thread->channels[op->index]];
}

static double ready_time(const Clocks *clocks, const Op *op) {
    return later(clocks->streams[op->stream], clocks->host + (double)op->lead_ps);
}

/* Any op but a call. A transfer ends at `transfer_end`. What takes a random time may take none. */
static inline void pass(Clocks *clocks, const Op *op, double transfer_end) {
    double *stream = &clocks->streams[op->stream];
    if (op->code == OP_KERNELS) {
        *stream = ready_time(clocks, op) + (op->variation ? 0 : op->work_ps);
    } else if (op->code == OP_TRANSFER) {
        *stream = transfer_end;
    } else if (op->code == OP_FOLLOW) {
        *stream = later(*stream, clocks->streams[op->index]);
    } else if (op->code == OP_SIGNAL) {
        clocks->signals[op->index] = *stream;
    } else if (op->code == OP_AWAIT) {
        *stream = later(*stream, clocks->signals[op->index]);
    }
    clocks->host += op->variation ? 0 : (double)op->issue_ps;
    if (op->code == OP_HOST_AWAIT) {
        clocks->host = later(clocks->host, clocks->signals[op->index]);
    }
}

static double lasts(const Rendezvous *channel, const Op *op) {
    return op->variation ? 0 : channel->lasts[op->amount];
}

/* As if its peers were always there first. */
static Clocks pass_alone(const Rehearser *rehearser, const Actor *actor, const Block *block, double host,
                         double stream) {
    Clocks clocks = {.host = host};
    for (int i = 0; i < STREAM_COUNT; i++) {
        clocks.streams[i] = i == STREAM_COMPUTE ? stream : -INFINITY;
    }
    for (int i = 0; i < SIGNAL_LIMIT; i++) {
        clocks.signals[i] = -INFINITY;
    }
    Overlap overlap = {0};
    double *main_stream = &clocks.streams[STREAM_COMPUTE];
    for (const Op *op = block->ops.items; op < block->ops.items + block->ops.count; op++) {
        const Rendezvous *channel = op->code == OP_TRANSFER ? channel_of(rehearser, actor, op) : NULL;
        pass(&clocks, op, channel ? ready_time(&clocks, op) + lasts(channel, op) : 0);
        if (channel && op->stream == STREAM_MODEL && !op->variation) {
            const Flow *flow = &channel->variants[op->amount];
            overlap_transfer(&overlap, *main_stream, lasts(channel, op) - (double)flow->latency_ps,
                             flow->arithmetic_share, flow->memory_share);
        } else if (op->code == OP_KERNELS && !op->variation) {
            overlap_kernels(&overlap, op, op->work_ps);
        } else if (op->code == OP_FOLLOW && op->stream == STREAM_COMPUTE) {
            *main_stream = overlap_join(&overlap, *main_stream);
        }
    }
    return clocks;
}

static Summary summarise(const Rehearser *rehearser, const Actor *actor, const Block *block) {
    bool is_layer = block->depth == 0 && block->ops.count > 0;
    for (int i = 0; is_layer && i < block->ops.count; i++) {
        is_layer = block->ops.items[i].stream == STREAM_COMPUTE || block->ops.items[i].stream == STREAM_MODEL;
    }
    if (!is_layer) {
        return (Summary){.block = block};
    }
    Clocks host = pass_alone(rehearser, actor, block, 0, -INFINITY);
    Clocks stream = pass_alone(rehearser, actor, block, -INFINITY, 0);
    return (Summary){
        block, true, host.host, stream.host, host.streams[STREAM_COMPUTE], stream.streams[STREAM_COMPUTE], 0};
}

static Summary *place_of(const Actor *actor, const Block *block) {
    size_t mask = (size_t)actor->summary_places - 1, at = (uintptr_t)block / sizeof(Block) & mask;
    while (actor->summaries[at].block && actor->summaries[at].block != block) {
        at = (at + 1) & mask;
    }
    return &actor->summaries[at];
}

static Summary *summary_of(const Rehearser *rehearser, Actor *actor, const Block *block) {
    if (2 * actor->summary_count >= actor->summary_places) {
        const Summary *old = actor->summaries;
        int old_places = actor->summary_places;
        actor->summary_places = old_places ? 2 * old_places : 16;
        actor->summaries = ARENA_NEW(rehearser->arena, Summary, actor->summary_places);
        for (int i = 0; i < old_places; i++) {
            if (old[i].block) {
                *place_of(actor, old[i].block) = old[i];
            }
        }
    }
    Summary *summary = place_of(actor, block);
    if (!summary->block) {
        *summary = summarise(rehearser, actor, block);
        actor->summary_count++;
    }
    return summary;
}

static void enter(Actor *actor, const Block *block, int times) {
    const Op *first = block->ops.items;
    actor->places[++actor->depth] = (Place){first, first, first ? first + block->ops.count : NULL, times - 1};
}

static void call(const Rehearser *rehearser, Actor *actor, const Op *op) {
    Summary *summary = op->callee->depth == 0 ? summary_of(rehearser, actor, op->callee) : NULL;
    if (!summary || !summary->is_layer) {
        enter(actor, op->callee, op->loop.times);
        return;
    }
    summary->calls += op->loop.times;
    for (int turn = 0; turn < op->loop.times; turn++) {
        double host = actor->clocks.host, stream = actor->clocks.streams[STREAM_COMPUTE];
        actor->clocks.host = later(host + summary->host_after_host, stream + summary->host_after_stream);
        actor->clocks.streams[STREAM_COMPUTE] =
            later(host + summary->stream_after_host, stream + summary->stream_after_stream);
    }
}

static void run_transfer(Rendezvous *channel, const Op *op, double start) {
    channel->first_start = channel->finished++ ? channel->first_start : start;
    channel->ends = later(start, channel->ends) + lasts(channel, op);
}

/* False while it must wait for a peer. */
static bool meet(const Rehearser *rehearser, Actor *actor, const Op *op) {
    const Workforce *workforce = rehearser->workforce;
    int family = workforce->communicators.items[op->index / SIDE_COUNT].family;
    Rendezvous *channel = channel_of(rehearser, actor, op);
    double ready = ready_time(&actor->clocks, op), end = ready;
    if (channel->members == 2 && workforce->families.items[family].groups.directed) {
        if (op->index % SIDE_COUNT == SIDE_MEMBER) {
            ARRAY_PUSH(rehearser->arena, &channel->sends, ready);
        } else if (channel->finished == channel->sends.count) {
            return false;
        } else {
            run_transfer(channel, op, later(ready, channel->sends.items[channel->finished]));
            end = channel->ends;
        }
    } else {
        if (!actor->has_arrived) {
            actor->has_arrived = true;
            actor->awaited = channel->finished + 1;
            channel->latest = later(channel->latest, ready);
            if (++channel->arrivals == channel->members) {
                channel->arrivals = 0;
                run_transfer(channel, op, channel->latest);
            }
        }
        if (channel->finished < actor->awaited) {
            return false;
        }
        actor->has_arrived = false;
        end = channel->ends;
    }
    channel->uses[op->amount] += op->variation ? 0 : 1;
    pass(&actor->clocks, op, end);
    return true;
}

/* Goes on until it ends or must wait. */
static void act(Rehearser *rehearser, Actor *actor) {
    long ops = 0;
    for (Place *place = &actor->places[actor->depth]; actor->depth > 0; ops++) {
        const Op *op = place->next;
        if (op == place->end) {
            place->next = place->first;
            bool ends = place->turns_left-- == 0;
            actor->depth -= ends;
            place -= ends;
            continue;
        }
        if (op->code == OP_TRANSFER && !meet(rehearser, actor, op)) {
            break;
        }
        place->next++;
        if (op->code == OP_CALL) {
            call(rehearser, actor, op);
            place = &actor->places[actor->depth];
        } else if (op->code != OP_TRANSFER) {
            pass(&actor->clocks, op, 0);
        }
    }
    rehearser->ops += (double)ops;
}

static void count_layers_traffic(const Rehearser *rehearser, const Actor *actor) {
    for (int s = 0; s < actor->summary_places; s++) {
        const Summary *summary = &actor->summaries[s];
        for (int i = 0; summary->is_layer && i < summary->block->ops.count; i++) {
            const Op *op = &summary->block->ops.items[i];
            if (op->code == OP_TRANSFER && !op->variation) {
                Rendezvous *channel = channel_of(rehearser, actor, op);
                channel->uses[op->amount] += summary->calls;
                channel->first_start = 0;
            }
        }
    }
}

static double busiest_link_end(const Rehearser *rehearser) {
    const World *world = rehearser->world;
    double *busy = ARENA_NEW(rehearser->arena, double, world->resources);
    double *first = ARENA_NEW(rehearser->arena, double, world->resources);
    for (int c = 0; c < world->channels.count; c++) {
        const Channel *channel = &world->channels.items[c];
        const Rendezvous *used = &rehearser->channels[c];
        for (int v = 0; v < channel->variant_count; v++) {
            const Flow *flow = &channel->variants[v];
            for (int d = 0; used->uses[v] > 0 && d < flow->demand_count; d++) {
                int link = flow->demands[d].resource;
                first[link] = busy[link] > 0 ? fmin(first[link], used->first_start) : used->first_start;
                busy[link] += used->uses[v] / channel->members * flow->work_ps * flow->demands[d].amount;
            }
        }
    }
    double end = 0;
    for (int link = 0; link < world->resources; link++) {
        end = later(end, first[link] + busy[link]);
    }
    return end;
}

static Rendezvous open_channel(Arena *arena, const Channel *channel) {
    Rendezvous opened = {.variants = channel->variants,
                         .members = channel->members,
                         .lasts = ARENA_NEW(arena, double, channel->variant_count),
                         .uses = ARENA_NEW(arena, double, channel->variant_count)};
    for (int v = 0; v < channel->variant_count; v++) {
        /* A folded flow stands for all the groups that cross a link together, so it may overfill it. */
        const Flow *flow = &channel->variants[v];
        double crowding = 1;
        for (int d = 0; d < flow->demand_count; d++) {
            crowding = later(crowding, flow->demands[d].amount);
        }
        opened.lasts[v] = (double)flow->latency_ps + flow->work_ps * crowding;
    }
    return opened;
}

Rehearsal rehearse(Arena *arena, const Workforce *workforce, const World *world) {
    Rehearser rehearser = {arena, workforce, world, ARENA_NEW(arena, Rendezvous, world->channels.count), 0};
    for (int c = 0; c < world->channels.count; c++) {
        rehearser.channels[c] = open_channel(arena, &world->channels.items[c]);
    }
    ARRAY(Actor) actors = {0};
    for (int t = 0; t < world->threads.count; t++) {
        const Thread *thread = &world->threads.items[t];
        /* A thread that feeds the others must do a step's work in each step too. */
        if (!thread->background || thread->runs_ahead) {
            Actor actor = {.thread = thread, .places = ARENA_NEW(arena, Place, thread->step->depth + 2)};
            enter(&actor, thread->step, 1);
            ARRAY_PUSH(arena, &actors, actor);
        }
    }
    for (double before = -1; rehearser.ops > before;) {
        before = rehearser.ops;
        for (int a = 0; a < actors.count; a++) {
            act(&rehearser, &actors.items[a]);
        }
    }
    double end = 0;
    for (int a = 0; a < actors.count; a++) {
        end = later(end, actors.items[a].clocks.streams[STREAM_COMPUTE]);
        count_layers_traffic(&rehearser, &actors.items[a]);
    }
    double link_end = busiest_link_end(&rehearser);
    return (Rehearsal){ESTIMATE_MARGIN * later(end, link_end) / PS_PER_S,
                       estimate_contended(end, link_end) / PS_PER_S, rehearser.ops};
}
