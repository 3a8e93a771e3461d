/* The ranks, steps and streams that a timeline has. */
#include <string.h>

#include "analysis/output/timeline/tap.h"

RankFacts timeline_rank(const Timeline *timeline, int rank) {
    const Simulation *simulation = timeline->simulation;
    const Workforce *workforce = &simulation->workforce;
    const Participant *participant = &workforce->participants.items[rank];
    int node_gpus = simulation->job->cluster.gpus_per_node;
    Placement placement = placement_of(simulation->job, workforce->first_rank, NULL);
    bool trains = rank >= workforce->first_rank && rank < workforce->first_rank + workforce->ranks;
    return (RankFacts){
        .node = job_real_node(simulation->job, participant->gpu / node_gpus),
        .gpu = workforce->roles.items[participant->role].device ? participant->gpu % node_gpus : NO_LABEL,
        .place = trains ? placement_place(&placement, rank - placement.first)
                        : (RankPlace){NO_LABEL, NO_LABEL, NO_LABEL, NO_LABEL},
        .role = participant->role,
        .simulated_rank = simulation->folding.simulated.items[simulation->folding.simulated_of[rank]].first,
    };
}

const char *timeline_rank_label(Arena *arena, const Timeline *timeline, int rank) {
    const Workforce *workforce = &timeline->simulation->workforce;
    return arena_format(arena, "rank %d (%s)", rank,
                        workforce->roles.items[workforce->participants.items[rank].role].name);
}

int tap_label_code(Tap *tap, Strings *labels, const char *label) {
    for (int code = 0; code < labels->count; code++) {
        if (strcmp(labels->items[code], label) == 0) {
            return code;
        }
    }
    ARRAY_PUSH(tap->arena, labels, arena_format(tap->arena, "%s", label));
    return labels->count - 1;
}

/* About how many rows one turn of a block makes. */
static double block_rows(const Block *block) {
    double rows = 0;
    for (int i = 0; i < block->ops.count; i++) {
        const Op *op = &block->ops.items[i];
        rows += op->code == OP_CALL ? op->loop.times * block_rows(op->callee)
                                    : op->kernels.count + (op->code == OP_TRANSFER || op_awaits(op));
    }
    return rows;
}

/* In one step; 0 when the filter has no use for it. */
static double rank_rows(Tap *tap, int rank) {
    const Workforce *workforce = &tap->timeline.simulation->workforce;
    int index = workforce->participants.items[rank].role;
    if (tap->filter.most_rows > 0 && tap->role_rows[index] == 0) {
        const Role *role = &workforce->roles.items[index];
        for (int thread = 0; thread < role->threads.count; thread++) {
            tap->role_rows[index] += block_rows(role->threads.items[thread].step);
        }
    }
    return tap->role_rows[index];
}

static void add_rank(Tap *tap, int rank) {
    Timeline *timeline = &tap->timeline;
    timeline->has_rank[rank] = true;
    timeline->rank_count++;
    tap->step_rows += rank_rows(tap, rank);
    ARRAY_PUSH(tap->arena, &tap->tracks[timeline->simulation->folding.simulated_of[rank]].ranks, rank);
}

/* Under a limit, the first rank of each role and the slowed ones go before the others. */
static void choose_simulated_ranks(Tap *tap) {
    Timeline *timeline = &tap->timeline;
    const Workforce *workforce = &timeline->simulation->workforce;
    const Folding *folding = &timeline->simulation->folding;
    int most = tap->filter.most_ranks ? tap->filter.most_ranks : folding->simulated.count;
    bool *has_role = ARENA_NEW(tap->arena, bool, workforce->roles.count);
    for (int pass = 0; pass < 3; pass++) {
        for (int s = 0; s < folding->simulated.count && timeline->rank_count < most; s++) {
            int rank = folding->simulated.items[s].first;
            const Participant *participant = &workforce->participants.items[rank];
            const bool wanted[] = {!has_role[participant->role], participant->slowdown > 0, true};
            bool room =
                !timeline->rank_count || tap->step_rows + rank_rows(tap, rank) <= tap->filter.most_rows;
            if (wanted[pass] && room && !timeline->has_rank[rank]) {
                has_role[participant->role] = true;
                add_rank(tap, rank);
            }
        }
    }
    timeline->cut_ranks = timeline->rank_count < folding->simulated.count;
}

static bool choose_ranks(Tap *tap, Error *error) {
    const Selection *chosen = &tap->filter.ranks;
    int ranks = tap->timeline.simulation->workforce.participants.count;
    if (selection_highest(chosen) >= ranks && !tap->filter.skips_absent) {
        return error_input(error, "%s: there is no rank %d; this job's ranks are 0..%d", chosen->flag,
                           selection_highest(chosen), ranks - 1);
    }
    tap->timeline.has_rank = ARENA_NEW(tap->arena, bool, ranks);
    if (!selection_given(chosen)) {
        choose_simulated_ranks(tap);
    }
    for (int rank = 0; rank < ranks; rank++) {
        if (selection_has(chosen, rank)) {
            add_rank(tap, rank);
        }
    }
    return true;
}

static bool choose_steps(Tap *tap, Error *error) {
    Timeline *timeline = &tap->timeline;
    const Selection *chosen = &tap->filter.steps;
    int steps = timeline->simulation->folding.world.steps;
    if (selection_highest(chosen) >= steps && !tap->filter.skips_absent) {
        return error_input(error,
                           "%s: there is no step %d, because steps count from 0 and simulation.steps is %d; "
                           "add --set simulation.steps=%ld",
                           chosen->flag, selection_highest(chosen), steps, selection_highest(chosen) + 1L);
    }
    int most = tap->filter.most_steps ? tap->filter.most_steps : steps;
    if (most * tap->step_rows > tap->filter.most_rows) {
        most = tap->step_rows < tap->filter.most_rows ? (int)(tap->filter.most_rows / tap->step_rows) : 1;
    }
    timeline->has_step = ARENA_NEW(tap->arena, bool, steps);
    timeline->cut_steps = !selection_given(chosen) && most < steps;
    for (int step = 0; step < steps; step++) {
        if (selection_given(chosen) ? selection_has(chosen, step) : step < most) {
            timeline->has_step[step] = true;
            tap->first_step = timeline->step_count++ ? tap->first_step : step;
            tap->last_step = step;
        }
    }
    return true;
}

static const char *thread_name(const Role *role, int thread) {
    const char *name = role->threads.items[thread].name;
    return name ? name : "thread";
}

/* A device's first thread has the usual streams. Any other has its own name, numbered from its second use. */
static int *name_streams(Tap *tap, const Role *role, int thread) {
    const char *name = thread_name(role, thread);
    int namesakes = 0;
    for (int earlier = 0; earlier < thread; earlier++) {
        namesakes += strcmp(thread_name(role, earlier), name) == 0;
    }
    name = namesakes ? arena_format(tap->arena, "%s_%d", name, namesakes + 1) : name;
    int streams = role->threads.items[thread].step->streams;
    int *codes = ARENA_NEW(tap->arena, int, streams + 1);
    for (int stream = 0; stream == MAIN_STREAM || stream < streams; stream++) {
        const char *own =
            stream < STREAM_COUNT ? stream_names[stream] : arena_format(tap->arena, "stream_%d", stream);
        const char *label = thread == 0 && role->device ? own
                            : stream == MAIN_STREAM     ? name
                                                        : arena_format(tap->arena, "%s.%s", name, own);
        codes[stream] = tap_label_code(tap, &tap->timeline.streams, label);
    }
    return codes;
}

static void name_all_streams(Tap *tap) {
    const Workforce *workforce = &tap->timeline.simulation->workforce;
    const Folding *folding = &tap->timeline.simulation->folding;
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        tap_label_code(tap, &tap->timeline.streams, stream_names[stream]);
    }
    tap->stream_codes = ARENA_NEW(tap->arena, int *, folding->world.threads.count);
    int ***of_role = ARENA_NEW(tap->arena, int **, workforce->roles.count);
    for (int s = 0; s < folding->simulated.count; s++) {
        int role = workforce->participants.items[folding->simulated.items[s].first].role;
        int **codes = tap->stream_codes + folding->first_threads[s];
        for (int thread = 0; thread < workforce->roles.items[role].threads.count; thread++) {
            codes[thread] = of_role[role] ? of_role[role][thread]
                                          : name_streams(tap, &workforce->roles.items[role], thread);
        }
        of_role[role] = codes;
    }
}

bool tap_lay_out(Tap *tap, const Simulation *simulation, Error *error) {
    const Folding *folding = &simulation->folding;
    tap->timeline.simulation = simulation;
    tap->tracks = ARENA_NEW(tap->arena, Track, folding->simulated.count);
    for (int s = 0; s < folding->simulated.count; s++) {
        tap->tracks[s].reported_step = NO_LABEL;
    }
    tap->role_rows = ARENA_NEW(tap->arena, double, simulation->workforce.roles.count);
    tap->thread_bytes = ARENA_NEW(tap->arena, double, folding->world.threads.count);
    tap->peers = ARENA_NEW(tap->arena, int *, simulation->workforce.families.count);
    tap->last_transfers = ARENA_NEW(tap->arena, LastTransfer, folding->world.channels.count);
    if (tap->sink.wants_traffic) {
        tap->timeline.traffic = traffic_new(tap->arena, folding->links.count);
    }
    name_all_streams(tap);
    return choose_ranks(tap, error) && choose_steps(tap, error);
}
