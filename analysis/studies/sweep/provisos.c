#include "analysis/studies/sweep/provisos.h"

#include <math.h>
#include <string.h>

#include "analysis/studies/sweep/verdict.h"
#include "sim/base/names.h"
#include "sim/base/text.h"

#define OVERSUBSCRIPTION "cluster.network.oversubscription"
#define PLACEMENT "cluster.placement"
#define ROUTING "cluster.network.routing"
#define NETWORK "cluster.network"

static void add_unfinished(Arena *arena, SweepAnswer *answer) {
    const SweepRow *fastest = sweep_fastest(answer), *rival = NULL;
    double most_gain = 1 + VERDICT_TOLERANCE;
    for (int i = 0; i < answer->finished; i++) {
        const SweepRow *row = sweep_row(answer, i);
        double gain = row != fastest && row->fits && row->most_time_missed > 0
                          ? row_gain(row, fastest) / (1 - row->most_time_missed)
                          : 0;
        rival = gain > most_gain ? row : rival;
        most_gain = fmax(gain, most_gain);
    }
    if (rival) {
        answer->verdict = (Strings){0};
        memset(answer->break_even, 0, (size_t)answer->grid.count * sizeof *answer->break_even);
        strings_add(arena, &answer->verdict,
                    "No winner: at %s the plan search ran out of work, and a plan that takes up to %.0f%% "
                    "less time may be left, which would beat %s. 'rigsim plan --thorough' settles it.",
                    rival->label, 100 * rival->most_time_missed, fastest->label);
    }
}

static void add_shortfalls(Arena *arena, SweepAnswer *answer) {
    const SweepRow *first = NULL;
    int count = 0;
    for (int i = 0; i < answer->finished; i++) {
        const SweepRow *row = sweep_row(answer, i);
        first = !first && *row->shortfall ? row : first;
        count += *row->shortfall != '\0';
    }
    if (first) {
        Strings verdict = {0};
        strings_add(arena, &verdict, "%d of %d points cannot keep up; the first is %s (%s).", count,
                    answer->finished, first->label, first->shortfall);
        for (int i = 0; i < answer->verdict.count; i++) {
            ARRAY_PUSH(arena, &verdict, answer->verdict.items[i]);
        }
        answer->verdict = verdict;
    }
}

/* The axis that varies this key, or -1. */
static int axis_of_key(const Grid *grid, const char *key) {
    for (int a = 0; a < grid->count; a++) {
        if (strings_hold(&grid->items[a].keys, key)) {
            return a;
        }
    }
    return -1;
}

/* A type of network brings its own usual speed and count of NICs. */
static bool add_moved_defaults(Arena *arena, SweepAnswer *answer, const SweepRow *chosen, Error *error) {
    int axis = axis_of_key(&answer->grid, NETWORK ".type");
    SweepRows rows = axis < 0 ? (SweepRows){0} : rows_along(arena, answer, axis, chosen->point);
    Strings moved = {0}, networks = {0};
    const Node *own = NULL, *other = NULL;
    for (int i = 0; i < rows.count; i++) {
        if (!rows.items[i]->done || !*rows.items[i]->network) {
            continue;
        }
        if (!row_document(arena, chosen, &own, error) || !row_document(arena, rows.items[i], &other, error)) {
            return false;
        }
        const Node *network = tree_find(own, NETWORK);
        for (int k = 0; network && k < network->children.count; k++) {
            const Node *value = network->children.items[k],
                       *others = tree_get(tree_find(other, NETWORK), value->key);
            const char *key = keys_path(arena, NETWORK, value->key);
            if (value->text && others && others->text && strcmp(value->text, others->text) != 0 &&
                axis_of_key(&answer->grid, key) < 0) {
                strings_add(arena, &moved, "%s", key);
            }
        }
        strings_add(arena, &networks, "%s", rows.items[i]->network);
    }
    for (int i = 0; i < moved.count; i++) {
        notes_add(arena, &answer->notes, NOTE_WARNING, moved.items[i],
                  "%s differs between the rows too; set it to hold it still.", moved.items[i]);
    }
    if (moved.count > 0) {
        strings_add(arena, &answer->verdict, "More than the type moves: each row has %s.",
                    names_join(arena, networks.items, networks.count));
    }
    return true;
}

typedef struct {
    const SweepRow *row;
    bool was_ideal; /* its nodes were packed, and its flows spread evenly */
    double gain;    /* of throughput, in the other case and on the same plan */
} OtherCase;

static bool says(const Node *document, const char *key, const char *value) {
    const Node *node = tree_find(document, key);
    return node && node->text && strcmp(node->text, value) == 0;
}

static bool simulate_other_case(Arena *scratch, void *context, Error *error) {
    OtherCase *other = context;
    const Node *document = NULL;
    if (!row_document(scratch, other->row, &document, error)) {
        return false;
    }
    other->was_ideal = !says(document, PLACEMENT, "scattered") && !says(document, ROUTING, "ecmp");
    Scenarios scenarios;
    Result *result = ARENA_NEW(scratch, Result, 1);
    if (!scenario_set(scratch, &document, PLACEMENT,
                      tree_scalar(scratch, other->was_ideal ? "scattered" : "packed", true), error) ||
        !scenario_set(scratch, &document, ROUTING,
                      tree_scalar(scratch, other->was_ideal ? "ecmp" : "adaptive", true), error) ||
        !scenario_read(scratch, document, &scenarios, error) ||
        !result_simulate(scratch, &scenarios.items[0], NULL, result, error)) {
        return false;
    }
    other->gain = result->samples_per_s / other->row->samples_per_s;
    return true;
}

/* At the least oversubscription, at the most that costs nothing, and at the next. */
static bool add_other_case(Arena *arena, SweepAnswer *answer, const SweepRow *chosen, Error *error) {
    const Grid *grid = &answer->grid;
    int axis = axis_of_key(grid, OVERSUBSCRIPTION);
    if (axis < 0 || axis_of_key(grid, PLACEMENT) >= 0 || axis_of_key(grid, ROUTING) >= 0 ||
        !(chosen->nodes > 1) || sweep_interrupted(answer)) {
        return true;
    }
    SweepRows rows = rows_along(arena, answer, axis, chosen->point);
    int last_free = 0;
    while (last_free + 1 < rows.count && rows.items[last_free + 1]->done &&
           row_gain(rows.items[last_free + 1], chosen) > 1 - VERDICT_TOLERANCE) {
        last_free++;
    }
    OtherCase other = {0};
    Strings effects = {0};
    for (int i = 0; i < rows.count; i++) {
        if (!rows.items[i]->done || (i > 0 && i != last_free && i != last_free + 1)) {
            continue;
        }
        other.row = rows.items[i];
        if (!arena_with_scratch(simulate_other_case, &other, error)) {
            return false;
        }
        const char *change = fabs(other.gain - 1) < 0.005
                                 ? "the same"
                                 : arena_format(arena, "%.0f%% %s", 100 * fabs(other.gain - 1),
                                                other.gain < 1 ? "lower" : "higher");
        strings_add(arena, &effects, "%s at %s", change, grid_value(grid, other.row->point, axis)->phrase);
    }
    static const char *const cases[] = {
        "a scheduler that scatters the nodes or switches that hash flows (" PLACEMENT ", " ROUTING ")",
        "nodes packed in order and flows spread evenly"};
    strings_add(arena, &answer->verdict, "This assumes %s. With %s, throughput on the same plans is %s.",
                cases[other.was_ideal],
                other.was_ideal ? "nodes scattered and flows hashed (" PLACEMENT "=scattered, " ROUTING
                                  "=ecmp)"
                                : cases[1],
                text_joined(arena, effects));
    return true;
}

bool sweep_add_provisos(Arena *arena, SweepAnswer *answer, const SweepRow *chosen, Error *error) {
    add_unfinished(arena, answer);
    add_shortfalls(arena, answer);
    return add_moved_defaults(arena, answer, chosen, error) && add_other_case(arena, answer, chosen, error);
}
