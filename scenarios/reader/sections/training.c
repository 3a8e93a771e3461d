
#include "models/spec/optimizer.h"
#include "scenarios/reader/sections/section.h"

#define DEFAULT_LORA_RANK 16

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
    if (optimizer_traits(training->optimizer).master &&
        (scenario->job.stack.defaults.fp32_gradients || training->precision <= PRECISION_TF32)) {
        gradients = GRADIENTS_FP32;
    }
    DEFAULT_TO(training, gradients, gradients);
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
    if (job->software.layout != LAYOUT_NCHW && !model_traits(&job->model).convolves) {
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
    return true;
}

static const Node *write_training(Arena *arena, const Scenario *scenario) {
    const Job *job = &scenario->job;
    TrainingSpec training = job->training;
    double batch = (double)training.accumulation * training.micro_batch * job->parallel.data;
    if (training.global_batch == 0 && !job->parallel.search && batch <= MOST_SAMPLES_IN_BATCH) {
        training.global_batch = (int)batch;
    }
    training.accumulation = training.global_batch ? 0 : training.accumulation;
    training.seq_len = model_traits(&job->model).takes_sequences ? training.seq_len : 0;
    if (job->kind->batch_key) { /* these follow from the kind's own section */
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
