#include "analysis/calibration/stage.h"

#include <gsl/gsl_cblas.h>
#include <math.h>

#define NUDGE 0.04       /* of a constant's logarithm, to measure an exponent */
#define ANCHOR_FACTORS 2 /* how far a weak constant is moved, in its likely factors */

/* Every experiment, predicted at several points. A point gives each candidate a value. */
typedef struct {
    const Stage *stage;
    double (*points)[CHOICE_LIMIT_CONSTANTS];
    double **predictions;
} Batch;

static bool predict_one(const WorkItem *item, void *context, Error *error) {
    const Batch *batch = context;
    const Stage *stage = batch->stage;
    const Constants *constants = &stage->calibration->constants;
    int point = item->index / stage->set->experiments.count;
    const Experiment *experiment =
        &stage->set->experiments.items[item->index % stage->set->experiments.count];
    const Node *document = experiment->document;
    for (const Constant *constant = constants->items; constant < constants->items + constants->count;
         constant++) {
        double value = constant->value;
        for (int c = 0; c < stage->laws.candidate_count; c++) {
            value = stage->laws.candidates[c] == constant ? batch->points[point][c] : value;
        }
        if (value != constant->start && !scenario_set(item->scratch, &document, constant->key,
                                                      constant_node(item->scratch, constant, value), error)) {
            return false;
        }
    }
    return evidence_predict(item->scratch, &stage->calibration->evidence, stage->kind, experiment, document,
                            batch->predictions[point], error);
}

static bool predict(Arena *arena, Batch batch, int count, Error *error) {
    const Stage *stage = batch.stage;
    for (int point = 0; point < count; point++) {
        batch.predictions[point] = ARENA_NEW(arena, double, stage->set->readings.count);
    }
    return workers_run(arena, &stage->workers, count * stage->set->experiments.count, predict_one, &batch,
                       NULL, error);
}

bool stage_predict(Arena *arena, const Stage *stage, double **predictions, Error *error) {
    double present[CHOICE_LIMIT_CONSTANTS] = {0};
    present_values(&stage->laws, present);
    return predict(arena, (Batch){stage, &present, predictions}, 1, error);
}

bool stage_residuals(Arena *arena, const Stage *stage, double (*points)[CHOICE_LIMIT_CONSTANTS], int count,
                     double **residuals, Error *error) {
    if (!predict(arena, (Batch){stage, points, residuals}, count, error)) {
        return false;
    }
    for (int point = 0; point < count; point++) {
        for (int i = 0; i < stage->set->readings.count; i++) {
            residuals[point][i] = log(residuals[point][i] / stage->set->readings.items[i].measured);
        }
    }
    return true;
}

void present_values(const PowerLaws *laws, double *values) {
    for (int c = 0; c < laws->candidate_count; c++) {
        values[c] = laws->candidates[c]->value;
    }
}

double length_of(const PowerLaws *laws, const double *changes) {
    return cblas_dnrm2(laws->reading_count, changes, 1);
}

/* For each candidate with a target other than 0, how the residuals change when it alone goes there. */
static bool changes_at(Arena *arena, const Stage *stage, const double *targets, double **changes,
                       Error *error) {
    const PowerLaws *laws = &stage->laws;
    double points[CHOICE_LIMIT_CONSTANTS][CHOICE_LIMIT_CONSTANTS], *residuals[CHOICE_LIMIT_CONSTANTS];
    int count = 0, moved[CHOICE_LIMIT_CONSTANTS];
    for (int c = 0; c < laws->candidate_count; c++) {
        changes[c] = NULL;
        if (targets[c] > 0) {
            present_values(laws, points[count]);
            points[count][c] = targets[c];
            moved[count++] = c;
        }
    }
    if (!stage_residuals(arena, stage, points, count, residuals, error)) {
        return false;
    }
    for (int point = 0; point < count; point++) {
        cblas_daxpy(laws->reading_count, -1, laws->residuals, 1, residuals[point], 1);
        changes[moved[point]] = residuals[point];
    }
    return true;
}

/* Of the laws that have none. */
static bool measure_exponents(Arena *arena, Stage *stage, Error *error) {
    PowerLaws *laws = &stage->laws;
    double targets[CHOICE_LIMIT_CONSTANTS] = {0}, *changes[CHOICE_LIMIT_CONSTANTS] = {0};
    for (int c = 0; c < laws->candidate_count; c++) {
        double anchor = laws->of[c].anchor;
        if (!laws->of[c].exponents) {
            targets[c] = anchor * exp(anchor * exp(NUDGE) > laws->candidates[c]->maximum ? -NUDGE : NUDGE);
        }
    }
    if (!changes_at(arena, stage, targets, changes, error)) {
        return false;
    }
    for (int c = 0; c < laws->candidate_count; c++) {
        PowerLaw *law = &laws->of[c];
        for (int i = 0; changes[c] && i < laws->reading_count; i++) {
            changes[c][i] =
                (changes[c][i] - (law->offsets ? law->offsets[i] : 0)) / log(targets[c] / law->anchor);
        }
        law->exponents = changes[c] ? changes[c] : law->exponents;
    }
    return true;
}

/* Anchors each unmoved constant that hardly matters at the far value, below or above, that matters more. */
static bool anchor_weak_laws(Arena *arena, Stage *stage, Error *error) {
    PowerLaws *laws = &stage->laws;
    double targets[2][CHOICE_LIMIT_CONSTANTS] = {0}, *changes[2][CHOICE_LIMIT_CONSTANTS] = {0};
    for (int c = 0; c < laws->candidate_count; c++) {
        const Constant *constant = laws->candidates[c];
        if (constant->value == constant->start &&
            length_of(laws, laws->of[c].exponents) * LARGEST_UNCERTAINTY < laws->noise) {
            targets[0][c] = fmax(constant->minimum, constant->start / pow(constant->factor, ANCHOR_FACTORS));
            targets[1][c] = fmin(constant->maximum, constant->start * pow(constant->factor, ANCHOR_FACTORS));
        }
    }
    if (!changes_at(arena, stage, targets[0], changes[0], error) ||
        !changes_at(arena, stage, targets[1], changes[1], error)) {
        return false;
    }
    for (int c = 0; c < laws->candidate_count; c++) {
        if (changes[0][c] && changes[1][c]) {
            int side = length_of(laws, changes[1][c]) > length_of(laws, changes[0][c]);
            if (length_of(laws, changes[side][c]) > laws->noise) {
                laws->of[c] = (PowerLaw){targets[side][c], changes[side][c], NULL};
            }
        }
    }
    return measure_exponents(arena, stage, error);
}

bool stage_measure_laws(Arena *arena, Stage *stage, Error *error) {
    PowerLaws *laws = &stage->laws;
    double present[CHOICE_LIMIT_CONSTANTS] = {0};
    present_values(laws, present);
    for (int c = 0; c < laws->candidate_count; c++) {
        laws->of[c] = (PowerLaw){.anchor = present[c]};
    }
    return stage_residuals(arena, stage, &present, 1, &laws->residuals, error) &&
           measure_exponents(arena, stage, error) && anchor_weak_laws(arena, stage, error);
}
