#include "analysis/calibration/calibration.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/calibration/stage.h"
#include "sim/base/names.h"

#define NO_EXPONENT 1e-4
#define MOST_ROUNDS 10
#define MOST_HALVINGS 4
#define SETTLED_GAIN 0.01 /* of the loss, in a round */
#define FAR_FACTORS 3     /* a move of this many of a constant's likely factors suggests another cause */

const EvidenceTraits evidence_traits[] = {
    [EVIDENCE_COLLECTIVE] = {"collective_time", "collective time", UNIT_SECONDS, 0.05},
    [EVIDENCE_STEP_TIME] = {"step_time", "step time", UNIT_SECONDS, 0.02},
    [EVIDENCE_MEMORY] = {"peak_memory", "memory peak", UNIT_BYTES, 0.01},
};

/* The candidates are the constants that are still open, and that move some reading. */
static bool find_candidates(Arena *arena, Stage *stage, Error *error) {
    PowerLaws *laws = &stage->laws;
    Constants *constants = &stage->calibration->constants;
    for (Constant *constant = constants->items; constant < constants->items + constants->count; constant++) {
        if ((constant->kinds >> stage->kind & 1) && constant->fate <= CONSTANT_NO_EFFECT) {
            constant->fate = CONSTANT_NO_EFFECT;
            constant->kind = stage->kind;
            laws->candidates[laws->candidate_count++] = constant;
        }
    }
    if (!stage_measure_laws(arena, stage, error)) {
        return false;
    }
    int kept = 0;
    for (int c = 0; c < laws->candidate_count; c++) {
        laws->candidates[kept] = laws->candidates[c];
        laws->of[kept] = laws->of[c];
        kept += length_of(laws, laws->of[c].exponents) > NO_EXPONENT;
    }
    laws->candidate_count = kept;
    return true;
}

/* Goes towards what the power laws suggest, as far as simulation bears them out. */
static bool improve(Arena *arena, Stage *stage, ConstantSet allowed, bool *improved, Error *error) {
    PowerLaws *laws = &stage->laws;
    double present[CHOICE_LIMIT_CONSTANTS] = {0};
    present_values(laws, present);
    double to_beat = choice_loss(laws, stage->chosen, present, laws->residuals) * (1 - SETTLED_GAIN);
    Choice choice;
    if (!choice_best(laws, allowed, &choice, error)) {
        return false;
    }
    *improved = false;
    for (int halving = 0; halving <= MOST_HALVINGS && choice.loss < to_beat && !*improved; halving++) {
        double *residuals = NULL, *values = choice.values;
        if (!stage_residuals(arena, stage, &choice.values, 1, &residuals, error)) {
            return false;
        }
        *improved = choice_loss(laws, choice.set, values, residuals) < to_beat;
        for (int c = 0; c < laws->candidate_count; c++) {
            laws->candidates[c]->value = *improved ? values[c] : present[c];
            values[c] = choice.set >> c & 1 ? sqrt(values[c] * present[c]) : values[c];
        }
    }
    stage->chosen = *improved ? choice.set : stage->chosen;
    return !*improved || stage_measure_laws(arena, stage, error);
}

/* What the readings miss by after the fit, in their usual noise; at least 1. */
static double excess_scatter(const Stage *stage) {
    const PowerLaws *laws = &stage->laws;
    int spare = laws->reading_count - __builtin_popcount(stage->chosen);
    return fmax(1, length_of(laws, laws->residuals) / sqrt(fmax(1, spare)) / laws->noise);
}

static bool refuse(Arena *arena, const Stage *stage, int weakest, const double *spreads, Error *error) {
    const PowerLaws *laws = &stage->laws;
    const char *what = evidence_traits[stage->kind].singular;
    if (laws->candidate_count > laws->reading_count) {
        return error_input(error, "%d %s%s cannot determine %d constants; measure more runs, or name fewer",
                           laws->reading_count, what, laws->reading_count == 1 ? "" : "s",
                           laws->candidate_count);
    }
    if (laws->noise * spreads[weakest] / excess_scatter(stage) <= LARGEST_UNCERTAINTY) {
        return error_input(
            error,
            "after the fit these %ss still miss by about %.0f%%, which leaves %s undetermined; check that "
            "the scenarios describe the runs, or name other constants",
            what, 100 * laws->noise * excess_scatter(stage), laws->candidates[weakest]->key);
    }
    double alone[CHOICE_LIMIT_CONSTANTS];
    if (!choice_spreads(arena, laws, 1U << weakest, alone, error)) {
        return false;
    }
    Strings others = {0};
    for (int c = 0; c < laws->candidate_count; c++) {
        if (c != weakest && spreads[c] > 0) {
            ARRAY_PUSH(arena, &others, laws->candidates[c]->key);
        }
    }
    if (laws->of[weakest].offsets || choice_undetermined(laws, 1U << weakest, alone) >= 0) {
        return error_input(error,
                           "these %ss depend too little on %s to determine it; measure a run that it limits, "
                           "or leave it out",
                           what, laws->candidates[weakest]->key);
    }
    return error_input(error,
                       "these %ss cannot tell %s from %s; measure runs that differ more, or name fewer", what,
                       laws->candidates[weakest]->key, names_join(arena, others.items, others.count));
}

/* A constant that the readings turn out not to determine where the fit ends is barred, and the fit redone. */
static bool converge(Arena *arena, Stage *stage, ConstantSet *allowed, double *spreads, Error *error) {
    PowerLaws *laws = &stage->laws;
    const PowerLaws at_start = *laws;
    for (;;) {
        stage->chosen = laws->named ? *allowed : 0;
        bool improved = !laws->named || laws->candidate_count <= laws->reading_count;
        for (int round = 0; round < MOST_ROUNDS && improved; round++) {
            if (!improve(arena, stage, *allowed, &improved, error)) {
                return false;
            }
        }
        if (!choice_spreads(arena, laws, stage->chosen, spreads, error)) {
            return false;
        }
        for (int c = 0; c < laws->candidate_count; c++) {
            spreads[c] = (stage->chosen >> c & 1) && laws->of[c].offsets ? INFINITY
                                                                         : spreads[c] * excess_scatter(stage);
        }
        int weakest = choice_undetermined(laws, stage->chosen, spreads);
        if (weakest < 0 || laws->named) {
            return weakest < 0 || refuse(arena, stage, weakest, spreads, error);
        }
        *allowed &= ~(1U << weakest);
        for (int c = 0; c < laws->candidate_count; c++) {
            laws->candidates[c]->value = laws->candidates[c]->start;
        }
        *laws = at_start;
    }
}

static bool decide_fate(Arena *arena, const Stage *stage, int c, ConstantSet allowed, Error *error) {
    const PowerLaws *laws = &stage->laws;
    ConstantSet own = 1U << c, larger = stage->chosen | own;
    double alone[CHOICE_LIMIT_CONSTANTS], together[CHOICE_LIMIT_CONSTANTS];
    if (!choice_spreads(arena, laws, own, alone, error) ||
        !choice_spreads(arena, laws, larger, together, error)) {
        return false;
    }
    ConstantFate *fate = &laws->candidates[c]->fate;
    if (stage->chosen & own) {
        *fate = CONSTANT_FITTED;
    } else if (!(allowed & own) || choice_undetermined(laws, own, alone) >= 0) {
        *fate = CONSTANT_TOO_WEAK;
    } else if (choice_undetermined(laws, larger, together) >= 0) {
        *fate = CONSTANT_CONFOUNDED;
    } else {
        *fate = __builtin_popcount(stage->chosen) >= choice_most(laws) ? CONSTANT_CROWDED_OUT
                                                                       : CONSTANT_NOT_NEEDED;
    }
    return true;
}

static bool fit_stage(Arena *arena, Stage *stage, Error *error) {
    PowerLaws *laws = &stage->laws;
    double spreads[CHOICE_LIMIT_CONSTANTS];
    if (!find_candidates(arena, stage, error)) {
        return false;
    }
    ConstantSet allowed = (1U << laws->candidate_count) - 1;
    if (!converge(arena, stage, &allowed, spreads, error)) {
        return false;
    }
    for (int c = 0; c < laws->candidate_count; c++) {
        Constant *constant = laws->candidates[c];
        constant->uncertainty = laws->noise * spreads[c];
        if (!decide_fate(arena, stage, c, allowed, error)) {
            return false;
        }
    }
    for (int c = 0; c < laws->candidate_count; c++) {
        Constant *constant = laws->candidates[c];
        if (constant->fate == CONSTANT_FITTED) {
            constant->value = strtod(arena_format(arena, "%.4g", constant->value), NULL);
        }
    }
    return true;
}

static Stage stage_of(Calibration *calibration, EvidenceKind kind, bool named, int threads) {
    const EvidenceSet *set = &calibration->evidence.sets[kind];
    return (Stage){
        calibration,
        kind,
        set,
        {.threads = threads},
        .laws = {.reading_count = set->readings.count, .named = named, .noise = evidence_traits[kind].noise}};
}

static bool record_predictions(Arena *arena, Calibration *calibration, int threads, bool after,
                               Error *error) {
    for (int kind = 0; kind < EVIDENCE_KIND_COUNT; kind++) {
        Stage stage = stage_of(calibration, (EvidenceKind)kind, false, threads);
        double *predictions = NULL;
        if (!stage_predict(arena, &stage, &predictions, error)) {
            return false;
        }
        for (int i = 0; i < stage.set->readings.count; i++) {
            Reading *reading = &stage.set->readings.items[i];
            *(after ? &reading->after : &reading->before) = predictions[i];
        }
    }
    return true;
}

static void note_doubts(Arena *arena, Calibration *calibration, const Constant *constant) {
    Evidence *evidence = &calibration->evidence;
    double move = fabs(log(constant->value / constant->start));
    if (constant->value < constant->minimum * 1.005 || constant->value > constant->maximum / 1.005) {
        notes_add(arena, &evidence->notes, NOTE_WARNING, constant->key,
                  "%s ended at its limit. Check that the scenarios describe the runs.", constant->key);
    } else if (move > FAR_FACTORS * log(constant->factor)) {
        notes_add(
            arena, &evidence->notes, NOTE_WARNING, constant->key,
            "%s moved by a factor of %.1f, which is unusual. Check that the scenarios describe the runs.",
            constant->key, exp(move));
    }
    const EvidenceSet *set = &evidence->sets[constant->kind];
    for (int i = 0; i < set->experiments.count; i++) {
        const Node *stated = tree_find(set->experiments.items[i].document, constant->key);
        if (stated && stated->line > 0) {
            notes_add(arena, &evidence->notes, NOTE_WARNING, constant->key,
                      "%s:%d sets %s too. Remove it there, or it may win over the overlay.", stated->file,
                      stated->line, constant->key);
        }
    }
}

bool calibration_fit(Arena *arena, Calibration *calibration, const Strings *named, int threads,
                     Error *error) {
    Constants *constants = &calibration->constants;
    if (named->count > CHOICE_LIMIT_CONSTANTS) {
        return error_input(error, "--fit: more than the limit of %d constants", CHOICE_LIMIT_CONSTANTS);
    }
    if (!constants_list(arena, &calibration->evidence, named, constants, error) ||
        !record_predictions(arena, calibration, threads, false, error)) {
        return false;
    }
    for (int kind = 0; kind < EVIDENCE_KIND_COUNT; kind++) {
        Stage stage = stage_of(calibration, (EvidenceKind)kind, named->count > 0, threads);
        if (stage.set->readings.count > 0 && !fit_stage(arena, &stage, error)) {
            return false;
        }
    }
    for (const Constant *constant = constants->items; constant < constants->items + constants->count;
         constant++) {
        if (constant->fate == CONSTANT_FITTED) {
            note_doubts(arena, calibration, constant);
        } else if (named->count > 0) {
            return error_input(error, "cannot fit %s: it changes none of these measurements", constant->key);
        }
    }
    return record_predictions(arena, calibration, threads, true, error);
}

ErrorSpread calibration_errors(Arena *arena, const EvidenceSet *set, int first, int count, bool after) {
    RelativeErrors errors = {0};
    for (int i = first; i < first + count; i++) {
        const Reading *reading = &set->readings.items[i];
        ARRAY_PUSH(arena, &errors, (after ? reading->after : reading->before) / reading->measured - 1);
    }
    return error_spread(arena, &errors);
}

const Node *calibration_overlay(Arena *arena, const Calibration *calibration) {
    const Node *overlay = tree_new(arena, NODE_MAP);
    for (int i = 0; i < calibration->constants.count; i++) {
        const Constant *constant = &calibration->constants.items[i];
        if (constant->fate != CONSTANT_FITTED) {
            continue;
        }
        /* A stack's constants mean nothing under another. */
        if (strncmp(constant->key, "software.", strlen("software.")) == 0) {
            overlay = tree_set(arena, overlay, "software.stack",
                               tree_scalar(arena, calibration->evidence.software->job.stack.name, false));
        }
        overlay = tree_set(arena, overlay, constant->key, constant_node(arena, constant, constant->value));
    }
    return overlay;
}
