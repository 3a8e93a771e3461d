/* Walks a thread's program and issues its ops into streams, keeping the host's clock. */
#include "sim/engine/engine_state.h"

static const Op step_end = {
    .code = OP_STEP_END, .stream = MAIN_STREAM, .launches = 1, .name = "the end of a step"};

static int label(int outer, int first, int step, int turn) {
    return first == NO_LABEL ? outer : (outer == NO_LABEL ? 0 : outer) + first + step * turn;
}

static void enter(Host *host, const Op *call, int turn) {
    const Frame *outer = &host->frames[host->depth - 1];
    const Block *block = call->callee;
    host->frames[host->depth] = (Frame){
        .next = block->ops.items,
        .end = block->ops.count ? block->ops.items + block->ops.count : block->ops.items,
        .call = call,
        .turn = turn,
        .layer = label(outer->layer, call->loop.layer, call->loop.layer_step, turn),
        .micro_batch = label(outer->micro_batch, call->loop.micro_batch, call->loop.micro_batch_step, turn),
    };
}

void host_start(Host *host) {
    const Block *step = host->thread->step;
    host->memory_bytes = host->thread->resident_bytes;
    host->frames[0] = (Frame){
        .next = step->ops.items,
        .end = step->ops.count ? step->ops.items + step->ops.count : step->ops.items,
        .layer = NO_LABEL,
        .micro_batch = NO_LABEL,
    };
}

static void grow(Engine *engine, Stream *stream) {
    int size = stream->size ? 2 * stream->size : 4;
    Entry **spare = &engine->spare_rings[__builtin_ctz((unsigned)size)];
    Entry *entries = *spare ? *spare : ARENA_NEW(engine->arena, Entry, size);
    EntryLabel *labels = engine->observer.span ? ARENA_NEW(engine->arena, EntryLabel, size) : NULL;
    for (long i = stream->done; i < stream->issued; i++) {
        entries[i & (size - 1)] = stream->entries[i & (stream->size - 1)];
        if (labels) {
            labels[i & (size - 1)] = stream->labels[i & (stream->size - 1)];
        }
    }
    spare[0] = NULL;
    spare[-1] = stream->entries;
    stream->entries = entries;
    stream->labels = labels;
    stream->size = size;
}

static inline void enqueue(Engine *engine, Host *host, const Op *op) {
    Stream *stream = &host->streams[op->stream];
    if (stream->issued - stream->done + entry_places(op) > stream->size) {
        grow(engine, stream);
    }
    if (stream->issued == stream->done) {
        stream_wake(engine, stream);
    }
    long place = stream->issued++ & (stream->size - 1);
    stream->entries[place] = (Entry){{op, host->clock_ps + op->lead_ps}};
    if (stream->labels) {
        const Frame *frame = &host->frames[host->depth];
        stream->labels[place] = (EntryLabel){host->memory_bytes, frame->layer, frame->micro_batch};
    }
    host->queued_launches += op->launches;
}

static Mark mark_of(Stream *stream) {
    return (Mark){stream, stream->issued};
}

static void enqueue_wait(Engine *engine, Host *host, const Op *op, Mark awaited) {
    if (!mark_reached(awaited)) {
        Stream *stream = &host->streams[op->stream];
        enqueue(engine, host, op);
        stream->entries[stream->issued++ & (stream->size - 1)].awaited = awaited;
    }
}

static void issue(Engine *engine, Host *host, const Op *op) {
    Picoseconds issue_ps = op->issue_ps;
    host->issued_ops++;
    host->memory_bytes += op->allocate_bytes;
    switch (op->code) {
    case OP_HOST:
        if (op->variation) {
            issue_ps = clock_round((double)issue_ps *
                                   op->variation->draw(op->variation->parameters, &host->random.generator));
        }
        break;
    case OP_SIGNAL:
        host->signals[op->index] = mark_of(&host->streams[op->stream]);
        break;
    case OP_AWAIT:
    case OP_FOLLOW:
        enqueue_wait(engine, host, op,
                     op->code == OP_AWAIT ? host->signals[op->index] : mark_of(&host->streams[op->index]));
        break;
    case OP_HOST_AWAIT:
        host->waiting_op = mark_reached(host->signals[op->index]) ? NULL : op;
        break;
    case OP_CALL:
        host->depth++;
        enter(host, op, 0);
        break;
    default:
        enqueue(engine, host, op);
    }
    host->clock_ps = clock_add(host->clock_ps, issue_ps);
}

/* Of an outermost loop, and longer than what a host issues in one go. */
static bool starts_long_lap(const Host *host, const Frame *frame) {
    bool again = host->depth == 1 && frame->next == frame->end;
    bool first = host->depth == 0 && frame->next != frame->end;
    const Op *call = again ? frame->call : frame->next;
    return (again || first) && call->loop.times > (again ? frame->turn + 1 : 1) &&
           call->callee->executed_ops > LAUNCH_QUEUE_DEPTH - LAUNCH_QUEUE_RESUME;
}

static void leave(Engine *engine, Host *host) {
    const Frame *frame = &host->frames[host->depth];
    if (!frame->call) {
        enqueue(engine, host, &step_end);
        host->issued_steps++;
        host_start(host);
        return;
    }
    host->memory_bytes += frame->call->callee->unissued_bytes;
    if (frame->turn + 1 < frame->call->loop.times) {
        enter(host, frame->call, frame->turn + 1);
    } else if (--host->depth == 1 && host->index == 0) {
        /* The middle of the first lap is the soonest that the other threads are in theirs too. */
        const Block *lap = host->frames[1].call->callee;
        engine->lap_is_due |= host->frames[1].next == &lap->ops.items[(lap->ops.count + 1) / 2];
    }
}

void host_issue(Engine *engine, Host *host) {
    if (host->waiting_op) {
        if (!mark_reached(host->signals[host->waiting_op->index])) {
            return;
        }
        Stream *main_stream = &host->streams[MAIN_STREAM];
        if (main_stream->issued == main_stream->done) {
            stream_account_wait(engine, main_stream, clock_earlier(host->clock_ps, engine->now_ps),
                                engine->world->host_account);
            stream_account_wait(engine, main_stream, engine->now_ps, host->waiting_op->account);
        }
        host->waiting_op = NULL;
    }
    host->clock_ps = clock_later(host->clock_ps, engine->now_ps);
    int steps = engine->world->warmup_steps + engine->world->steps;
    int most_launches = LAUNCH_QUEUE_DEPTH;
    while (host->queued_launches < most_launches && !host->waiting_op &&
           (host->issued_steps < steps || host->background)) {
        Frame *frame = &host->frames[host->depth];
        if (host->depth <= 1 && host->queued_launches >= LAUNCH_QUEUE_RESUME &&
            starts_long_lap(host, frame)) {
            /* Then where it stops in this lap does not depend on where it stopped before. */
            most_launches = LAUNCH_QUEUE_RESUME;
        } else if (frame->next == frame->end) {
            leave(engine, host);
        } else {
            issue(engine, host, frame->next++);
        }
    }
    host->blocked = host->queued_launches >= most_launches;
}
