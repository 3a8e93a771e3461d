/* Fits constants of a Job to whole measured runs, each of which is simulated for every trial. */
#ifndef ANALYSIS_FIT_MEASURED_RUNS_H
#define ANALYSIS_FIT_MEASURED_RUNS_H

#include "analysis/fit/case_errors.h"
#include "analysis/fit/constants_file.h"
#include "models/job.h"

typedef struct {
    CaseError score;
    Job job;
    double measured_s;
    double predicted_s; /* by `job` as it stands; 0 when that has changed since */
} MeasuredRun;

/* A number in a file, and its place in the jobs that use it. */
typedef struct {
    ConstantsFile *file;
    const char *path;           /* dotted, in the file */
    const Key *key;             /* for its unit and bounds */
    size_t offset;              /* in a Job */
    const char *stack, *loader; /* only jobs with this one use it; NULL for any */
    double prior, pull;         /* as in a FitParameter; the fit starts from the prior */
    double value;
} RunConstant;

typedef struct {
    ARRAY(MeasuredRun) runs;
    ARRAY(RunConstant) constants;
    Notes sources; /* of the core runs */
} RunFit;

/* Appends the cases of a JSON-lines file that have a step time. Their plans must be complete. */
bool run_fit_load(Arena *arena, const char *path, RunFit *fit, Error *error);
/* Fits without each source in turn and then to all, and sets the constants in their files' text. */
bool run_fit_solve(Arena *arena, RunFit *fit, Error *error);
/* The error by source, fitted and left out, and the worst runs. */
void run_fit_report(Arena *arena, const RunFit *fit, FILE *report);

#endif
