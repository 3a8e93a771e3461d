#include <math.h>

#include "models/jobs/training/feeder.h"
#include "models/parallel/plan.h"
#include "models/simulation/kind.h"
#include "models/spec/captured_job.h"

#define DEFAULT_SEQ_LEN 4096
/* Four times the largest batches in use, which hold some 64 million tokens. */
#define MOST_TOKENS_IN_BATCH 268435456.0

static bool resolve_patches(Job *job, Error *error) {
    const TransformerSpec *model = &job->model.transformer;
    TrainingSpec *training = &job->training;
    DEFAULT_TO(training, image_size, model->image_size);
    if (training->image_size < model->patch_size) {
        return key_error(error, &training->origin, "image_size",
                         "%d pixels is less than one of the model's patches, %d", training->image_size,
                         model->patch_size);
    }
    int patches = training->image_size / model->patch_size;
    training->seq_len = patches * patches + 1; /* and the class token */
    return true;
}

static bool resolve_pixels(Arena *arena, Job *job, Error *error) {
    ImageShape own = job->model.cnn.input;
    TrainingSpec *training = &job->training;
    DEFAULT_TO(training, image_size, own.height == own.width ? own.height : 0);
    training->seq_len = 0;
    int side = training->image_size;
    if (!side || (side == own.height && side == own.width) ||
        cnn_trace(arena, &job->model.cnn, (ImageShape){own.channels, side, side}, &(Notes){0}, error)) {
        return true;
    }
    return key_error(error, &training->origin, "image_size", "%d pixels does not suit the model: %s", side,
                     error->message);
}

static bool resolve_images(Arena *arena, Job *job, Notes *notes, Error *error) {
    const TrainingSpec *training = &job->training;
    if (GIVEN(training, seq_len)) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "training.seq_len",
                  "training.seq_len has no effect: the model takes images, so set training.image_size.");
    }
    if (GIVEN(training, tokens)) {
        return key_error(error, &training->origin, "tokens",
                         "the model takes images; give the job's length as samples or steps");
    }
    return model_traits(&job->model).form == FORM_OPERATIONS ? resolve_pixels(arena, job, error)
                                                             : resolve_patches(job, error);
}

static void resolve_sequences(Arena *arena, Job *job, Notes *assumptions, Notes *notes) {
    int limit = job->model.transformer.max_seq_len;
    TrainingSpec *training = &job->training;
    if (!GIVEN(training, seq_len)) {
        training->seq_len = limit > 0 && limit < DEFAULT_SEQ_LEN ? limit : DEFAULT_SEQ_LEN;
        notes_add(arena, assumptions, NOTE_ASSUMED, "training.seq_len",
                  "Sequences of %d tokens (training.seq_len).", training->seq_len);
    }
    if (limit > 0 && training->seq_len > limit) {
        notes_add(arena, notes, NOTE_WARNING, "training.seq_len",
                  "training.seq_len is %d, but the model was built for at most %d tokens.", training->seq_len,
                  limit);
    }
    if (GIVEN(training, image_size)) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "training.image_size",
                  "training.image_size has no effect: the model takes text.");
    }
}

static bool check_batch(const Job *job, Error *error) {
    const TrainingSpec *training = &job->training;
    int batch = training->global_batch;
    if (GIVEN(training, global_batch) && GIVEN(training, accumulation)) {
        return key_error(error, &training->origin, "accumulation",
                         "it replaces global_batch; give only one of them");
    }
    /* A huge cluster may need a huge batch, just to give each GPU a few sequences. */
    bool many_each = batch > 64.0 * cluster_gpus(&job->cluster) && batch >= 1 << 16;
    if (model_traits(&job->model).takes_sequences && many_each &&
        (double)batch * training->seq_len > MOST_TOKENS_IN_BATCH) {
        return key_error(error, &training->origin, "global_batch",
                         "%d looks like a count of tokens, but the batch counts sequences; "
                         "at %d tokens each, write %.0f",
                         batch, training->seq_len, fmax(1, round((double)batch / training->seq_len)));
    }
    if (batch > MOST_SAMPLES_IN_BATCH) {
        return key_error(error, &training->origin, "global_batch",
                         "%d is over the limit of %d sequences or images (not tokens)", batch,
                         MOST_SAMPLES_IN_BATCH);
    }
    return true;
}

static bool check_model(Arena *arena, const Job *job, const Node *model, Notes *notes, Error *error) {
    if (model_traits(&job->model).needs_environment) {
        return tree_error(error, model, "model",
                          "this is a policy, which takes its sizes from an environment; add a section such "
                          "as 'rl: {env: mujoco-ant}'");
    }
    if (GIVEN(&job->cluster.host, core_speed)) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.host.core_speed",
                  "cluster.host.core_speed has no effect: only reinforcement learning depends on it.");
    }
    return true;
}

static bool resolve(Arena *arena, Job *job, const Node *model, Notes *assumptions, Notes *notes,
                    Error *error) {
    bool images = model_traits(&job->model).takes_images;
    if (!check_model(arena, job, model, notes, error)) {
        return false;
    }
    if (model_traits(&job->model).form == FORM_CAPTURED) {
        if (!captured_resolve(arena, job, assumptions, error)) {
            return false;
        }
    } else if (!images) {
        resolve_sequences(arena, job, assumptions, notes);
    } else if (!resolve_images(arena, job, notes, error)) {
        return false;
    }
    return check_batch(job, error) &&
           input_resolve(arena, &job->input, images, &job->cluster.host, assumptions, notes, error);
}

static bool build(Arena *arena, Job *job, Workforce *workforce, Notes *notes, Error *error) {
    if (!plan_check(arena, job, cluster_gpus(&job->cluster), notes, error)) {
        return false;
    }
    if (job->training.recompute_layers > 0 && job->training.recompute != RECOMPUTE_FULL) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "training.recompute_layers",
                  "training.recompute_layers has no effect unless training.recompute is full.");
    }
    feeder_build(arena, job, workforce, notes);
    return true;
}

const JobKind training_kind = {
    .name = "training",
    .resolve = resolve,
    .build = build,
    .has_bounds = true,
    .text_errors = "transformer",
    .other_errors = "vision",
    .sample_unit = "images",
    .sample_heading = "images",
    .rate_heading = "images/s",
};
