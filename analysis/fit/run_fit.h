/* Fits constants to measured runs, each of which takes a simulation to predict.
 *
 * A constant touches few runs, and step times are nearly power laws of the constants. So the fit measures
 * each run's exponents, solves that cheap model, simulates again, and repeats. */
#ifndef ANALYSIS_FIT_RUN_FIT_H
#define ANALYSIS_FIT_RUN_FIT_H

#include <stdio.h>

#include "analysis/fit/constants_file.h"
#include "scenarios/reader/scenario.h"

/* What a complete job is predicted to give. */
typedef bool RunPrediction(Arena *scratch, Job *job, double *value, Error *error);

typedef struct {
    int constant;
    double *field;   /* in the run's job */
    double exponent; /* d log prediction / d log constant */
} RunBinding;

typedef struct {
    const char *id, *source;
    bool core;
    double weight;      /* 0 leaves it out of the fit */
    Scenario *scenario; /* as it was read */
    Job *job;
    RunPrediction *predict;
    double measured;
    ARRAY(RunBinding) bindings;
    double residual, left_out_residual; /* log(predicted / measured) */
} MeasuredRun;

typedef struct {
    ConstantsFile *file;
    const char *key;
    Unit unit;
    double value, minimum, maximum;
    double prior, factor; /* an estimate, and by how much it may be off */
} RunConstant;

/* Starts as {0}. */
typedef struct {
    ARRAY(MeasuredRun) runs;
    ARRAY(RunConstant) constants;
} RunFit;

/* The stacks' files that a fit has opened. Starts with only `source_dir`. */
typedef struct {
    const char *source_dir;
    ARRAY(ConstantsFile *) files;
} StackFiles;

/* The run in one row of a file of cases, with a weight of 0. `measured` is a dotted path in the row. */
bool run_fit_read(Arena *arena, const Node *row, const char *measured, RunPrediction *predict,
                  MeasuredRun *run, Error *error);
/* Binds the constants of the run that was added last, whose job this is. */
typedef bool RunBinder(Arena *arena, void *context, Job *job, Error *error);
/* Adds the step time of every case in a file, and binds each. Only core runs get a weight. */
bool run_fit_load_times(Arena *arena, RunFit *fit, const char *path, RunBinder *bind, void *context,
                        Error *error);
/* Lets `field`, in the job of the last run added, follow the number at `path` in `file`, which `key`
 * describes, if that line's comment reads like "MARK: 20 us x2": an estimate and its likely factor of error.
 */
bool run_fit_bind(Arena *arena, RunFit *fit, ConstantsFile *file, const char *mark, const char *path,
                  const Key *key, double *field, Error *error);
/* The same for every number of `table`, which describes `spec` and the mapping at `path`. */
bool run_fit_bind_table(Arena *arena, RunFit *fit, ConstantsFile *file, const char *mark, const char *path,
                        const KeyTable *table, void *spec, Error *error);
/* The same for the section of `stack` at the dotted `path`. A constant is fitted in the file that states it,
 * for all the stacks that inherit it. */
bool stack_files_bind(Arena *arena, StackFiles *files, RunFit *fit, const char *mark, const Stack *stack,
                      const char *path, void *spec, Error *error);
bool stack_files_save(Arena *arena, const StackFiles *files, Error *error);
/* Evens out the sources' weights, so that none decides the constants by its size. */
void run_fit_balance(RunFit *fit);
/* Leaves the best values in the constants and in their files' text, which the caller saves. */
bool run_fit_converge(Arena *arena, RunFit *fit, Error *error);
/* The core runs' error by source, as fitted and with that source left out, and the worst runs. */
void run_fit_print(Arena *arena, const RunFit *fit, const char *title, FILE *report);

#endif
