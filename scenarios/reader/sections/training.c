#include <math.h>

#include "scenarios/reader/sections/batch.h"
#include "scenarios/reader/sections/section.h"

#define DEFAULT_SEQ_LEN 4096
#define DEFAULT_LORA_RANK 16
/* Four times the largest batches in use, which hold some 64 million tokens. */
#define MOST_TOKENS_IN_BATCH 268435456.0

/* A device of the cluster that lacks the type, or NULL. */
static const Device *lacking(const Cluster *cluster, Precision precision) {
    for (int kind = 0; kind <= cluster->other_gpus.count; kind++) {
        if (cluster_kind_device(cluster, kind)->flops.per_s[precision] <= 0) {
            return cluster_kind_device(cluster, kind);
        }
    }
    return NULL;
}

static void resolve_precision(Scenario *scenario) {
    const Cluster *cluster = &scenario->job.cluster;
    TrainingSpec *training = &scenario->job.training;
    Precision usual = PRECISION_BF16;
    if (lacking(cluster, usual)) {
        usual = lacking(cluster, PRECISION_FP16) ? PRECISION_FP32 : PRECISION_FP16;
    }
    DEFAULT_TO(training, precision, usual);
    const Device *device = lacking(cluster, training->precision);
    if (device) {
        key_error_set(&scenario->impossible, ERROR_IMPOSSIBLE, &training->origin, "precision",
                      "the %s has no %s arithmetic; use %s, or another GPU", device->label,
                      precision_names[training->precision], precision_names[usual]);
    }
    Gradients gradients = training->precision == PRECISION_FP16 ? GRADIENTS_FP16 : GRADIENTS_BF16;
    bool saves_memory =
        training->optimizer == OPTIMIZER_ADAM_BF16 || training->optimizer == OPTIMIZER_ADAM_8BIT;
    if (!saves_memory &&
        (scenario->job.stack.defaults.fp32_gradients || training->precision <= PRECISION_TF32)) {
        gradients = GRADIENTS_FP32;
    }
    DEFAULT_TO(training, gradients, gradients);
}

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

static bool resolve_images(Arena *arena, Scenario *scenario, Error *error) {
    const TrainingSpec *training = &scenario->job.training;
    if (GIVEN(training, seq_len)) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "training.seq_len",
                  "training.seq_len has no effect: the model takes images, so set training.image_size.");
    }
    if (GIVEN(training, tokens)) {
        return key_error(error, &training->origin, "tokens",
                         "the model takes images; give the job's length as samples or steps");
    }
    return scenario->job.model.type == MODEL_CNN ? resolve_pixels(arena, &scenario->job, error)
                                                 : resolve_patches(&scenario->job, error);
}

static void resolve_sequences(Arena *arena, Scenario *scenario) {
    int limit = scenario->job.model.transformer.max_seq_len;
    TrainingSpec *training = &scenario->job.training;
    if (!GIVEN(training, seq_len)) {
        training->seq_len = limit > 0 && limit < DEFAULT_SEQ_LEN ? limit : DEFAULT_SEQ_LEN;
        notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, "training.seq_len",
                  "Sequences of %d tokens (training.seq_len).", training->seq_len);
    }
    if (limit > 0 && training->seq_len > limit) {
        notes_add(arena, &scenario->notes, NOTE_WARNING, "training.seq_len",
                  "training.seq_len is %d, but the model was built for at most %d tokens.", training->seq_len,
                  limit);
    }
    if (GIVEN(training, image_size)) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "training.image_size",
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
    if (!takes_images(&job->model) && many_each && (double)batch * training->seq_len > MOST_TOKENS_IN_BATCH) {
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

static bool resolve_training(Arena *arena, Scenario *scenario, Error *error) {
    TrainingSpec *training = &scenario->job.training;
    const char *lengths[] = {"tokens", "samples", "steps", "epochs"};
    double values[] = {training->tokens, training->samples, training->steps, training->epochs};
    const char *stated = NULL;
    for (int i = 0; i < COUNT_OF(values); i++) {
        if (values[i] > 0 && stated) {
            return key_error(error, &training->origin, lengths[i],
                             "training.%s gives the job's length already; keep one of them", stated);
        }
        stated = values[i] > 0 ? lengths[i] : stated;
    }
    const Job *job = &scenario->job;
    if (!job->rl.enabled && !takes_images(&job->model)) {
        resolve_sequences(arena, scenario);
    } else if (!job->rl.enabled && !resolve_images(arena, scenario, error)) {
        return false;
    }
    if (job->software.layout != LAYOUT_NCHW && job->model.type != MODEL_CNN) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "software.layout",
                  "software.layout has no effect: only convolutions depend on it.");
    }
    resolve_precision(scenario);
    if (training->finetune != FINETUNE_FULL && !GIVEN(training, lora_rank)) {
        training->lora_rank = DEFAULT_LORA_RANK;
        notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, "training.lora_rank",
                  "Adapters of rank %d (training.lora_rank).", DEFAULT_LORA_RANK);
    }
    if (training->finetune == FINETUNE_FULL && GIVEN(training, lora_rank)) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "training.lora_rank",
                  "training.lora_rank has no effect unless training.finetune is lora or qlora.");
    }
    return job->rl.enabled || check_batch(job, error);
}

static const Node *write_training(Arena *arena, const Scenario *scenario) {
    const Job *job = &scenario->job;
    TrainingSpec training = job->training;
    double batch = (double)training.accumulation * training.micro_batch * job->parallel.data;
    if (training.global_batch == 0 && !job->parallel.search && batch <= MOST_SAMPLES_IN_BATCH) {
        training.global_batch = (int)batch;
    }
    training.accumulation = training.global_batch ? 0 : training.accumulation;
    training.seq_len = takes_images(&job->model) ? 0 : training.seq_len;
    if (job->rl.enabled) { /* these follow from the `rl` section */
        training.global_batch = training.image_size = 0;
    }
    const Node *map = keys_write(arena, &training_keys, &training);
    return job->parallel.search && !GIVEN(&training, recompute) ? tree_set(arena, map, "recompute", NULL)
                                                                : map;
}

const Section training_section = {"training",
                                  "The batch, the arithmetic and the length of the job.",
                                  &training_keys,
                                  offsetof(Scenario, job.training),
                                  .per_entry = true,
                                  .resolve = resolve_training,
                                  .write = write_training};
