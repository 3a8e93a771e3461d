/* What each varied key is worth: its break-even, its best value, or why it changes nothing.
 *
 * A slice is the rows along one axis, with the others held still. */
#include <math.h>
#include <string.h>

#include "analysis/cost/prices.h"
#include "analysis/studies/sweep/verdict.h"
#include "sim/base/figures.h"
#include "sim/base/text.h"

/* With no more slices than this, the first axis gets a sentence for each. */
#define FEW_SLICES 3
/* Throughputs this close differ only by the rounding of the simulator's clock. */
#define ROUNDING 1e-5
/* Three figures can show a change of this share. */
#define SMALLEST_EFFECT 0.01
/* Waiting for less of a step than this leaves a faster link nothing to win. */
#define LITTLE_WAITING 0.05

typedef struct {
    const Judge *judge;
    const bool *matters; /* for each axis, whether it changes the speed anywhere */
    int axis;
    SweepRows all;  /* done or not */
    SweepRows rows; /* those that may win */
    const SweepRow *fastest, *slowest;
} Slice;

static Slice slice_through(const Judge *judge, const bool *matters, int axis, int point) {
    Slice slice = {.judge = judge,
                   .matters = matters,
                   .axis = axis,
                   .all = rows_along(judge->arena, judge->answer, axis, point)};
    for (int i = 0; i < slice.all.count; i++) {
        const SweepRow *row = slice.all.items[i];
        if (judge_admits(judge, row)) {
            ARRAY_PUSH(judge->arena, &slice.rows, row);
            slice.fastest = !slice.fastest || row_gain(row, slice.fastest) > 1 ? row : slice.fastest;
            slice.slowest = !slice.slowest || row_gain(row, slice.slowest) < 1 ? row : slice.slowest;
        }
    }
    return slice;
}

static const Axis *axis_of(const Slice *slice) {
    return &slice->judge->answer->grid.items[slice->axis];
}

static bool is_ordered(const Slice *slice) {
    return !isnan(axis_of(slice)->values.items[0].rank);
}

static const AxisValue *value_of(const Slice *slice, const SweepRow *row) {
    return grid_value(&slice->judge->answer->grid, (int)(row - slice->judge->answer->rows), slice->axis);
}

static const char *phrase(const Slice *slice, const SweepRow *row) {
    return value_of(slice, row)->phrase;
}

static double spread(const Slice *slice) {
    return slice->rows.count > 1 ? row_gain(slice->fastest, slice->slowest) - 1 : 0;
}

static const char *keys_text(const Slice *slice) {
    const Strings *keys = &axis_of(slice)->keys;
    const char *text = keys->items[0];
    for (int k = 1; k < keys->count; k++) {
        text = arena_format(slice->judge->arena, "%s with %s", text, keys->items[k]);
    }
    return text;
}

/* Adds a sentence about one slice of a grid: "With zero=3: No gain ...". */
static void say(const Slice *slice, const char *sentence) {
    Arena *arena = slice->judge->arena;
    SweepAnswer *answer = slice->judge->answer;
    TextBuilder held = {0};
    for (int a = 0; a < answer->grid.count; a++) {
        if (a != slice->axis && slice->matters[a]) {
            text_append(arena, &held, held.count ? ", " : "With ");
            text_append(arena, &held,
                        grid_value(&answer->grid, (int)(slice->all.items[0] - answer->rows), a)->phrase);
        }
    }
    strings_add(arena, &answer->verdict, "%s%s%s", text_of(&held), held.count ? ": " : "", sentence);
}

static const char *faster_text(const Slice *slice, const SweepRow *row, const SweepRow *other) {
    double gain = row_gain(row, other);
    return gain < 1.995 ? arena_format(slice->judge->arena, "%.0f%% faster than %s", 100 * (gain - 1),
                                       phrase(slice, other))
                        : arena_format(slice->judge->arena, "%s× as fast as %s",
                                       figures_text(slice->judge->arena, gain), phrase(slice, other));
}

/* A speed is that of one NIC, and buyers are quoted whole nodes. */
static const char *network_text(const Slice *slice, const SweepRow *row) {
    bool varies = strcmp(row->network, slice->slowest->network) != 0 && *slice->slowest->network;
    return varies && *row->network ? arena_format(slice->judge->arena, " That is %s.", row->network) : "";
}

static const char *why_slowest(const Slice *slice, const SweepRow *good) {
    const char *loss = loss_text(slice->judge->arena, slice->slowest, good, phrase(slice, good));
    return loss ? arena_format(slice->judge->arena, " At %s, %s.", phrase(slice, slice->slowest), loss) : "";
}

static bool is_about_links(const char *key) {
    static const char *const links[] = {
        "cluster.network", "cluster.interconnect",       "cluster.pcie",
        "cluster.tuning",  "cluster.gpu.peer_bandwidth", "software.collective_algorithm"};
    for (int i = 0; i < COUNT_OF(links); i++) {
        if (key_is_within(key, links[i])) {
            return true;
        }
    }
    return false;
}

static double waiting_share(const SweepRow *row) {
    double waiting = 0;
    for (int account = ACCOUNT_TENSOR; account <= ACCOUNT_PIPELINE; account++) {
        waiting += row->breakdown_s[account] / row->step_time_s;
    }
    return waiting;
}

/* Why the GPUs still wait at `row`, when the slice shows that its key is not the cause. A NIC that stays busy
 * however fast its wire is must be fed too slowly. */
static const char *other_limit(const Slice *slice, const SweepRow *row) {
    Arena *arena = slice->judge->arena;
    bool varies_speed = false;
    for (int k = 0; k < axis_of(slice)->keys.count; k++) {
        varies_speed = varies_speed || key_is_within("cluster.network.speed", axis_of(slice)->keys.items[k]);
    }
    bool starved = varies_speed && link_is_nic(row->busiest_link) && row->busiest_link_use > 0.5;
    const char *cause =
        row->busiest_link == LINK_KIND_ETHERNET && varies_speed
            ? "TCP is held back by the host, not by the wire"
        : starved ? "a NIC cannot outrun its PCIe slot, so only more NICs would help"
                  : arena_format(arena, "the busiest link there is %s", link_kind_names[row->busiest_link]);
    return arena_format(arena, "At %s the GPUs still wait for each other's data for %.0f%% of a step: %s.",
                        phrase(slice, row), 100 * waiting_share(row), cause);
}

static const char *next_limit(const Slice *slice, const SweepRow *last) {
    bool waits = is_about_links(axis_of(slice)->keys.items[0]) && waiting_share(last) > 2 * LITTLE_WAITING;
    return waits ? arena_format(slice->judge->arena, " %s", other_limit(slice, last)) : "";
}

static bool is_as_fast(const Slice *slice, int index) {
    return row_gain(slice->rows.items[index], slice->fastest) >= 1 - VERDICT_TOLERANCE;
}

/* Returns the row at the break-even, or NULL when there is none. */
static const SweepRow *say_effect(const Slice *slice, bool with_cause) {
    Arena *arena = slice->judge->arena;
    int count = slice->rows.count, from = count, until = -1;
    while (is_ordered(slice) && from > 0 && is_as_fast(slice, from - 1)) {
        from--;
    }
    while (is_ordered(slice) && until + 1 < count && is_as_fast(slice, until + 1)) {
        until++;
    }
    const SweepRow *const *rows = slice->rows.items;
    const SweepRow *good = from < count ? rows[from] : until >= 0 ? rows[until] : slice->fastest;
    const char *name = phrase(slice, good), *lead = faster_text(slice, good, slice->slowest);
    const char *clause = NULL;
    if (from < count - 1) {
        clause = arena_format(arena, "No gain beyond %s. It is %s, and within %.0f%% of %s.", name, lead,
                              100 * VERDICT_TOLERANCE, phrase(slice, rows[count - 1]));
    } else if (from == count - 1 && count > 2) {
        clause = arena_format(arena, "Still gaining at %s, the most tried. It is %s, and %s.", name, lead,
                              faster_text(slice, good, rows[count - 2]));
    } else if (until > 0) {
        clause = arena_format(arena, "No loss up to %s. Throughput is %.0f%% lower at %s", name,
                              100 * (1 - row_gain(rows[until + 1], slice->fastest)),
                              phrase(slice, rows[until + 1]));
        clause = rows[until + 1] == slice->slowest
                     ? arena_format(arena, "%s.", clause)
                     : arena_format(arena, "%s, and %.0f%% lower at %s.", clause,
                                    100 * (1 - row_gain(slice->slowest, slice->fastest)),
                                    phrase(slice, slice->slowest));
    } else if (count == 2) {
        clause = arena_format(arena, "%s is %s.", name, lead);
    } else {
        clause =
            arena_format(arena, "The fastest is %s, at %s: %s.", name, throughput_text(arena, good), lead);
    }
    say(slice, arena_format(arena, "%s%s%s%s", clause, with_cause ? network_text(slice, good) : "",
                            with_cause ? why_slowest(slice, good) : "",
                            with_cause && from < count - 1 ? next_limit(slice, rows[count - 1]) : ""));
    return from < count - 1 || until > 0 ? good : NULL;
}

/* A note that names the key or a section above it; or else one that only some of its values bring. */
static const char *explaining_note(const Slice *slice) {
    const char *brought = NULL;
    const SweepRow *first = slice->rows.items[0], *last = slice->rows.items[slice->rows.count - 1];
    for (int side = 0; side < 2; side++) {
        const Notes *notes = side ? &first->notes : &last->notes;
        for (int i = 0; i < notes->count; i++) {
            Note note = notes->items[i];
            if (strchr(note.key, '.') && key_is_within(axis_of(slice)->keys.items[0], note.key)) {
                return note.text;
            }
            bool own = !notes_hold(side ? &last->notes : &first->notes, note);
            brought = !brought && own ? note.text : brought;
        }
    }
    return brought;
}

static const char *memory_text(Arena *arena, const SweepRow *row) {
    return arena_format(arena, "%s a GPU", units_format_memory(arena, row->memory_bytes));
}

static const char *time_text(Arena *arena, const SweepRow *row) {
    return units_format(arena, row->job_time_s, UNIT_SECONDS);
}

static const char *cost_text(Arena *arena, const SweepRow *row) {
    return money_text(arena, row->currency, row->job_cost_usd);
}

static const char *price_text(Arena *arena, const SweepRow *row) {
    return money_text(arena, row->currency, row->price_usd);
}

/* What the values do change, when it is not the throughput; or NULL. */
static const char *side_effects(const Slice *slice) {
    static const struct {
        const char *name;
        size_t offset;
        const char *(*text)(Arena *arena, const SweepRow *row);
    } figures[] = {{"memory", offsetof(SweepRow, memory_bytes), memory_text},
                   {"the job's time", offsetof(SweepRow, job_time_s), time_text},
                   {"the job's cost", offsetof(SweepRow, job_cost_usd), cost_text},
                   {"the price", offsetof(SweepRow, price_usd), price_text}};
    Arena *arena = slice->judge->arena;
    TextBuilder effects = {0};
    for (int f = 0; f < COUNT_OF(figures); f++) {
        const SweepRow *lowest = NULL, *highest = NULL;
        double low = INFINITY, high = 0;
        for (int i = 0; i < slice->rows.count; i++) {
            double value = *(const double *)((const char *)slice->rows.items[i] + figures[f].offset);
            lowest = value < low ? slice->rows.items[i] : lowest;
            highest = value > high ? slice->rows.items[i] : highest;
            low = fmin(low, value);
            high = fmax(high, value);
        }
        bool by_plan =
            figures[f].text == memory_text && lowest && highest && strcmp(lowest->plan, highest->plan) != 0;
        if (lowest && highest && high > low * (1 + spread(slice) + SMALLEST_EFFECT)) {
            text_append(arena, &effects,
                        arena_format(arena, " It changes %s%s, from %s at %s to %s at %s.",
                                     by_plan ? "the best plan and so " : "", figures[f].name,
                                     figures[f].text(arena, lowest), phrase(slice, lowest),
                                     figures[f].text(arena, highest), phrase(slice, highest)));
        }
    }
    return effects.count ? text_of(&effects) : NULL;
}

/* NULL when what the key changes instead says it all. */
static const char *why_idle(const Slice *slice) {
    static const struct {
        const char *key, *reason;
    } reasons[] = {
        {"cluster.gpu.memory", "Memory decides which plans fit, and the plan is the same at each value."},
        {"cluster.host.memory", "RAM decides what fits, and this job runs alike at each value."},
        {"training.tokens", "It sets the length of the job, not the pace."},
        {"training.samples", "It sets the length of the job, not the pace."},
        {"training.steps", "It sets the length of the job, not the pace."},
        {"training.epochs", "It sets the length of the job, not the pace."},
        {"economics", "Prices change what the job costs, not its pace."},
        {"reliability", "Failures and checkpoints lengthen the whole job, not a step."},
        {"measured", "Measurements never change a prediction."},
        {"simulation", "It changes how the job is simulated, not the job."},
        {"name", "It is only a label."},
    };
    const char *key = axis_of(slice)->keys.items[0], *note = explaining_note(slice);
    const SweepRow *row = slice->slowest;
    for (int i = 0; !note && i < COUNT_OF(reasons); i++) {
        note = key_is_within(key, reasons[i].key) ? reasons[i].reason : NULL;
    }
    double waiting = waiting_share(row);
    if (note || !is_about_links(key)) {
        return note ? note : side_effects(slice) ? NULL : row->bottleneck;
    }
    if (!(waiting < LITTLE_WAITING)) {
        return other_limit(slice, slice->rows.items[slice->rows.count - 1]);
    }
    return row->gpus == 1
               ? "One GPU exchanges nothing with others."
               : arena_format(slice->judge->arena,
                              "Even at %s, the GPUs wait for each other's data for only %.1f%% of a step.",
                              phrase(slice, row), 100 * waiting);
}

/* Then the break-even lies at or below the first value. */
static bool gains_a_little(const Slice *slice) {
    return is_ordered(slice) &&
           row_gain(slice->rows.items[slice->rows.count - 1], slice->rows.items[0]) > 1 + ROUNDING;
}

static const char *idle_text(const Slice *slice, bool with_cause) {
    Arena *arena = slice->judge->arena;
    const char *effects = side_effects(slice);
    const char *why = with_cause ? why_idle(slice) : NULL;
    why = why ? arena_format(arena, " %s", why) : "";
    if (spread(slice) < ROUNDING) {
        return arena_format(arena, "Varying %s changes nothing in throughput.%s%s", keys_text(slice), why,
                            effects ? effects : "");
    }
    const char *lead =
        with_cause && gains_a_little(slice)
            ? arena_format(arena, "No gain beyond %s, the least tried. ", phrase(slice, slice->rows.items[0]))
            : "";
    return arena_format(arena, "%sVarying %s moves throughput by %s.%s%s", lead, keys_text(slice),
                        spread(slice) < 0.001 ? "less than 0.1%"
                                              : arena_format(arena, "only %.1f%%", 100 * spread(slice)),
                        why, effects ? effects : "");
}

/* Where an ordered slice starts or stops fitting. */
static void say_fit(const Slice *slice) {
    const SweepRow *below = NULL, *above = NULL;
    bool passed = false;
    for (int i = 0; i < slice->all.count && is_ordered(slice); i++) {
        const SweepRow *row = slice->all.items[i];
        below = row->done && !row->fits && !passed ? row : below;
        above = row->fits ? NULL : row->done && passed && !above ? row : above;
        passed = passed || row->fits;
    }
    if (passed && below) {
        say(slice, arena_format(slice->judge->arena, "The job fits in memory from %s, and not at %s.",
                                phrase(slice, slice->rows.items[0]), phrase(slice, below)));
    }
    if (passed && above) {
        say(slice,
            arena_format(slice->judge->arena, "The job fits in memory up to %s, and not at %s.",
                         phrase(slice, slice->rows.items[slice->rows.count - 1]), phrase(slice, above)));
    }
}

/* Returns the row at the slice's break-even, or NULL. */
static const SweepRow *say_slice(const Slice *slice, bool with_cause) {
    const SweepRow *even = NULL;
    if (slice->rows.count == 1) {
        say(slice, arena_format(slice->judge->arena, "Only %s %s, at %s.", phrase(slice, slice->fastest),
                                slice->judge->any_fits ? "runs and fits" : "runs",
                                throughput_text(slice->judge->arena, slice->fastest)));
    } else if (slice->rows.count > 1 && spread(slice) <= VERDICT_TOLERANCE) {
        say(slice, idle_text(slice, with_cause));
        even = gains_a_little(slice) ? slice->rows.items[0] : NULL;
    } else if (slice->rows.count > 1) {
        even = say_effect(slice, with_cause);
    }
    say_fit(slice);
    return even;
}

/* The slices that stand for an axis. */
typedef struct {
    Slice best;   /* through the fastest point */
    Slice widest; /* where the axis matters most */
} Views;

static Views views_of(const Judge *judge, const bool *matters, int axis, const SweepRow *fastest) {
    const Grid *grid = &judge->answer->grid;
    Slice best = slice_through(judge, matters, axis, fastest->point), widest = best;
    for (int point = 0, points = grid_points(grid); point < points; point++) {
        if (grid_index(grid, point, axis) == 0) {
            Slice slice = slice_through(judge, matters, axis, point);
            widest = spread(&slice) > spread(&widest) ? slice : widest;
        }
    }
    return (Views){best, widest};
}

static bool is_idle(const Views *views) {
    return views->widest.rows.count > 1 && spread(&views->widest) <= VERDICT_TOLERANCE;
}

static bool offers_a_choice(const Judge *judge, int axis, const SweepRow *fastest) {
    const Grid *grid = &judge->answer->grid;
    for (int point = 0, points = grid_points(grid); point < points; point++) {
        if (judge_admits(judge, &judge->answer->rows[point]) &&
            grid_index(grid, point, axis) != grid_index(grid, fastest->point, axis)) {
            return true;
        }
    }
    return false;
}

/* The leading axis is the user's question, so it gets every slice when there are few, and its causes where it
 * matters most. */
static void say_axis(const Views *views, bool leading) {
    const Slice *best = &views->best;
    SweepAnswer *answer = best->judge->answer;
    const Grid *grid = &answer->grid;
    if (is_idle(views)) { /* on every slice, so none is named */
        strings_add(best->judge->arena, &answer->verdict, "%s", idle_text(&views->widest, true));
        say_fit(best);
        answer->break_even[best->axis] =
            gains_a_little(&views->widest) ? value_of(best, views->widest.rows.items[0])->label : NULL;
        return;
    }
    int points = grid_points(grid);
    bool each = leading && points / axis_of(best)->values.count <= FEW_SLICES;
    bool wider = leading && spread(&views->widest) > 2 * spread(best) + VERDICT_TOLERANCE;
    const SweepRow *explained = !leading ? NULL : (wider ? &views->widest : best)->all.items[0];
    for (int point = 0; point < points && each; point++) {
        if (grid_index(grid, point, best->axis) == 0) {
            Slice slice = slice_through(best->judge, best->matters, best->axis, point);
            say_slice(&slice, slice.all.items[0] == explained);
        }
    }
    const SweepRow *even =
        say_slice(best, best->all.items[0] == explained); /* a sentence is never added twice */
    answer->break_even[best->axis] = even ? value_of(best, even)->label : NULL;
    if (wider) {
        say_slice(&views->widest, true);
    }
}

const SweepRow *verdict_of_keys(const Judge *judge) {
    SweepAnswer *answer = judge->answer;
    const Grid *grid = &answer->grid;
    const SweepRow *fastest = sweep_fastest(answer);
    Views *views = ARENA_NEW(judge->arena, Views, grid->count);
    bool *matters = ARENA_NEW(judge->arena, bool, grid->count);
    for (int a = 0; a < grid->count; a++) {
        views[a] = views_of(judge, matters, a, fastest);
        matters[a] = offers_a_choice(judge, a, fastest) && !is_idle(&views[a]);
    }
    int mattering = 0;
    for (int a = 0; a < grid->count; a++) {
        if (grid->items[a].values.count > 1) {
            say_axis(&views[a], mattering == 0);
        }
        mattering += matters[a];
    }
    if (mattering > 1 || grid_points(grid) == 1) {
        strings_add(judge->arena, &answer->verdict, "%s %s, at %s.",
                    mattering ? "Fastest of all is" : "The one point is", fastest->label,
                    throughput_text(judge->arena, fastest));
    }
    for (int a = 0; a < grid->count; a++) {
        const char *key = grid->items[a].keys.items[0];
        if (matters[a] && (key_is_within("cluster.gpu.base", key) || strcmp(key, "cluster.system") == 0 ||
                           strcmp(key, "clusters") == 0)) {
            strings_add(judge->arena, &answer->verdict,
                        "Before choosing between machines, ask 'rigsim compare': it weighs such gaps against "
                        "the simulator's own error, and against the prices.");
        }
    }
    return fastest;
}
