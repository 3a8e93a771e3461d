#include "analysis/studies/sweep/answer.h"

#include <math.h>
#include <string.h>

#include "analysis/report/result_json.h"
#include "analysis/studies/sweep/provisos.h"
#include "analysis/studies/sweep/verdict.h"
#include "sim/base/names.h"

#define MOST_NOTES 12

static const char *const kind_names[] = {"sweep", "strong-scaling", "weak-scaling"};

typedef struct {
    const Sweep *sweep;
    SweepAnswer *answer;
    int threads_each;
} Run;

/* Only the row outlives the item: a result with its scenario is many times larger. */
static bool answer_point(const WorkItem *item, void *context, Error *error) {
    const Run *run = context;
    int point = shard_point(run->answer->shard, item->index);
    Study study = {0};
    return sweep_add_point(item->scratch, run->sweep, point, &study, error) &&
           study_run(item->scratch, &study, &(Workers){.threads = run->threads_each}, error) &&
           (row_of_point(item->kept, item->scratch, &study.items[0], point, &run->answer->rows[point]) ||
            error_system(error, "the result for %s could not be written as JSON", study.items[0].label));
}

bool sweep_run(Arena *arena, const Sweep *sweep, Shard shard, const Workers *workers, SweepAnswer *answer,
               Error *error) {
    int points = grid_points(&sweep->grid), count = shard_points(shard, points);
    *answer = (SweepAnswer){.kind = sweep->kind,
                            .name = sweep->sample->name,
                            .grid = sweep->grid,
                            .shard = shard,
                            .fingerprint = shard.count ? sweep_fingerprint(arena, sweep) : NULL,
                            .rows = ARENA_NEW(arena, SweepRow, points),
                            .assumptions = sweep->assumptions,
                            .notes = sweep->notes};
    int threads = workers->threads > 0 ? workers->threads : workers_core_count();
    /* Cores that no point would occupy go to the plan searches. */
    Run run = {sweep, answer, count > 0 && threads > count ? threads / count : 1};
    if (workers->progress) {
        workers->progress(workers->progress_context, 0, count);
    }
    bool ran = workers_run(arena, workers, count, answer_point, &run, &answer->finished, error);
    if (workers->progress) {
        workers->progress(workers->progress_context, count, count);
    }
    return ran;
}

bool sweep_replay(Arena *arena, const SweepAnswer *answer, const Workers *workers, Study *study,
                  Error *error) {
    for (int i = 0; i < answer->finished; i++) {
        const SweepRow *row = sweep_row(answer, i);
        const Node *tree = NULL;
        Scenarios scenarios;
        if (!row->done) {
            study_add_impossible(arena, study, row->label, row->reason);
        } else if (row_document(arena, row, &tree, error) && scenario_read(arena, tree, &scenarios, error)) {
            study_add(arena, study, row->label, &scenarios.items[0]);
        } else {
            return false;
        }
    }
    return study_run(arena, study, workers, error);
}

static bool all_rows_hold(const SweepAnswer *answer, bool as_note, Note note) {
    for (int point = 0, points = grid_points(&answer->grid); point < points; point++) {
        const SweepRow *row = &answer->rows[point];
        if (row->done && !notes_hold(as_note ? &row->notes : &row->assumptions, note) &&
            strcmp(row->software, note.text) != 0) {
            return false;
        }
    }
    return true;
}

/* What all rows assume, then what only `chosen` does, under its name. */
static void gather_assumptions(Arena *arena, SweepAnswer *answer, const SweepRow *chosen) {
    Notes own = {0};
    for (int i = -1; i < chosen->assumptions.count; i++) {
        Note note = i < 0 ? (Note){NOTE_ASSUMED, "software", chosen->software} : chosen->assumptions.items[i];
        if (all_rows_hold(answer, false, note)) {
            notes_copy(arena, &answer->assumptions, note);
        } else {
            notes_add(arena, &own, note.kind, note.key, "At %s: %s", chosen->label, note.text);
        }
    }
    notes_extend(arena, &answer->assumptions, &own);
}

/* That a key is idle at only some points, as a network is on one node, is no news in a sweep. */
static void gather_notes(Arena *arena, SweepAnswer *answer) {
    Notes seen = {0};
    for (int point = 0, points = grid_points(&answer->grid); point < points; point++) {
        const SweepRow *row = &answer->rows[point];
        for (int i = 0; i < row->notes.count; i++) {
            Note note = row->notes.items[i];
            if (notes_hold(&seen, note)) {
                continue;
            }
            if (seen.count == MOST_NOTES) {
                notes_add(arena, &answer->notes, NOTE_REMARK, "",
                          "--json has the further notes of each point.");
                return;
            }
            ARRAY_PUSH(arena, &seen, note);
            if (all_rows_hold(answer, true, note)) {
                notes_copy(arena, &answer->notes, note);
            } else if (note.kind != NOTE_NO_EFFECT) {
                notes_add(arena, &answer->notes, note.kind, note.key, "First at %s: %s", row->label,
                          note.text);
            }
        }
    }
}

static bool add_speedups(Arena *arena, SweepAnswer *answer, Error *error) {
    const SweepRow *baseline = scaling_baseline(answer);
    for (int point = 0; point < grid_points(&answer->grid); point++) {
        SweepRow *row = &answer->rows[point];
        if (!row->json) {
            continue;
        }
        bool known = baseline && row->done;
        json_t *json = row_json(row);
        json_object_set_new(json, "gpus",
                            json_integer((json_int_t)grid_value(&answer->grid, point, 0)->rank));
        json_object_set_new(json, "speedup", number_json(known ? row_gain(row, baseline) : NAN));
        json_object_set_new(json, "relative_efficiency",
                            number_json(known ? row_efficiency(row, baseline) : NAN));
        if (!row_read(arena, json, row)) {
            return error_system(error, "the result could not be written as JSON");
        }
    }
    return true;
}

bool sweep_conclude(Arena *arena, SweepAnswer *answer, Error *error) {
    if (answer->shard.count) {
        return true;
    }
    answer->break_even = ARENA_NEW(arena, const char *, answer->grid.count);
    const SweepRow *chosen = verdict_of(arena, answer);
    if (chosen) {
        gather_assumptions(arena, answer, chosen);
        gather_notes(arena, answer);
    }
    if (chosen && !sweep_add_provisos(arena, answer, chosen, error)) {
        return false;
    }
    return answer->kind == SWEEP_KEYS || add_speedups(arena, answer, error);
}

static json_t *axis_json(const Axis *axis, const char *break_even) {
    json_t *values = json_array();
    for (int i = 0; i < axis->values.count; i++) {
        const AxisValue *value = &axis->values.items[i];
        json_array_append_new(values, json_pack("{ss ss so}", "label", value->label, "phrase", value->phrase,
                                                "rank", number_json(value->rank)));
    }
    return json_pack("{so ss? so}", "keys", sentences_json(&axis->keys), "break_even", break_even, "values",
                     values);
}

json_t *sweep_header_json(const SweepAnswer *answer) {
    json_t *axes = json_array();
    for (int a = 0; a < answer->grid.count; a++) {
        json_array_append_new(
            axes, axis_json(&answer->grid.items[a], answer->break_even ? answer->break_even[a] : NULL));
    }
    json_t *shard = answer->shard.count ? json_pack("{si si ss}", "number", answer->shard.number, "count",
                                                    answer->shard.count, "fingerprint", answer->fingerprint)
                                        : json_null();
    json_t *header =
        json_pack("{ss ss? so si sb so so}", "study", kind_names[answer->kind], "name", answer->name,
                  "verdict", sentences_json(&answer->verdict), "points", grid_points(&answer->grid),
                  "interrupted", sweep_interrupted(answer), "shard", shard, "axes", axes);
    return json_with_notes(json_with_notes(header, "assumptions", &answer->assumptions), "notes",
                           &answer->notes);
}

static const char *copy_of_text(Arena *arena, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? arena_format(arena, "%s", text) : NULL;
}

static bool read_axis(Arena *arena, const json_t *json, Axis *axis) {
    const json_t *values = json_object_get(json, "values");
    *axis = (Axis){.keys = sentences_of_json(arena, json_object_get(json, "keys"))};
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i), *rank = json_object_get(value, "rank");
        AxisValue read = {.label = copy_of_text(arena, value, "label"),
                          .phrase = copy_of_text(arena, value, "phrase"),
                          .rank = json_is_number(rank) ? json_number_value(rank) : NAN};
        if (!read.label || !read.phrase ||
            (i > 0 && !isnan(read.rank) != !isnan(axis->values.items[0].rank))) {
            return false;
        }
        ARRAY_PUSH(arena, &axis->values, read);
    }
    return axis->keys.count > 0 && axis->values.count > 0;
}

static bool counts_gpus(const Grid *grid) {
    bool counts = grid->count == 1;
    for (int i = 0; counts && i < grid->items[0].values.count; i++) {
        double gpus = grid->items[0].values.items[i].rank;
        counts = gpus >= 1 && gpus <= CLUSTER_LIMIT_GPUS;
    }
    return counts;
}

bool sweep_header_read(Arena *arena, const json_t *header, SweepAnswer *answer) {
    const char *study = json_string_value(json_object_get(header, "study"));
    const json_t *axes = json_object_get(header, "axes"), *shard = json_object_get(header, "shard");
    int kind = study ? names_find(study, kind_names, COUNT_OF(kind_names)) : -1;
    json_int_t number = json_integer_value(json_object_get(shard, "number"));
    json_int_t count = json_integer_value(json_object_get(shard, "count"));
    *answer = (SweepAnswer){.name = copy_of_text(arena, header, "name"),
                            .fingerprint = copy_of_text(arena, shard, "fingerprint"),
                            .assumptions = notes_of_json(arena, header, "assumptions"),
                            .notes = notes_of_json(arena, header, "notes")};
    bool sound_shard = answer->fingerprint && number >= 1 && number <= count && count <= SHARD_LIMIT;
    if (kind < 0 || !(json_is_null(shard) || sound_shard) || json_array_size(axes) < 1 ||
        json_array_size(axes) > SWEEP_LIMIT_AXES) {
        return false;
    }
    answer->kind = (SweepKind)kind;
    answer->shard = (Shard){(int)number, (int)count};
    double points = 1;
    for (size_t a = 0; a < json_array_size(axes); a++) {
        Axis axis;
        if (!read_axis(arena, json_array_get(axes, a), &axis)) {
            return false;
        }
        points *= axis.values.count;
        ARRAY_PUSH(arena, &answer->grid, axis);
    }
    return points <= SWEEP_LIMIT_POINTS && (answer->kind == SWEEP_KEYS || counts_gpus(&answer->grid));
}
