/* Turns the engine's spans into rows and memory samples. */
#include <stdint.h>

#include "analysis/output/timeline/tap.h"

const char *const row_kind_names[] = {"kernel", "collective", "wait", "send", "receive", "copy", "cpu", NULL};

static int name_code(Tap *tap, const char *name) {
    size_t slot = (size_t)((uint64_t)(uintptr_t)name * 0x9E3779B97F4A7C15U >> 32) % NAME_CACHE_SIZE;
    if (tap->name_cache[slot].name != name) {
        tap->name_cache[slot].name = name;
        tap->name_cache[slot].code = tap_label_code(tap, &tap->timeline.names, name);
    }
    return tap->name_cache[slot].code;
}

static int peer_of(Tap *tap, const Op *send, int rank) {
    const Workforce *workforce = &tap->timeline.simulation->workforce;
    int family = workforce->communicators.items[send->index / SIDE_COUNT].family;
    const Groups *pairs = &workforce->families.items[family].groups;
    if (!tap->peers[family]) {
        tap->peers[family] = ARENA_NEW(tap->arena, int, (size_t)workforce->participants.count *SIDE_COUNT);
        int *ends = ARENA_NEW(tap->arena, int, pairs->size + 1);
        for (int pair = 0; pair < pairs->count; pair++) {
            groups_members(pairs, pair, ends);
            tap->peers[family][ends[0] * SIDE_COUNT + SIDE_MEMBER] = ends[1];
            tap->peers[family][ends[1] * SIDE_COUNT + (pairs->directed ? SIDE_RECEIVER : SIDE_MEMBER)] =
                ends[0];
        }
    }
    return tap->peers[family][rank * SIDE_COUNT + send->index % SIDE_COUNT];
}

static void emit_row(Tap *tap, const Track *track, const Span *span, TimelineRow *row) {
    for (int i = 0; tap->sink.row && i < track->ranks.count; i++) {
        row->rank = track->ranks.items[i];
        if (span->op && (row->kind == ROW_SEND || row->kind == ROW_RECEIVE)) {
            row->peer = peer_of(tap, span->op, row->rank);
        }
        tap->sink.row(tap->sink.context, row);
    }
}

/* A device's memory is sampled as its first thread's main stream starts each task, with what its other
 * threads last held. Only changes are reported, and the start of each step. */
static void emit_memory(Tap *tap, Track *track, const Span *span, Picoseconds time_ps, double bytes) {
    const Folding *folding = &tap->timeline.simulation->folding;
    if (span->stream != MAIN_STREAM || !tap->sink.memory ||
        folding->world.threads.items[span->thread].device == NO_DEVICE) {
        return;
    }
    const int *threads = &folding->first_threads[folding->thread_owners[span->thread]];
    if (span->thread != threads[0]) {
        tap->thread_bytes[span->thread] = bytes;
        return;
    }
    for (int other = threads[0] + 1; other < threads[1]; other++) {
        bytes += tap->thread_bytes[other];
    }
    if (bytes == track->reported_bytes && span->step == track->reported_step) {
        return;
    }
    track->reported_bytes = bytes;
    track->reported_step = span->step;
    for (int i = 0; i < track->ranks.count; i++) {
        tap->sink.memory(tap->sink.context,
                         &(MemorySample){span->step, track->ranks.items[i], time_ps, bytes});
    }
}

/* The engine ran the kernels as one task. They share its time as they would share it alone. */
static void expand_kernels(Tap *tap, Track *track, const Span *span, TimelineRow *row) {
    const Op *op = span->op;
    double stretch = op->work_ps > 0 ? (double)(span->end_ps - span->start_ps) / op->work_ps : 0;
    double done_ps = 0;
    row->kind = ROW_KERNEL;
    row->end_ps = span->start_ps;
    for (int i = 0; i < op->kernels.count; i++) {
        const Kernel *kernel = &op->kernels.items[i];
        done_ps += kernel->seconds * PS_PER_S;
        row->start_ps = row->end_ps;
        row->end_ps = i == op->kernels.count - 1
                          ? span->end_ps
                          : clock_earlier(span->start_ps + clock_round(done_ps * stretch), span->end_ps);
        row->name = name_code(tap, kernel->name ? kernel->name : row_kind_names[ROW_KERNEL]);
        row->phase = kernel->phase;
        row->flops = kernel->flops;
        row->bytes = kernel->bytes;
        emit_row(tap, track, span, row);
        emit_memory(tap, track, span, row->start_ps, span->memory_bytes + kernel->allocated_bytes);
    }
}

static RowKind transfer_kind(TransferOp transfer, const Op *op) {
    if (transfer == TRANSFER_SEND) {
        return op->index % SIDE_COUNT == SIDE_RECEIVER ? ROW_RECEIVE : ROW_SEND;
    }
    return transfer == TRANSFER_CPU_WORK         ? ROW_CPU
           : transfer_traits[transfer].with_host ? ROW_COPY
                                                 : ROW_COLLECTIVE;
}

static void record_transfer(Tap *tap, Track *track, const Span *span, TimelineRow *row) {
    row->flow = span->flow->label;
    const Traffic *traffic = &row->flow->traffic;
    row->kind = transfer_kind(traffic->transfer.op, span->op);
    row->name = name_code(tap, span->op->name ? span->op->name : transfer_op_names[traffic->transfer.op]);
    row->phase = span->op->phase;
    row->bytes = row->kind == ROW_CPU ? 0 : traffic->transfer.amount * traffic->times;
    LastTransfer *last = &tap->last_transfers[span->channel];
    if (!last->serial || last->end_ps != span->end_ps) {
        *last = (LastTransfer){++tap->transfers, span->end_ps};
    }
    row->transfer = last->serial;
    emit_row(tap, track, span, row);
    emit_memory(tap, track, span, span->start_ps, span->memory_bytes);
}

static void record_span(Tap *tap, const Span *span) {
    const Folding *folding = &tap->timeline.simulation->folding;
    int owner = folding->thread_owners[span->thread];
    Track *track = &tap->tracks[owner];
    if (!tap->timeline.has_step[span->step] || track->ranks.count == 0) {
        return;
    }
    TimelineRow row = {
        .step = span->step,
        .stream = tap->stream_codes[span->thread][span->stream],
        .account = span->account,
        .layer = span->layer,
        .micro_batch = span->micro_batch,
        .peer = NO_LABEL,
        .start_ps = span->start_ps,
        .end_ps = span->end_ps,
    };
    if (span->flow) {
        record_transfer(tap, track, span, &row);
    } else if (span->op) {
        expand_kernels(tap, track, span, &row);
    } else if (span->thread == folding->first_threads[owner]) { /* a helper thread that idles costs nothing */
        row.kind = ROW_WAIT;
        row.name = name_code(tap, account_names[span->account]);
        emit_row(tap, track, span, &row);
        if (span->step != track->reported_step) {
            emit_memory(tap, track, span, span->start_ps,
                        folding->world.threads.items[span->thread].resident_bytes);
        }
    }
}

static void on_span(void *context, const Span *span) {
    const Timelines *timelines = context;
    for (int i = 0; i < timelines->count; i++) {
        record_span(timelines->items[i], span);
    }
}

static void on_traffic(void *context, const Flow *flow, double rate, int step, Picoseconds start_ps,
                       Picoseconds end_ps) {
    const Timelines *timelines = context;
    for (int i = 0; i < timelines->count; i++) {
        Tap *tap = timelines->items[i];
        if (!tap->sink.wants_traffic || !tap->timeline.step_count || step < tap->first_step) {
            continue;
        }
        const Picoseconds *ends_ps = tap->timeline.simulation->outcome.step_ends_ps;
        Picoseconds zero_ps = ends_ps[tap->first_step];
        Picoseconds until_ps = step > tap->last_step ? ends_ps[tap->last_step + 1] : end_ps;
        traffic_add(&tap->timeline.traffic, flow, rate, clock_later(start_ps, zero_ps) - zero_ps,
                    until_ps - zero_ps);
    }
}

static bool open_all(void *context, const Simulation *simulation, Observer *observer, Error *error) {
    const Timelines *timelines = context;
    for (int i = 0; i < timelines->count; i++) {
        Tap *tap = timelines->items[i];
        if (!tap_lay_out(tap, simulation, error) ||
            (tap->sink.open && !tap->sink.open(tap->sink.context, &tap->timeline, error))) {
            return false;
        }
    }
    if (timelines->count > 0) {
        *observer = (Observer){.context = context, .span = on_span, .traffic = on_traffic};
    }
    return true;
}

static bool close_all(void *context, const Simulation *simulation, Error *error) {
    const Timelines *timelines = context;
    const Picoseconds *ends_ps = simulation->outcome.step_ends_ps;
    for (int i = 0; i < timelines->count; i++) {
        Tap *tap = timelines->items[i];
        if (tap->sink.wants_traffic && tap->timeline.step_count) {
            tap->timeline.traffic_start_ps = ends_ps[tap->first_step];
            traffic_extend(&tap->timeline.traffic, ends_ps[tap->last_step + 1] - ends_ps[tap->first_step]);
        }
        if (tap->sink.close && !tap->sink.close(tap->sink.context, &tap->timeline, error)) {
            return false;
        }
        tap->timeline.simulation = NULL;
    }
    return true;
}

const Timeline *timelines_add(Arena *arena, Timelines *timelines, TimelineFilter filter, TimelineSink sink) {
    Tap *tap = ARENA_NEW(arena, Tap, 1);
    tap->arena = arena;
    tap->filter = filter;
    tap->sink = sink;
    ARRAY_PUSH(arena, timelines, tap);
    return &tap->timeline;
}

Recorder timelines_recorder(Timelines *timelines) {
    return (Recorder){timelines, open_all, close_all};
}
