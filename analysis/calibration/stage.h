/* The simulations behind the fit to one kind of evidence. */
#ifndef ANALYSIS_CALIBRATION_STAGE_H
#define ANALYSIS_CALIBRATION_STAGE_H

#include "analysis/calibration/calibration.h"
#include "analysis/calibration/choice.h"
#include "sim/base/workers.h"

typedef struct {
    Calibration *calibration;
    EvidenceKind kind;
    const EvidenceSet *set;
    Workers workers;
    PowerLaws laws;
    ConstantSet chosen;
} Stage;

void present_values(const PowerLaws *laws, double *values);
/* The Euclidean length of a number for each reading. */
double length_of(const PowerLaws *laws, const double *changes);
/* Each reading, at the constants' present values. */
bool stage_predict(Arena *arena, const Stage *stage, double **predictions, Error *error);
/* Each reading's log(predicted / measured) at `count` points, which give each candidate a value. */
bool stage_residuals(Arena *arena, const Stage *stage, double (*points)[CHOICE_LIMIT_CONSTANTS], int count,
                     double **residuals, Error *error);
/* Measures the residuals and the laws at the present values. */
bool stage_measure_laws(Arena *arena, Stage *stage, Error *error);

#endif
