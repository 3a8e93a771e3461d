/* The longest context and the largest model that would fit, on the plan that did not. */
#include <math.h>

#include "analysis/answer/advice/advisor.h"
#include "analysis/run/trial.h"

#define CONTEXT_STEP 128
#define SCALE_STEPS 256
#define WIDTH_STEP 8

typedef void Resize(Job *job, int size);

typedef struct {
    Advisor *advisor;
    Resize *resize;
    int size;
    double parameters;
} Probe;

static void shorten(Job *job, int steps) {
    job->training.seq_len = steps * CONTEXT_STEP;
}

static int scaled(int value, double factor, int step) {
    return value == 0 ? 0 : step * (int)fmax(1, floor(value * factor / step));
}

/* Depth and width shrink alike. The counts of heads and experts stay, so the plan can still split them. */
static void shrink(Job *job, int steps) {
    TransformerSpec *spec = &job->model.transformer;
    double factor = (double)steps / SCALE_STEPS;
    int *depths[] = {&spec->layers, &spec->encoder_layers, &spec->dense_layers, &spec->shared_kv_layers};
    int *widths[] = {&spec->hidden,          &spec->ffn,           &spec->dense_ffn,      &spec->shared_ffn,
                     &spec->head_dim,        &spec->value_dim,     &spec->rope_dim,       &spec->q_rank,
                     &spec->kv_rank,         &spec->full_head_dim, &spec->state_head_dim, &spec->expert_rank,
                     &spec->layer_embedding, &spec->other_weights};
    for (int i = 0; i < COUNT_OF(depths); i++) {
        *depths[i] = scaled(*depths[i], factor, 1);
    }
    for (int i = 0; i < COUNT_OF(widths); i++) {
        *widths[i] = scaled(*widths[i], factor, WIDTH_STEP);
    }
}

static bool fits(Arena *scratch, void *context, Error *error) {
    Probe *probe = context;
    Job *job = trial_job(scratch, probe->advisor->planned);
    probe->resize(job, probe->size);
    probe->parameters = workload_figures(job).parameters;
    Simulation simulation;
    if (!simulation_prepare(scratch, job, &simulation, error)) {
        return false;
    }
    probe->advisor->work_left -= trial_preparing_work(&simulation);
    return simulation.memory.fits;
}

/* The largest probe below `too_large` that fits; its size is 0 when none does, and -1 when the work ran out.
 */
static Probe bisect(Advisor *advisor, Resize *resize, int too_large) {
    Probe best = {advisor, resize, 0, 0};
    while (too_large - best.size > 1) {
        if (!advisor_spend(advisor, 0)) {
            return (Probe){.size = -1};
        }
        Probe probe = {advisor, resize, (best.size + too_large) / 2, 0};
        if (advisor_try(advisor, fits, &probe)) {
            best = probe;
        } else if (advisor->failure.kind != ERROR_NONE) {
            return (Probe){.size = -1};
        } else {
            too_large = probe.size;
        }
    }
    return best;
}

void advise_largest(Advisor *advisor) {
    const Job *job = advisor->planned;
    if (model_traits(&job->model).form != FORM_TRANSFORMER || !job->kind->has_bounds) {
        return;
    }
    Probe model = bisect(advisor, shrink, SCALE_STEPS);
    advisor->advice->largest_parameters = model.size < 0 ? NAN : model.parameters;
    if (advisor->result->model.tokens_per_sample > CONTEXT_STEP) {
        Probe context = bisect(advisor, shorten, (job->training.seq_len + CONTEXT_STEP - 1) / CONTEXT_STEP);
        advisor->advice->largest_seq_len = context.size < 0 ? NAN : (double)context.size * CONTEXT_STEP;
    }
}
