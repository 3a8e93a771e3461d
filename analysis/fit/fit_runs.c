/* Fits the stacks' constants, and those of devices that no kernel timing determines, to transformer runs. */
#include <math.h>
#include <string.h>

#include "analysis/fit/left_out.h"
#include "analysis/fit/records.h"
#include "analysis/fit/run_fit.h"
#include "fit_commands.h"
#include "models/simulation/simulation.h"

/* A rough pre-training run is fitted to only where no core run is on the same kind of device. */
#define ROUGH_WEIGHT 0.3
/* Of the sweep of layouts, one run in so many is fitted to. Neighbours there say much the same. */
#define SWEEP_STRIDE 4
/* A job that ran should be predicted to leave this much of the device free, and one that did not to lack as
 * much. */
#define FIT_MARGIN 0.02
/* One that overflowed with less than this share predicted has another cause than the constants. */
#define LEAST_EXPLAINED 0.85

typedef struct {
    ConstantsFile profiles;
    StackFiles stacks;
    RunFit time, memory;
    int first_runs;  /* of `time`, those of the first file */
    int varied_runs; /* the first of `time`, which give the ranges */
} Fitting;

static bool prepared_memory(Arena *scratch, Job *job, MemoryReport *memory, Error *error) {
    Simulation simulation;
    bool prepared = simulation_prepare(scratch, job, &simulation, error);
    *memory = simulation.memory;
    return prepared;
}

static bool predict_allocated(Arena *scratch, Job *job, double *gib, Error *error) {
    MemoryReport memory;
    bool prepared = prepared_memory(scratch, job, &memory, error);
    *gib = memory.allocated_bytes / GIB;
    return prepared;
}

static bool predict_total(Arena *scratch, Job *job, double *gib, Error *error) {
    MemoryReport memory;
    bool prepared = prepared_memory(scratch, job, &memory, error);
    *gib = memory.total_bytes / GIB;
    return prepared;
}

/* 1 while the job fits with a margin, and more as it overflows. */
static bool predict_overflow(Arena *scratch, Job *job, double *ratio, Error *error) {
    MemoryReport memory;
    bool prepared = prepared_memory(scratch, job, &memory, error);
    *ratio = prepared ? fmax(1, memory.needed_bytes / memory.capacity_bytes / (1 - FIT_MARGIN)) : 0;
    return prepared;
}

/* 1 while the job overflows with a margin, and less as it fits. */
static bool predict_room(Arena *scratch, Job *job, double *ratio, Error *error) {
    MemoryReport memory;
    bool prepared = prepared_memory(scratch, job, &memory, error);
    *ratio = prepared ? fmax(LEAST_EXPLAINED,
                             fmin(1, memory.needed_bytes / memory.capacity_bytes / (1 + FIT_MARGIN)))
                      : 0;
    return prepared;
}

static bool bind_stack(Arena *arena, Fitting *fitting, RunFit *fit, const char *mark, Job *job,
                       Error *error) {
    StackTuning *tuning = &job->stack.tuning;
    bool compiled = job->software.compile;
    return stack_files_bind(arena, &fitting->stacks, fit, mark, &job->stack, "tuning", tuning, error) &&
           stack_files_bind(arena, &fitting->stacks, fit, mark, &job->stack,
                            compiled ? "tuning.compiled" : "tuning.eager",
                            compiled ? &tuning->compiled : &tuning->eager, error);
}

/* Each constant of the device follows the nearest profile that states it. */
static bool bind_device(Arena *arena, Fitting *fitting, Device *device, Error *error) {
    const Node *profiles = fitting->profiles.root;
    for (int i = 0; i < efficiency_keys.count; i++) {
        const Key *key = &efficiency_keys.keys[i];
        const Node *profile = tree_get(profiles, device->profile);
        while (profile && !tree_get(profile, key->name)) {
            profile = tree_get(profiles, record_text(profile, "inherits"));
        }
        if (profile && key->type == KEY_NUMBER &&
            !run_fit_bind(arena, &fitting->time, &fitting->profiles, "time",
                          keys_path(arena, profile->key, key->name), key,
                          (double *)((char *)&device->efficiency + key->offset), error)) {
            return false;
        }
    }
    return true;
}

static bool add_time(Arena *arena, Fitting *fitting, const Node *row, Error *error) {
    MeasuredRun run;
    if (!tree_find(row, "measured.step_time_s")) {
        return true;
    }
    if (!run_fit_read(arena, row, "measured.step_time_s", simulate_step_s, &run, error)) {
        return false;
    }
    run.weight = run.core;
    ARRAY_PUSH(arena, &fitting->time.runs, run);
    return bind_stack(arena, fitting, &fitting->time, "time", run.job, error) &&
           bind_device(arena, fitting, &run.job->cluster.gpu, error);
}

static bool add_memory(Arena *arena, Fitting *fitting, const Node *row, Error *error) {
    const char *kind = record_text(row, "measured.memory_kind");
    const char *fits = record_text(row, "measured.fits");
    bool only_verdict = !*kind;
    if (strcmp(record_text(row, "trust"), "core") != 0 || !*fits) {
        return true;
    }
    MeasuredRun run;
    RunPrediction *predict = strcmp(fits, "true") != 0        ? predict_room
                             : only_verdict                   ? predict_overflow
                             : strcmp(kind, "allocated") == 0 ? predict_allocated
                                                              : predict_total;
    if (!run_fit_read(arena, row, only_verdict ? NULL : "measured.peak_memory_gib", predict, &run, error)) {
        return false;
    }
    /* A job that only says whether it ran has no error to report. */
    run.measured = only_verdict ? 1 : run.measured;
    run.core = !only_verdict;
    /* The allocator's cache is the least certain part. Overflows are few, and missing one costs a buyer most.
     */
    run.weight = predict == predict_total ? 0.5 : predict == predict_room ? 8 : 2;
    ARRAY_PUSH(arena, &fitting->memory.runs, run);
    return bind_stack(arena, fitting, &fitting->memory, "memory", run.job, error);
}

static void weigh_rough_runs(RunFit *fit, int count) {
    for (int i = 0; i < count; i++) {
        MeasuredRun *run = &fit->runs.items[i];
        bool alone = true;
        for (int j = 0; j < fit->runs.count; j++) {
            const MeasuredRun *other = &fit->runs.items[j];
            alone &=
                !other->core || strcmp(other->job->cluster.gpu.profile, run->job->cluster.gpu.profile) != 0;
        }
        run->weight = alone ? ROUGH_WEIGHT : run->weight;
    }
}

static bool load(Arena *arena, const char *reference_dir, const char *source_dir, Fitting *fitting,
                 Error *error) {
    fitting->stacks.source_dir = source_dir;
    if (!constants_file_load(arena, arena_format(arena, "%s/" EFFICIENCY_FILE, source_dir),
                             &fitting->profiles, error)) {
        return false;
    }
    /* The third is one sweep, which would swamp a percentile. Computed memory is no measurement, and is not
     * read. */
    static const char *const files[] = {"transformer", "tuning", "layouts", "reports"};
    for (int f = 0; f < COUNT_OF(files); f++) {
        const Node *rows = NULL;
        if (!records_load_json_lines(arena, arena_format(arena, "%s/cases/%s.jsonl", reference_dir, files[f]),
                                     &rows, error)) {
            return false;
        }
        for (int i = 0; i < rows->children.count; i++) {
            if (!add_time(arena, fitting, rows->children.items[i], error) ||
                !add_memory(arena, fitting, rows->children.items[i], error)) {
                return false;
            }
        }
        for (int i = fitting->varied_runs; f == 2 && i < fitting->time.runs.count; i++) {
            fitting->time.runs.items[i].weight *= i % SWEEP_STRIDE == 0;
        }
        fitting->first_runs = f == 0 ? fitting->time.runs.count : fitting->first_runs;
        fitting->varied_runs = f < 2 ? fitting->time.runs.count : fitting->varied_runs;
    }
    return true;
}

bool fit_runs(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    Fitting *fitting = ARENA_NEW(arena, Fitting, 1);
    if (!load(arena, reference_dir, source_dir, fitting, error)) {
        return false;
    }
    weigh_rough_runs(&fitting->time, fitting->first_runs);
    run_fit_balance(&fitting->time);
    if (!run_fit_converge(arena, &fitting->time, error) ||
        !run_fit_converge(arena, &fitting->memory, error)) {
        return false;
    }
    run_fit_print(arena, &fitting->time, "step time", report);
    run_fit_print(arena, &fitting->memory, "memory", report);
    return stack_files_save(arena, &fitting->stacks, error) &&
           constants_file_save(arena, &fitting->profiles, error) &&
           left_out_error_save(arena, &fitting->time, fitting->varied_runs, "transformer", source_dir, report,
                               error) &&
           left_out_memory_save(arena, &fitting->memory, source_dir, report, error);
}
