#include "models/spec/optimizer.h"
#include "models/spec/weights.h"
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
    Precision usual =
        GIVEN(training, weights) && training->weights == STORAGE_FP16 ? PRECISION_FP16 : PRECISION_BF16;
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
}

/* The optimizer, the stored weights and the gradients each default to what suits the others. */
static bool resolve_types(Job *job, Error *error) {
    TrainingSpec *training = &job->training;
    const Stack *stack = &job->stack;
    bool wide = job_element_bytes(job) == 4, full = training->finetune == FINETUNE_FULL;
    if (full && training->weights >= STORAGE_FP8) {
        return key_error(error, &training->origin, "weights",
                         "only frozen weights are stored in %s; use training.finetune: lora, or "
                         "training.precision: %s for "
                         "the products alone",
                         storage_names[training->weights], storage_names[training->weights]);
    }
    if (wide && GIVEN(training, weights) && training->weights != STORAGE_FP32) {
        return key_error(error, &training->origin, "weights",
                         "%s arithmetic needs fp32 weights; set training.precision too",
                         precision_names[training->precision]);
    }
    /* fp16 underflows without fp32 weights to update. */
    bool narrow = !wide && (GIVEN(training, weights) ? training->weights != STORAGE_FP32
                                                     : training->precision != PRECISION_FP16);
    DEFAULT_TO(training, optimizer,
               full && narrow && !stack->defaults.master_weights ? OPTIMIZER_ADAM_BF16 : OPTIMIZER_ADAM);
    bool master = optimizer_traits(training->optimizer).master;
    Storage half = training->precision == PRECISION_FP16 ? STORAGE_FP16 : STORAGE_BF16;
    DEFAULT_TO(training, weights,
               wide || (full && master && stack->tuning.casts_master_weights) ? STORAGE_FP32 : half);
    DEFAULT_TO(training, autocast, true);
    const bool fused[] = {[FUSED_WHEN_COMPILED] = job->software.compile,
                          [FUSED_UNLESS_NAMED] = !GIVEN(training, optimizer),
                          [FUSED_ALWAYS] = true};
    DEFAULT_TO(training, fused_optimizer, fused[stack->defaults.fused_optimizer]);
    training->fp32_adapters = !full && training->optimizer != OPTIMIZER_ADAM_BF16 &&
                              (training->weights == STORAGE_FP32 ||
                               (stack->tuning.fp32_adapters && (master || stack->tuning.library_models)));
    /* Where a stack casts its weights for each use, a gradient has the type of its weight. */
    bool fp32_gradients = job_trained_bytes(job) == 4 ? master || !wide
                                                      : master && stack->defaults.fp32_gradients &&
                                                            !stack->tuning.casts_master_weights;
    DEFAULT_TO(training, gradients,
               fp32_gradients         ? GRADIENTS_FP32
               : half == STORAGE_FP16 ? GRADIENTS_FP16
                                      : GRADIENTS_BF16);
    return true;
}

static bool resolve_offload(Arena *arena, Job *job, Error *error) {
    TrainingSpec *training = &job->training;
    const Node *node = training->offload_node;
    const Key *row = keys_find(&training_keys, "offload", NULL);
    Key word = *row;
    word.type = KEY_CHOICE;
    training->offloads_activations = !node && job->stack.defaults.offloads_activations;
    bool is_list = node && node->kind == NODE_LIST;
    for (int i = 0; node && i < (is_list ? node->children.count : 1); i++) {
        int index = 0;
        if (!keys_read_value(arena, &word, is_list ? node->children.items[i] : node, "training.offload",
                             &index, error)) {
            return false;
        }
        if (index > OFFLOAD_ALL) {
            training->offloads_activations = true;
        } else if (index > (int)training->offload) {
            training->offload = (Offload)index;
        }
    }
    return true;
}

static const Node *write_offload(Arena *arena, const TrainingSpec *training) {
    const Node *state = tree_scalar(arena, offload_names[training->offload], true);
    const Node *activations = tree_scalar(arena, offload_names[OFFLOAD_ALL + 1], true);
    if (!training->offloads_activations || training->offload == OFFLOAD_NONE) {
        return training->offloads_activations ? activations : state;
    }
    Node *list = tree_new(arena, NODE_LIST);
    tree_add(arena, list, NULL, state);
    tree_add(arena, list, NULL, activations);
    return list;
}

static bool has_masters(const Job *job) {
    return optimizer_traits(job->training.optimizer).master && job_trained_bytes(job) < 4;
}

static void note_idle_keys(Arena *arena, Scenario *scenario) {
    const Job *job = &scenario->job;
    const TrainingSpec *training = &job->training;
    const SoftwareSpec *software = &job->software;
    ModelTraits model = model_traits(&job->model);
    bool full = training->finetune == FINETUNE_FULL, varies = training->lengths.deviation > 0;
    bool built = model.form == FORM_TRANSFORMER;
    const char *adapters = "training.finetune is lora or qlora",
               *spread = "training.lengths vary, without training.packing";
    const struct {
        bool idle;
        const char *key, *unless;
    } rows[] = {
        {GIVEN(training, lora_rank) && full, "training.lora_rank", adapters},
        {GIVEN(training, lora_targets) && full, "training.lora_targets", adapters},
        {GIVEN(training, lora_dropout) && full, "training.lora_dropout", adapters},
        {GIVEN(training, fp8_scaling) && training->precision != PRECISION_FP8, "training.fp8_scaling",
         "training.precision is fp8"},
        {GIVEN(training, fused_optimizer) && !training->fused_optimizer && has_masters(job),
         "training.fused_optimizer", "the optimizer keeps no master weights, as those that do are fused"},
        {training->attention_precision == ATTENTION_IN_FP8 &&
             !(built && attention_takes_fp8(&job->cluster.gpu, software->attention)),
         "training.attention_precision", "a transformer runs software.attention: flash3 on a GPU with FP8"},
        {training->padding_free && (!varies || training->packing), "training.padding_free", spread},
        {training->group_by_length && (!varies || training->packing), "training.group_by_length", spread},
        {training->packing && !training->lengths_node, "training.packing",
         "training.lengths is given: every sequence is full already"},
        {GIVEN(software, liger) && software->liger && !built, "software.liger",
         "the model is one of rigsim's transformers"},
        {GIVEN(software, expert_dispatch) && !(built && job->model.transformer.experts),
         "software.expert_dispatch", "the model has experts"},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].idle) {
            notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, rows[i].key, "%s has no effect unless %s.",
                      rows[i].key, rows[i].unless);
        }
    }
}

static bool check_combinations(const Job *job, Error *error) {
    const TrainingSpec *training = &job->training;
    ModelTraits model = model_traits(&job->model);
    bool text = model.form == FORM_TRANSFORMER && model.takes_text;
    const struct {
        bool broken;
        const char *key, *text;
    } rules[] = {
        {!training->autocast && (training->finetune != FINETUNE_QLORA || training->weights != STORAGE_FP32),
         "autocast",
         "false needs training.finetune: qlora and training.weights: fp32; for a whole model in fp32, set "
         "training.precision"},
        {training->finetune == FINETUNE_QLORA && training->weights >= STORAGE_FP8, "weights",
         "under qlora this is the type of the layers that are not in 4 bits; use fp32, bf16 or fp16"},
        {training->lengths_node && !text, "lengths", "only a language model's samples vary in length"},
        {training->objective == OBJECTIVE_DPO && !(text && job->model.transformer.head == HEAD_LOGITS),
         "objective", "dpo needs a language model with logits"},
        {training->precision == PRECISION_FP4 && model.form != FORM_TRANSFORMER, "precision",
         "fp4 is simulated only for a transformer's blocks; use bf16"},
    };
    for (int i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].broken) {
            return key_error(error, &training->origin, rules[i].key, "%s", rules[i].text);
        }
    }
    return true;
}

static bool resolve_lengths(Arena *arena, Scenario *scenario, Error *error) {
    TrainingSpec *training = &scenario->job.training;
    Notes *assumptions = &scenario->assumptions;
    if (!lengths_read(arena, training->lengths_node, "training.lengths", &training->lengths, assumptions,
                      error)) {
        return false;
    }
    if (training->lengths.max >= training->seq_len) { /* no sample reaches a maximum beyond that cut */
        *assumptions = notes_without(arena, assumptions, NOTE_ASSUMED, "training.lengths.max");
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
    if (job->software.layout != LAYOUT_NCHW && !model_traits(&job->model).convolves) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "software.layout",
                  "software.layout has no effect: only convolutions depend on it.");
    }
    resolve_precision(scenario);
    if (!resolve_types(&scenario->job, error) || !resolve_offload(arena, &scenario->job, error) ||
        !check_combinations(job, error) ||
        (training->lengths_node && !resolve_lengths(arena, scenario, error))) {
        return false;
    }
    if (training->finetune != FINETUNE_FULL && !GIVEN(training, lora_rank)) {
        training->lora_rank = DEFAULT_LORA_RANK;
        notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, "training.lora_rank",
                  "Adapters of rank %d (training.lora_rank).", DEFAULT_LORA_RANK);
    }
    if (job->stack.defaults.fused_optimizer == FUSED_UNLESS_NAMED && !GIVEN(training, fused_optimizer) &&
        !has_masters(job) && training->finetune == FINETUNE_FULL) {
        notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, "training.fused_optimizer",
                  "%s (training.fused_optimizer).",
                  training->fused_optimizer ? "The Trainer's default update, adamw_torch_fused"
                                            : "An update that is not fused, as with adamw_torch");
    }
    note_idle_keys(arena, scenario);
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
    training.offload_node = write_offload(arena, &training);
    training.lengths_node = lengths_write(arena, &training.lengths);
    const Node *map = keys_write(arena, &training_keys, &training);
    /* The keys from `weights` on concern few jobs, and their defaults follow from the rest. */
    for (const Key *key = keys_find(&training_keys, "weights", NULL);
         key < training_keys.keys + training_keys.count; key++) {
        map = origin_given(&training.origin, key->offset) ? map : tree_set(arena, map, key->name, NULL);
    }
    /* Written out, the optimizer is named, which would change this default. */
    if (job->stack.defaults.fused_optimizer != FUSED_UNLESS_NAMED && !GIVEN(&training, fused_optimizer)) {
        map = tree_set(arena, map, "fused_optimizer", NULL);
    }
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
