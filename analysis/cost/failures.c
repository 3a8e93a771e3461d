#include "analysis/cost/failures.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "sim/engine/random.h"

#define SPANS 16384        /* between failures, on which every interval is tried */
#define TRIED_INTERVALS 48 /* on a geometric ladder */
#define MOST_JOBS 4000     /* that are simulated from start to end */
#define LEAST_JOBS 20
#define MOST_FAILURES 400000 /* in all of them together */

enum {
    STREAM_SPANS,
    STREAM_JOBS
};

typedef struct {
    double kept_s, writing_s, repeating_s, restarting_s;
} Tally;

static double tally_total_s(const Tally *tally) {
    return tally->kept_s + tally->writing_s + tally->repeating_s + tally->restarting_s;
}

/* Counts a span that ends in a failure, after `restart_s` at its start. Returns the work that it keeps. */
static double count_span(Tally *tally, const FailureModel *model, double interval_s, double restart_s,
                         double span_s) {
    double running_s = fmax(0, span_s - restart_s);
    double checkpoints = floor(running_s / (interval_s + model->write_s));
    double lost_s = running_s - checkpoints * (interval_s + model->write_s);
    tally->restarting_s += span_s - running_s;
    tally->kept_s += checkpoints * interval_s;
    tally->writing_s += checkpoints * model->write_s + fmax(0, lost_s - interval_s);
    tally->repeating_s += fmin(lost_s, interval_s);
    return checkpoints * interval_s;
}

/* One draw from each of SPANS equally likely slices: the best interval is too flat a peak for plain draws. */
static const double *draw_spans(Arena *arena, const FailureModel *model) {
    gsl_rng *stream = random_stream(arena, model->seed, STREAM_SPANS);
    double *spans_s = ARENA_NEW(arena, double, SPANS);
    for (int i = 0; i < SPANS; i++) {
        spans_s[i] = gsl_cdf_exponential_Qinv((i + gsl_rng_uniform_pos(stream)) / SPANS, model->mtbf_s);
    }
    return spans_s;
}

static Tally run_endlessly(const FailureModel *model, const double *spans_s, double interval_s) {
    FailureModel repeated = *model;
    if (model->work_s > 0 && interval_s >= model->work_s) { /* the job ends before its first checkpoint */
        interval_s = model->work_s;
        repeated.write_s = 0;
    }
    Tally tally = {0};
    for (int i = 0; i < SPANS; i++) {
        count_span(&tally, &repeated, interval_s, model->restart_s, spans_s[i]);
    }
    return tally;
}

static double endless_goodput(const FailureModel *model, const double *spans_s, double interval_s) {
    Tally tally = run_endlessly(model, spans_s, interval_s);
    return tally.kept_s / tally_total_s(&tally);
}

static double whole_steps_s(const FailureModel *model, double seconds) {
    return model->step_s * fmax(1, round(seconds / model->step_s));
}

/* The peak lies between the write and the time between failures. A second ladder looks around the first's
 * best rung. */
static void find_best_interval(const FailureModel *model, const double *spans_s, Goodput *goodput) {
    FailureModel endless = *model;
    endless.work_s = 0;
    double low_s = fmin(model->write_s, model->mtbf_s) / 4, high_s = 2 * model->mtbf_s;
    goodput->best_goodput = -1;
    for (int pass = 0; pass < 2; pass++) {
        double rung = pow(high_s / low_s, 1.0 / (TRIED_INTERVALS - 1));
        for (int i = 0; i < TRIED_INTERVALS; i++) {
            double interval_s = whole_steps_s(model, low_s * pow(rung, i));
            double found = endless_goodput(&endless, spans_s, interval_s);
            if (found > goodput->best_goodput) {
                goodput->best_goodput = found;
                goodput->best_interval_s = interval_s;
            }
        }
        low_s = goodput->best_interval_s / rung;
        high_s = goodput->best_interval_s * rung;
    }
    /* A job whose checkpoints take longer than it can run between failures may still finish without any. */
    if (goodput->best_goodput < FAILURES_LEAST_GOODPUT && goodput->best_interval_s < model->work_s &&
        endless_goodput(model, spans_s, model->work_s) > goodput->best_goodput) {
        goodput->best_interval_s = model->step_s * ceil(model->work_s / model->step_s);
    }
}

static void run_job(Tally *tally, const FailureModel *model, double interval_s, gsl_rng *stream) {
    double left_s = model->work_s, restart_s = 0;
    for (;;) {
        double span_s = gsl_ran_exponential(stream, model->mtbf_s);
        /* The last interval ends the job, and needs no checkpoint to be safe. */
        double writing_s = model->write_s * fmax(0, ceil(left_s / interval_s - 1e-9) - 1);
        if (span_s >= restart_s + left_s + writing_s) {
            tally->restarting_s += restart_s;
            tally->kept_s += left_s;
            tally->writing_s += writing_s;
            return;
        }
        left_s -= count_span(tally, model, interval_s, restart_s, span_s);
        restart_s = model->restart_s;
    }
}

static Tally run_jobs(Arena *arena, const FailureModel *model, int jobs, Goodput *goodput) {
    gsl_rng *stream = random_stream(arena, model->seed, STREAM_JOBS);
    double *times_s = ARENA_NEW(arena, double, jobs);
    Tally tally = {0};
    for (int job = 0; job < jobs; job++) {
        double before_s = tally_total_s(&tally);
        run_job(&tally, model, goodput->interval_s, stream);
        times_s[job] = tally_total_s(&tally) - before_s;
    }
    gsl_sort(times_s, 1, (size_t)jobs);
    double mean_s = tally_total_s(&tally) / jobs;
    goodput->lucky = fmin(1, gsl_stats_quantile_from_sorted_data(times_s, 1, (size_t)jobs, 0.05) / mean_s);
    goodput->unlucky = fmax(1, gsl_stats_quantile_from_sorted_data(times_s, 1, (size_t)jobs, 0.95) / mean_s);
    return tally;
}

/* Of the whole job, or of an endless one when it fails so often that the two cannot be told apart. */
static void measure(Arena *arena, const FailureModel *model, const double *spans_s, Goodput *goodput) {
    Tally tally = run_endlessly(model, spans_s, goodput->interval_s);
    double failures = model->work_s / tally.kept_s * SPANS;
    goodput->lucky = goodput->unlucky = 1;
    if (model->work_s > 0 && failures <= (double)MOST_FAILURES / LEAST_JOBS) {
        tally = run_jobs(arena, model, (int)fmin(MOST_JOBS, MOST_FAILURES / (1 + failures)), goodput);
    }
    double total_s = tally_total_s(&tally);
    goodput->goodput = tally.kept_s / total_s;
    goodput->writing = tally.writing_s / total_s;
    goodput->repeating = tally.repeating_s / total_s;
    goodput->restarting = tally.restarting_s / total_s;
}

bool failures_simulate(Arena *arena, const FailureModel *model, Goodput *goodput) {
    const double *spans_s = draw_spans(arena, model);
    *goodput = (Goodput){0};
    find_best_interval(model, spans_s, goodput);
    goodput->interval_s = goodput->best_interval_s;
    measure(arena, model, spans_s, goodput);
    goodput->best_goodput = goodput->goodput;
    if (model->interval_s > 0) {
        goodput->interval_s = whole_steps_s(model, model->interval_s);
        measure(arena, model, spans_s, goodput);
    }
    if (goodput->goodput > goodput->best_goodput) { /* the peak is flat, and a short job's is ragged */
        goodput->best_goodput = goodput->goodput;
        goodput->best_interval_s = goodput->interval_s;
    }
    return goodput->goodput >= FAILURES_LEAST_GOODPUT;
}
