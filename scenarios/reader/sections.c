#include "scenarios/reader/sections.h"

#include <math.h>
#include <string.h>

#include "models/jobs/rl/layout.h"
#include "models/spec/job_names.h"
#include "models/workloads/cnn.h"
#include "scenarios/reader/rl_section.h"
#include "sim/base/integers.h"
#include "sim/base/names.h"

#define DEFAULT_SEQ_LEN 4096
#define DEFAULT_GLOBAL_BATCH 256
#define DEFAULT_LORA_RANK 16
#define DEFAULT_SEED 1
#define STEPS_WITH_JITTER 10
/* Four times the largest batches in use, which hold some 64 million tokens. */
#define MOST_TOKENS_IN_BATCH 268435456.0
#define MOST_SAMPLES_IN_BATCH 16777216

#define DEFAULT_TO(spec, field, value) ((spec)->field = GIVEN(spec, field) ? (spec)->field : (value))

/* A device of the cluster that lacks the type, or NULL. */
static const Device *lacking(const Cluster *cluster, Precision precision) {
    for (int kind = 0; kind <= cluster->other_gpus.count; kind++) {
        if (cluster_kind_device(cluster, kind)->flops.per_s[precision] <= 0) {
            return cluster_kind_device(cluster, kind);
        }
    }
    return NULL;
}

static bool resolve_software(Arena *arena, Scenario *scenario, Error *error) {
    Job *job = &scenario->job;
    SoftwareSpec *software = &job->software;
    if (!stack_read(arena, software->stack_name, software->tuning, &job->stack, error)) {
        return false;
    }
    const StackDefaults *defaults = &job->stack.defaults;
    DEFAULT_TO(software, compile, defaults->compile);
    DEFAULT_TO(software, fused_norm, defaults->fused_norm);
    DEFAULT_TO(software, chunked_loss, defaults->chunked_loss);
    DEFAULT_TO(software, overlap_data, defaults->overlap_data);
    DEFAULT_TO(software, overlap_tensor, defaults->overlap_tensor);
    const Device *oldest = &job->cluster.gpu;
    for (int kind = 1; kind <= job->cluster.other_gpus.count; kind++) {
        const Device *device = cluster_kind_device(&job->cluster, kind);
        oldest = attention_newest(device) < attention_newest(oldest) ? device : oldest;
    }
    AttentionKernel newest = attention_newest(oldest);
    DEFAULT_TO(software, attention, defaults->attention < newest ? defaults->attention : newest);
    /* flash3 also stands for cuDNN's kernel, which runs on every Blackwell card. */
    if (software->attention > newest && newest == ATTENTION_FLASH2 &&
        strcmp(oldest->architecture, "Blackwell") == 0) {
        notes_add(arena, &scenario->notes, NOTE_APPROXIMATED, "software.attention",
                  "software.attention: flash3 is simulated as flash2, since the %s lacks the units that make "
                  "it faster.",
                  oldest->label);
    } else if (software->attention > newest) {
        key_error_set(&scenario->impossible, ERROR_IMPOSSIBLE, &software->origin, "attention",
                      "the %s cannot run %s; use %s, or leave the key out", oldest->label,
                      attention_names[software->attention], attention_names[newest]);
    }
    return true;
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

static bool takes_images(const Model *model) {
    return model->type != MODEL_TRANSFORMER || model->transformer.patch_size > 0;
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

static bool resolve_input(Arena *arena, Scenario *scenario, Error *error) {
    Job *job = &scenario->job;
    if (!job->rl.enabled && !input_resolve(arena, &job->input, takes_images(&job->model), &job->cluster.host,
                                           &scenario->assumptions, &scenario->notes, error)) {
        return false;
    }
    const Dataset *dataset = &job->input.dataset;
    if (job->training.epochs > 0 && dataset->samples == 0) {
        return key_error(error, &job->training.origin, "epochs",
                         "needs the data set's size; add input: {dataset: {samples: N}}, or give "
                         "training.tokens");
    }
    if (job->input.dataset_node && job->input.loader.synthetic && job->training.epochs == 0) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "input.dataset",
                  "input.dataset has no effect without a loader or training.epochs.");
    }
    if (job->training.epochs > 0 && dataset->name && !GIVEN(dataset, samples)) {
        notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, "input.dataset",
                  "An epoch is %s's %.0f images (input.dataset).", dataset->name, dataset->samples);
    }
    return true;
}

static bool read_parallel(Arena *arena, const Node *node, Scenario *scenario, Error *error) {
    ParallelSpec *parallel = &scenario->job.parallel;
    if (node && node->kind == NODE_SCALAR && !names_equal(node->text, "auto")) {
        return tree_error(error, node, "parallel",
                          "expected auto, or a mapping such as {tensor: 2, zero: 1}, not '%.60s'",
                          node->text);
    }
    /* Learners are data-parallel unless they are told otherwise. */
    parallel->search =
        node ? node->kind == NODE_SCALAR || node->kind == NODE_NULL : !scenario->job.rl.enabled;
    parallel->origin.node = node;
    return keys_read(arena, &parallel_keys, parallel->search ? NULL : node, "parallel", parallel, error);
}

static bool resolve_parallel(Arena *arena, Scenario *scenario, Error *error) {
    (void)arena;
    (void)error;
    ParallelSpec *parallel = &scenario->job.parallel;
    DEFAULT_TO(parallel, tensor, 1);
    DEFAULT_TO(parallel, pipeline, 1);
    DEFAULT_TO(parallel, context, 1);
    DEFAULT_TO(parallel, expert, 1);
    DEFAULT_TO(parallel, chunks, 1);
    int left = job_training_gpus(&scenario->job) / parallel->tensor / parallel->pipeline / parallel->context;
    DEFAULT_TO(parallel, data, left > 0 ? left : 1);
    return true;
}

static bool resolve_simulation(Arena *arena, Scenario *scenario, Error *error) {
    (void)error;
    SimulationSpec *simulation = &scenario->job.simulation;
    const Job *job = &scenario->job;
    int steps = job->rl.rollout_steps > 0 ? rl_recorded_steps(job) : 1;
    DEFAULT_TO(simulation, steps,
               simulation->jitter > 0 && steps < STEPS_WITH_JITTER ? STEPS_WITH_JITTER : steps);
    DEFAULT_TO(simulation, seed, DEFAULT_SEED);
    DEFAULT_TO(simulation, fold, true);
    if (simulation->seed != DEFAULT_SEED && simulation->jitter == 0 && !rl_is_random(&job->rl)) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "simulation.seed",
                  "simulation.seed has no effect while simulation.jitter is 0.");
    }
    return true;
}

/* Also once it has a default, which a sweep replaces with one that suits all its points. */
static bool needs_global_batch(const Job *job) {
    return !job->rl.enabled && !GIVEN(&job->training, global_batch) && !GIVEN(&job->training, accumulation);
}

int64_t scenario_batch_multiple(const Scenario *scenario) {
    const Job *job = &scenario->job;
    int micro_batch = job->training.micro_batch ? job->training.micro_batch : 1;
    return needs_global_batch(job) ? (int64_t)job->parallel.data * micro_batch : 0;
}

bool batch_suiting_all(const int64_t *multiples, int count, const Origin *training, int *batch,
                       Error *error) {
    int64_t multiple = 1;
    for (int i = 0; i < count; i++) {
        int64_t own = multiples[i] ? multiples[i] : 1;
        multiple = own > MOST_SAMPLES_IN_BATCH ? own : least_common_multiple(multiple, own);
        if (multiple > MOST_SAMPLES_IN_BATCH) {
            return key_error(error, training, "global_batch",
                             "no batch within the limit of %d suits every cluster; give one, or accumulation",
                             MOST_SAMPLES_IN_BATCH);
        }
    }
    *batch = (int)multiple * (int)fmax(1, round(DEFAULT_GLOBAL_BATCH / (double)multiple));
    return true;
}

void scenario_default_batch(Arena *arena, Scenario *scenario, int batch) {

    if (!needs_global_batch(&scenario->job)) {
        return;
    }
    scenario->job.training.global_batch = batch;
    const char *key = "training.global_batch";
    scenario->assumptions = notes_without(arena, &scenario->assumptions, NOTE_ASSUMED, key);
    notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, key, "A global batch of %d (%s).", batch, key);
}

bool resolve_global_batch(Arena *arena, Scenarios *scenarios, Error *error) {
    int64_t *multiples = ARENA_NEW(arena, int64_t, scenarios->count);
    for (int i = 0; i < scenarios->count; i++) {
        multiples[i] = scenario_batch_multiple(&scenarios->items[i]);
    }
    int batch = 0;
    if (!batch_suiting_all(multiples, scenarios->count, &scenarios->items[0].job.training.origin, &batch,
                           error)) {
        return false;
    }
    for (int i = 0; i < scenarios->count; i++) {
        scenario_default_batch(arena, &scenarios->items[i], batch);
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
    training.seq_len = takes_images(&job->model) ? 0 : training.seq_len;
    if (job->rl.enabled) { /* these follow from the `rl` section */
        training.global_batch = training.image_size = 0;
    }
    const Node *map = keys_write(arena, &training_keys, &training);
    return job->parallel.search && !GIVEN(&training, recompute) ? tree_set(arena, map, "recompute", NULL)
                                                                : map;
}

/* While the plan is open, every key written would be pinned. */
static const Node *write_parallel(Arena *arena, const Scenario *scenario) {
    const ParallelSpec *parallel = &scenario->job.parallel;
    const Node *map = keys_write(arena, &parallel_keys, parallel);
    for (int i = 0; parallel->search && i < parallel_keys.count; i++) {
        const Key *key = &parallel_keys.keys[i];
        if (key->offset != offsetof(ParallelSpec, search) && !origin_given(&parallel->origin, key->offset)) {
            map = tree_set(arena, map, key->name, NULL);
        }
    }
    return map;
}

static const Node *write_software(Arena *arena, const Scenario *scenario) {
    SoftwareSpec software = scenario->job.software;
    software.stack_name = tree_scalar(arena, scenario->job.stack.name, true);
    const Node *map = keys_write(arena, &software_keys, &software);
    if (scenario->job.model.type == MODEL_TRANSFORMER) {
        return map;
    }
    if (scenario->job.model.type == MODEL_MLP) {
        return tree_set(arena, tree_set(arena, map, "layout", NULL), "attention", NULL);
    }
    map = cnn_layout_is_chosen(&scenario->job)
              ? tree_set(arena, map, "layout", tree_scalar(arena, "nhwc", true))
              : map;
    return tree_set(arena, map, "attention", NULL);
}

static const Node *write_input(Arena *arena, const Scenario *scenario) {
    return scenario->job.rl.enabled ? NULL : input_write(arena, &scenario->job.input);
}

static bool resolve_faults(Arena *arena, Scenario *scenario, Error *error) {
    (void)arena;
    return faults_resolve(&scenario->job.faults, &scenario->job.cluster, &scenario->impossible, error);
}

static bool read_economics(Arena *arena, const Node *node, Scenario *scenario, Error *error) {
    return economics_read(arena, node, &scenario->economics, error);
}

static bool resolve_economics(Arena *arena, Scenario *scenario, Error *error) {
    (void)error;
    economics_note_idle_keys(arena, &scenario->economics, &scenario->job, &scenario->notes);
    return true;
}

static const Node *write_economics(Arena *arena, const Scenario *scenario) {
    return economics_write(arena, &scenario->economics);
}

static bool read_reliability(Arena *arena, const Node *node, Scenario *scenario, Error *error) {
    return reliability_read(arena, node, &scenario->reliability, &scenario->notes, error);
}

static const Node *write_reliability(Arena *arena, const Scenario *scenario) {
    return scenario->reliability.enabled ? keys_write(arena, &reliability_keys, &scenario->reliability)
                                         : NULL;
}

const char *const memory_kind_names[] = {"total", "allocated", NULL};

static const Key measured_rows[] = {
    {KEY("step_time", KEY_NUMBER, MeasuredSpec, step_time_s), .unit = UNIT_SECONDS, .minimum = 1e-6,
     .maximum = 1e7, .help = "The time that one optimizer step really took."},
    {KEY("peak_memory", KEY_NUMBER, MeasuredSpec, peak_memory_bytes), .unit = UNIT_BYTES, .minimum = MIB,
     .maximum = 1e15, .help = "The most memory that one GPU really held."},
    {KEY("memory_kind", KEY_CHOICE, MeasuredSpec, memory_kind), .choices = memory_kind_names,
     .help = "What peak_memory counts: all that nvidia-smi shows (total, the default), or live tensors."},
    {KEY("source", KEY_TEXT, MeasuredSpec, source), .help = "Where the measurement comes from."},
};
static const KeyTable measured_keys = KEY_TABLE(MeasuredSpec, measured_rows);

static bool resolve_measured(Arena *arena, Scenario *scenario, Error *error) {
    (void)error;
    if (GIVEN(&scenario->measured, memory_kind) && !GIVEN(&scenario->measured, peak_memory_bytes)) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "measured.memory_kind",
                  "measured.memory_kind has no effect without measured.peak_memory.");
    }
    return true;
}

static const Node *write_measured(Arena *arena, const Scenario *scenario) {
    const Node *written = keys_write(arena, &measured_keys, &scenario->measured);
    return scenario->measured.peak_memory_bytes > 0 ? written : tree_set(arena, written, "memory_kind", NULL);
}

const Section scenario_sections[] = {
    {"software", "The training software and its options.", &software_keys, offsetof(Scenario, job.software),
     .per_entry = true, .hardware = true, .resolve = resolve_software, .write = write_software},
    {"rl", "Reinforcement learning: the environments, and the loop of acting and learning.", &rl_keys,
     offsetof(Scenario, job.rl), .per_entry = true, .read = rl_section_read, .resolve = rl_section_resolve,
     .write = rl_section_write},
    {"training", "The batch, the arithmetic and the length of the job.", &training_keys,
     offsetof(Scenario, job.training), .per_entry = true, .resolve = resolve_training,
     .write = write_training},
    {"input", "The data set, and the loader that brings it to the GPUs.", &input_keys,
     offsetof(Scenario, job.input), .per_entry = true, .resolve = resolve_input, .write = write_input},
    {"parallel", "How the job is split over the GPUs; by default auto, the fastest plan that fits.",
     &parallel_keys, offsetof(Scenario, job.parallel), .per_entry = true, .read = read_parallel,
     .resolve = resolve_parallel, .write = write_parallel},
    {"simulation", "How the simulator runs.", &simulation_keys, offsetof(Scenario, job.simulation),
     .hardware = true, .resolve = resolve_simulation},
    {"faults", "Slow GPUs and degraded links.", &faults_keys, offsetof(Scenario, job.faults),
     .per_entry = true, .resolve = resolve_faults},
    {"reliability", "Failures, checkpoints and restarts over the whole job.", &reliability_keys,
     offsetof(Scenario, reliability), .per_entry = true, .read = read_reliability,
     .write = write_reliability},
    {"economics", "Prices, electricity and the terms of owning.", &economics_keys,
     offsetof(Scenario, economics), .per_entry = true, .read = read_economics, .resolve = resolve_economics,
     .write = write_economics},
    {"measured", "What a real run gave. It never changes a prediction.", &measured_keys,
     .offset = offsetof(Scenario, measured), .resolve = resolve_measured, .write = write_measured},
};
const int scenario_section_count = COUNT_OF(scenario_sections);
