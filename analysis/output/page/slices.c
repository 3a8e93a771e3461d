#include "analysis/output/page/slices.h"

#include "sim/base/json.h"

#define LEAST_SLICES_A_LANE 16

/* The accounts, and the two phases of computing that have shades of their own. */
enum {
    WORK_FORWARD = ACCOUNT_COUNT,
    WORK_RECOMPUTE,
    WORK_COUNT
};

typedef struct {
    TimelineRow row; /* the first, stretched to the end of the last */
    long rows;
    Picoseconds work_ps[WORK_COUNT];
} Slice;

typedef ARRAY(Slice) Lane;

typedef struct {
    const char *label;
    int node, alike;
    Lane *lanes; /* one for each stream */
} Rank;

struct Slices {
    Arena *arena;
    const Timeline *timeline;
    int budget, count;
    long rows;
    Picoseconds grain_ps, first_ps, last_ps;
    int job_ranks, job_steps;
    ARRAY(Rank) ranks;
    Lane **lanes_of; /* for each rank of the job; NULL for one that is left out */
    IntList steps;
};

static int work_of_row(const TimelineRow *row) {
    bool computes = row->account == ACCOUNT_COMPUTE;
    return computes && row->phase == PHASE_FORWARD     ? WORK_FORWARD
           : computes && row->phase == PHASE_RECOMPUTE ? WORK_RECOMPUTE
                                                       : row->account;
}

json_t *work_json(void) {
    json_t *list = json_array();
    for (int work = 0; work < WORK_COUNT; work++) {
        Account account = work < ACCOUNT_COUNT ? (Account)work : ACCOUNT_COMPUTE;
        Phase phase = work == WORK_FORWARD     ? PHASE_FORWARD
                      : work == WORK_RECOMPUTE ? PHASE_RECOMPUTE
                                               : PHASE_OTHER;
        json_array_append_new(list, json_pack("{ss ss ss? ss}", "name", account_names[account], "label",
                                              account_labels[account], "phase",
                                              phase == PHASE_OTHER ? NULL : phase_names[phase], "colour",
                                              work_colour(account, phase)));
    }
    return list;
}

static bool open_slices(void *context, const Timeline *timeline, Error *error) {
    (void)error;
    Slices *slices = context;
    Arena *arena = slices->arena;
    const Folding *folding = &timeline->simulation->folding;
    slices->job_ranks = timeline->simulation->workforce.participants.count;
    slices->job_steps = folding->world.steps;
    slices->lanes_of = ARENA_NEW(arena, Lane *, slices->job_ranks);
    for (int rank = 0; rank < slices->job_ranks && slices->ranks.count < PAGE_MOST_RANKS; rank++) {
        if (timeline->has_rank[rank]) {
            slices->lanes_of[rank] = ARENA_NEW(arena, Lane, timeline->streams.count);
            ARRAY_PUSH(arena, &slices->ranks,
                       (Rank){timeline_rank_label(arena, timeline, rank), timeline_rank(timeline, rank).node,
                              folding->simulated.items[folding->simulated_of[rank]].count - 1,
                              slices->lanes_of[rank]});
        }
    }
    for (int step = 0; step < slices->job_steps; step++) {
        if (timeline->has_step[step]) {
            ARRAY_PUSH(arena, &slices->steps, step);
        }
    }
    return true;
}

/* Makes `next` part of the last slice of the lane, if the two are within the grain. */
static bool absorb(const Slices *slices, Lane *lane, const Slice *next) {
    Slice *last = lane->count ? &lane->items[lane->count - 1] : NULL;
    if (!last || next->row.end_ps - last->row.start_ps > slices->grain_ps) {
        return false;
    }
    last->row.end_ps = next->row.end_ps;
    last->rows += next->rows;
    last->row.step = last->row.step == next->row.step ? next->row.step : NO_LABEL;
    last->row.layer = last->row.layer == next->row.layer ? next->row.layer : NO_LABEL;
    last->row.micro_batch = last->row.micro_batch == next->row.micro_batch ? next->row.micro_batch : NO_LABEL;
    for (int work = 0; work < WORK_COUNT; work++) {
        last->work_ps[work] += next->work_ps[work];
    }
    return true;
}

/* Returns the lanes in use. */
static int merge_lanes(Slices *slices) {
    int lanes = 0;
    slices->count = 0;
    for (int rank = 0; rank < slices->ranks.count; rank++) {
        for (int stream = 0; stream < slices->timeline->streams.count; stream++) {
            Lane *lane = &slices->ranks.items[rank].lanes[stream];
            int before = lane->count;
            lane->count = 0;
            for (int i = 0; i < before; i++) {
                if (!absorb(slices, lane, &lane->items[i])) {
                    lane->items[lane->count++] = lane->items[i];
                }
            }
            slices->count += lane->count;
            lanes += before > 0;
        }
    }
    return lanes;
}

/* Frees a quarter of the budget, so that it is not needed again at once. */
static void coarsen(Slices *slices) {
    Picoseconds finest_ps = (slices->last_ps - slices->first_ps) / slices->budget;
    while (slices->count > slices->budget / 4 * 3) {
        slices->grain_ps = clock_later(slices->grain_ps + slices->grain_ps / 4 + 1, finest_ps);
        int least = LEAST_SLICES_A_LANE * merge_lanes(slices);
        slices->budget = least > slices->budget ? least : slices->budget;
    }
}

static void add_row(void *context, const TimelineRow *row) {
    Slices *slices = context;
    if (!slices->lanes_of[row->rank] || row->end_ps == row->start_ps) {
        return;
    }
    slices->first_ps = slices->rows++ ? clock_earlier(slices->first_ps, row->start_ps) : row->start_ps;
    slices->last_ps = clock_later(slices->last_ps, row->end_ps);
    Slice slice = {.row = *row, .rows = 1};
    slice.row.flow = NULL; /* it goes with the simulation */
    slice.work_ps[work_of_row(row)] = row->end_ps - row->start_ps;
    Lane *lane = &slices->lanes_of[row->rank][row->stream];
    if (!absorb(slices, lane, &slice)) {
        ARRAY_PUSH(slices->arena, lane, slice);
        if (++slices->count > slices->budget) {
            coarsen(slices);
        }
    }
}

Slices *slices_watch(Arena *arena, Timelines *timelines, TimelineFilter filter, int budget) {
    Slices *slices = ARENA_NEW(arena, Slices, 1);
    filter.most_ranks = PAGE_USUAL_RANKS;
    filter.most_steps = PAGE_USUAL_STEPS;
    *slices = (Slices){.arena = arena, .budget = budget};
    slices->timeline = timelines_add(arena, timelines, filter,
                                     (TimelineSink){.context = slices, .open = open_slices, .row = add_row});
    return slices;
}

/* What rows that recur have in common is written once. */
typedef struct {
    json_t *list, *codes;
} Operations;

static json_int_t operation_code(const Slices *slices, Operations *operations, const TimelineRow *row) {
    char key[160];
    snprintf(key, sizeof key, "%d %d %d %d %d %a %a", row->name, row->kind, row->account, row->phase,
             row->peer, row->flops, row->bytes);
    const json_t *known = json_object_get(operations->codes, key);
    if (known) {
        return json_integer_value(known);
    }
    json_int_t code = (json_int_t)json_array_size(operations->list);
    json_object_set_new(operations->codes, key, json_integer(code));
    json_array_append_new(
        operations->list,
        json_pack("{ss ss si ss si so so}", "name", slices->timeline->names.items[row->name], "kind",
                  row_kind_names[row->kind], "work", work_of_row(row), "phase", phase_names[row->phase],
                  "peer", row->peer, "flops", number_json(row->flops), "bytes", number_json(row->bytes)));
    return code;
}

/* Each slice is a list: the gap before it and its length in nanoseconds, its step, layer and micro-batch,
 * and then the code of its operation. One of several rows has their count there instead, followed by the
 * code and the nanoseconds of each kind of work. */
static json_t *lane_json(const Slices *slices, const Lane *lane, Operations *operations) {
    json_t *list = json_array();
    json_int_t reached_ns = 0;
    for (int i = 0; i < lane->count; i++) {
        const Slice *slice = &lane->items[i];
        const TimelineRow *row = &slice->row;
        json_int_t start_ns = clock_to_ns(row->start_ps - slices->first_ps);
        json_int_t end_ns = clock_to_ns(row->end_ps - slices->first_ps);
        json_t *numbers = json_pack("[IIiiiI]", start_ns - reached_ns, end_ns - start_ns, row->step,
                                    row->layer, row->micro_batch,
                                    slice->rows > 1 ? slice->rows : operation_code(slices, operations, row));
        for (int work = 0; slice->rows > 1 && work < WORK_COUNT; work++) {
            if (slice->work_ps[work] > 0) {
                json_array_append_new(numbers, json_integer(work));
                json_array_append_new(numbers, json_integer(clock_to_ns(slice->work_ps[work])));
            }
        }
        json_array_append_new(list, numbers);
        reached_ns = end_ns;
    }
    return list;
}

json_t *slices_json(const Slices *slices) {
    const Timeline *timeline = slices->timeline;
    Operations operations = {json_array(), json_object()};
    json_t *ranks = json_array(), *steps = json_array();
    for (int r = 0; r < slices->ranks.count; r++) {
        const Rank *rank = &slices->ranks.items[r];
        json_t *lanes = json_array();
        for (int stream = 0; stream < timeline->streams.count; stream++) {
            if (rank->lanes[stream].count > 0) {
                json_array_append_new(lanes, json_pack("{ss so}", "stream", timeline->streams.items[stream],
                                                       "slices",
                                                       lane_json(slices, &rank->lanes[stream], &operations)));
            }
        }
        json_array_append_new(ranks, json_pack("{ss si si so}", "label", rank->label, "node", rank->node,
                                               "alike", rank->alike, "lanes", lanes));
    }
    for (int i = 0; i < slices->steps.count; i++) {
        json_array_append_new(steps, json_integer(slices->steps.items[i]));
    }
    json_decref(operations.codes);
    return json_pack("{sI si so sb si si so so so}", "rows", (json_int_t)slices->rows, "slices",
                     slices->count, "grain_s", number_json((double)slices->grain_ps / PS_PER_S), "ranks_cut",
                     timeline->cut_ranks || timeline->rank_count > slices->ranks.count, "job_ranks",
                     slices->job_ranks, "job_steps", slices->job_steps, "steps", steps, "operations",
                     operations.list, "ranks", ranks);
}
