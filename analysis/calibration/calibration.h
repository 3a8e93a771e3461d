/* Fits constants to a user's measurements, and writes them as an overlay. */
#ifndef ANALYSIS_CALIBRATION_CALIBRATION_H
#define ANALYSIS_CALIBRATION_CALIBRATION_H

#include "analysis/calibration/constants.h"
#include "analysis/studies/error_spread.h"

typedef struct {
    const char *name;     /* for programs: "step_time" */
    const char *singular; /* for people: "step time" */
    Unit unit;
    double noise; /* by how much a reading of a well-described cluster is still expected to miss */
} EvidenceTraits;

extern const EvidenceTraits evidence_traits[EVIDENCE_KIND_COUNT];

typedef struct {
    Evidence evidence; /* the caller's; its readings get `before` and `after`, and it gets notes */
    Constants constants;
} Calibration;

/* Fits the `named` constants, or chooses some when there are none. It is bad input to name any that the
 * evidence cannot determine. */
bool calibration_fit(Arena *arena, Calibration *calibration, const Strings *named, int threads, Error *error);
/* Of readings `first` to `first + count - 1`. */
ErrorSpread calibration_errors(Arena *arena, const EvidenceSet *set, int first, int count, bool after);
/* The fitted constants as a scenario document. */
const Node *calibration_overlay(Arena *arena, const Calibration *calibration);

#endif
