/* The constants that a calibration may change. Each is a scenario key, so an overlay can carry it. */
#ifndef ANALYSIS_CALIBRATION_CONSTANTS_H
#define ANALYSIS_CALIBRATION_CONSTANTS_H

#include "analysis/calibration/evidence.h"

typedef enum {
    CONSTANT_UNTRIED,
    CONSTANT_NO_EFFECT,
    CONSTANT_TOO_WEAK,
    CONSTANT_CONFOUNDED, /* it acts as those that were fitted do */
    CONSTANT_NOT_NEEDED,
    CONSTANT_CROWDED_OUT, /* there are too few readings for another */
    CONSTANT_FITTED,
} ConstantFate;

typedef struct {
    const char *key, *meaning;
    Unit unit;
    unsigned kinds; /* a bit for each EvidenceKind that it may be fitted to */
    double factor;  /* by which the catalogue's value is likely to be off for a user */
    double start, value, minimum, maximum;
    ConstantFate fate;
    EvidenceKind kind;  /* that decided its fate */
    double uncertainty; /* of a fitted value, relative */
} Constant;

typedef ARRAY(Constant) Constants;

/* The usual ones when `named` is empty. Those that the evidence lacks, or has several values of, are left out
 * of these, and are an error among named ones. */
bool constants_list(Arena *arena, Evidence *evidence, const Strings *named, Constants *constants,
                    Error *error);
/* The value as a scenario spells it. */
const Node *constant_node(Arena *arena, const Constant *constant, double value);

#endif
