#include "models/jobs/generation/replica.h"

#include <math.h>

#define NO_ARITHMETIC PRECISION_COUNT

/* Bits include the scales: NVFP4 has 8 for 16 weights, and GPTQ and AWQ some 20 for 128. A GGUF file's are
 * its size over its weights. */
static const struct {
    double bits;
    Precision arithmetic; /* where the GPU has it; otherwise the weights are widened */
    bool whole_file;      /* the embeddings and the head are no wider */
} formats[FORMAT_COUNT] = {
    [FORMAT_BF16] = {16, NO_ARITHMETIC, true},     [FORMAT_FP16] = {16, NO_ARITHMETIC, true},
    [FORMAT_FP8] = {8, PRECISION_FP8, false},      [FORMAT_FP4] = {4.5, PRECISION_FP4, false},
    [FORMAT_INT8] = {8.2, NO_ARITHMETIC, false},   [FORMAT_INT4] = {4.16, NO_ARITHMETIC, false},
    [FORMAT_Q4_K_M] = {4.85, NO_ARITHMETIC, true}, [FORMAT_Q8_0] = {8.5, NO_ARITHMETIC, true},
};

static bool check_model(const Job *job, const Node *model, Error *error) {
    const TransformerSpec *spec = &job->model.transformer;
    ModelTraits traits = model_traits(&job->model);
    if (traits.form != FORM_TRANSFORMER || !traits.takes_text || spec->encoder_layers > 0) {
        return tree_error(error, model, "model",
                          "an inference engine runs a text model that is a decoder or an encoder alone, such "
                          "as llama-3.1-8b or bert-large");
    }
    return job->inference.task == TASK_EMBED || (spec->causal && spec->head == HEAD_LOGITS) ||
           key_error(error, &job->inference.origin, "task", "%s cannot generate tokens; use embed",
                     job->model.name);
}

static void follow_model(Arena *arena, Job *job, Notes *assumptions) {
    static const NumberFormat published[] = {[QUANTISED_NONE] = FORMAT_BF16,
                                             [QUANTISED_INT8] = FORMAT_INT8,
                                             [QUANTISED_INT4] = FORMAT_INT4,
                                             [QUANTISED_FP8] = FORMAT_FP8,
                                             [QUANTISED_FP4] = FORMAT_FP4};
    const TransformerSpec *spec = &job->model.transformer;
    InferenceSpec *inference = &job->inference;
    DEFAULT_TO(inference, task, spec->causal && spec->head == HEAD_LOGITS ? TASK_GENERATE : TASK_EMBED);
    if (!GIVEN(inference, weights) && spec->quantised != QUANTISED_NONE && !job->rl.origin.node) {
        inference->weights = published[spec->quantised];
        notes_add(arena, assumptions, NOTE_ASSUMED, "inference.weights",
                  "Weights in %s, as the model was published (inference.weights).",
                  number_format_names[inference->weights]);
    }
}

static void note_surprises(Arena *arena, const Job *job, Notes *notes) {
    const InferenceSpec *inference = &job->inference;
    const Device *device = &job->cluster.gpu;
    double longest = inference->prompt.max + (inference->task == TASK_GENERATE ? inference->output.max : 0);
    int context = job->model.transformer.max_seq_len;
    if (context > 0 && longest > context) {
        notes_add(arena, notes, NOTE_WARNING, "inference.prompt_tokens",
                  "A request may have %.0f tokens, but the model was built for at most %d.", longest,
                  context);
    }
    Precision arithmetic = formats[inference->weights].arithmetic;
    if (arithmetic != NO_ARITHMETIC && device->flops.per_s[arithmetic] <= 0) {
        notes_add(arena, notes, NOTE_REMARK, "inference.weights",
                  "The %s has no %s arithmetic, so such weights save only memory and its traffic.",
                  device->label, number_format_names[inference->weights]);
    }
    if (inference->weights == FORMAT_BF16 && device->flops.per_s[PRECISION_BF16] <= 0) {
        notes_add(arena, notes, NOTE_APPROXIMATED, "inference.weights",
                  "The %s has no bf16 arithmetic, so the weights are loaded as fp16.", device->label);
    }
}

bool generation_resolve(Arena *arena, Job *job, const Node *model, bool library, Notes *assumptions,
                        Notes *notes, Error *error) {
    job->inference.origin.path = "inference";
    follow_model(arena, job, assumptions);
    if (!check_model(job, model, error) ||
        !inference_resolve(arena, &job->inference, &job->cluster.gpu, library, assumptions, notes, error)) {
        return false;
    }
    job->input.loader = (DataLoader){.name = "synthetic", .synthetic = true};
    note_surprises(arena, job, notes);
    return true;
}

/* Training's layer builders make the operators, so the job is made to say what the engine does. */
static Job *engine_job(Arena *arena, const Job *job, const Replica *replica) {
    const InferenceEngine *engine = replica->engine;
    Job *own = arena_copy(arena, job, 1, sizeof *job);
    own->training =
        (TrainingSpec){.seq_len = 1, .micro_batch = 1, .precision = replica->wide, .weights = STORAGE_BF16};
    own->parallel = (ParallelSpec){.origin = job->parallel.origin,
                                   .data = 1,
                                   .tensor = replica->layout.tensor,
                                   .pipeline = 1,
                                   .context = 1,
                                   .expert = replica->layout.expert,
                                   .chunks = 1};
    AttentionKernel newest = attention_newest(replica->device);
    own->software = (SoftwareSpec){
        .attention = job_trains(job) ? (engine->attention < newest ? engine->attention : newest)
                                     : job->software.attention,
        .compile = engine->fused,
        .fused_norm = engine->fused,
        .collective_algorithm = job->software.collective_algorithm};
    own->stack.defaults.fused_norm = engine->fused;
    StackTuning *tuning = &own->stack.tuning;
    tuning->eager = tuning->compiled = (StackKernels){.pointwise_traffic = engine->times.pointwise_traffic,
                                                      .fused_pointwise = engine->fused,
                                                      .fused_rotary = engine->fused};
    tuning->matmul_time = 1;
    tuning->fused_projections = engine->fused;
    tuning->pads_vocabulary = true;
    return own;
}

static void choose_device(Arena *arena, const Job *job, const int *gpus, Replica *replica, Notes *notes) {
    replica->device = cluster_device(&job->cluster, gpus[0]);
    replica->memory_bytes = replica->device->memory_bytes;
    for (int rank = 1; job->cluster.other_gpus.count > 0 && rank < replica_ranks(replica->layout); rank++) {
        const Device *device = cluster_device(&job->cluster, gpus[rank]);
        if (device != replica->device) {
            notes_add(
                arena, notes, NOTE_APPROXIMATED, "cluster.other_gpus",
                "Every GPU generates at the pace of the one with the slowest memory, within the smallest.");
        }
        replica->memory_bytes = fmin(replica->memory_bytes, device->memory_bytes);
        replica->device =
            device->memory_bytes_per_s < replica->device->memory_bytes_per_s ? device : replica->device;
    }
}

bool replica_of(Arena *arena, const Job *job, ReplicaLayout layout, const int *gpus, Replica *replica,
                Notes *notes, Error *error) {
    const InferenceSpec *inference = &job->inference;
    *replica = (Replica){.inference = inference, .engine = inference->engine, .layout = layout};
    choose_device(arena, job, gpus, replica, notes);
    const double *rates = replica->device->flops.per_s;
    Precision arithmetic = formats[inference->weights].arithmetic;
    replica->wide = rates[PRECISION_BF16] >= rates[PRECISION_FP16] ? PRECISION_BF16 : PRECISION_FP16;
    replica->narrow = arithmetic != NO_ARITHMETIC && rates[arithmetic] > 0 ? arithmetic : replica->wide;
    replica->weight_bytes = formats[inference->weights].bits / 8;
    replica->plain_bytes = formats[inference->weights].whole_file ? replica->weight_bytes : 2;
    replica->value_bytes = formats[inference->kv_cache].bits / 8;
    replica->job = engine_job(arena, job, replica);
    if (!workload_check(arena, replica->job, notes, error)) {
        return false;
    }
    replica->one_token = replica_network(arena, replica, 1);
    return true;
}

Network replica_network(Arena *arena, const Replica *replica, double tokens) {
    BatchShape flat = {.sequences = 1,
                       .new_tokens = tokens,
                       .generates = replica->inference->task == TASK_GENERATE,
                       .served = true};
    return workload_network(arena, replica->job, replica->device, flat);
}

Groups replica_groups(ReplicaLayout layout, int first_participant, ReplicaAxis axis) {
    const int sizes[] = {[REPLICA_TENSOR] = layout.tensor,
                         [REPLICA_EXPERTS] = layout.expert,
                         [REPLICA_STAGES] = layout.pipeline};
    return groups_strided(first_participant, replica_ranks(layout),
                          axis == REPLICA_STAGES ? layout.tensor : 1, sizes[axis]);
}
