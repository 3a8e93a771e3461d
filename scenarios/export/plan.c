#include "scenarios/export/plan.h"

#include <math.h>
#include <string.h>

#include "models/parallel/step/schedule.h"
#include "models/spec/sharding.h"
#include "models/workloads/workload.h"
#include "sim/base/text.h"

typedef struct {
    Arena *arena;
    const Node *document;
} Plan;

static void put(Plan *plan, const char *key, const char *value) {
    plan->document = tree_set(plan->arena, plan->document, key, tree_scalar(plan->arena, value, false));
}

static void put_count(Plan *plan, const char *key, long long value) {
    put(plan, key, arena_format(plan->arena, "%lld", value));
}

static void put_flag(Plan *plan, const char *key, bool value) {
    put(plan, key, value ? "true" : "false");
}

const Node *plan_document(Arena *arena, const Scenario *scenario) {
    const Job *job = &scenario->job;
    Plan plan = {arena, scenario_write(arena, scenario)};
    put(&plan, "training.weights", storage_names[job->training.weights]);
    put_flag(&plan, "software.overlap_data", job_overlaps_data(job));
    put_flag(&plan, "training.fused_optimizer", job->training.fused_optimizer);
    put_flag(&plan, "training.packing", job->training.packing);
    if (job->training.finetune != FINETUNE_FULL) {
        put(&plan, "training.lora_targets", lora_targets_names[job->training.lora_targets]);
        put(&plan, "training.lora_dropout", arena_format(arena, "%g", job->training.lora_dropout));
    }
    return plan.document;
}

static void derive_batch(Plan *plan, const Job *job) {
    const TrainingSpec *training = &job->training;
    Pipeline pipeline = pipeline_of(job);
    double tokens = (double)training->global_batch * training->seq_len;
    put_count(plan, "training.accumulation", pipeline.micro_batches);
    put_count(plan, "derived.tokens_per_pass", (long long)training->micro_batch * training->seq_len);
    put_count(plan, "derived.tokens_per_step", (long long)tokens);
    if (training->tokens > 0 && tokens > 0) {
        put_count(plan, "training.steps", (long long)ceil(training->tokens / tokens));
    } else if (training->samples > 0) {
        put_count(plan, "training.steps", (long long)ceil(training->samples / training->global_batch));
    }
    plan->document = tree_set(plan->arena, plan->document, "training.samples", NULL);
    /* Megatron wants the last group of micro-batches to fill the pipeline too. */
    int group = pipeline.stages;
    while (pipeline.chunks > 1 && group < pipeline.micro_batches && pipeline.micro_batches % group &&
           pipeline.micro_batches % group < pipeline.stages) {
        group++;
    }
    if (group != pipeline.stages) {
        put_count(plan, "derived.group_of_passes", group);
    }
}

static void derive_sharding(Plan *plan, const Job *job) {
    const ParallelSpec *parallel = &job->parallel;
    const TrainingSpec *training = &job->training;
    int replicas = parallel->data * parallel->context;
    int shards = parallel->zero && parallel->shard_group ? parallel->shard_group : replicas;
    int degree = parallel->zero && shards >= parallel->context ? shards / parallel->context : 1;
    bool is_fsdp = job->software.sharding == SHARDING_FSDP;
    put_count(plan, "derived.replica_groups", replicas / shards);
    put_count(plan, "derived.shard_degree", degree);
    put_count(plan, "derived.replicate_degree", parallel->data / degree);
    put_flag(plan, "derived.needs_mesh",
             is_fsdp && (parallel->tensor * parallel->context > 1 || shards < replicas));
    put_flag(plan, "derived.syncs_each_pass", !job->stack.tuning.defers_sharded_reduction);
    /* With mixed precision, accelerate would widen the weights that FSDP shards. */
    bool stays_narrow = is_fsdp && parallel->zero >= 2 && training->finetune == FINETUNE_FULL &&
                        training->weights != STORAGE_FP32 && training->optimizer != OPTIMIZER_ADAM;
    put_flag(plan, "derived.mixed_precision", job_element_bytes(job) < 4 && !stays_narrow);
}

/* A Python list with a 1 for each layer whose letter in the repeated `pattern` is `letter`. */
static const char *layer_list(Arena *arena, const char *pattern, int layers, char letter) {
    TextBuilder list = {0};
    for (int i = 0; i < layers; i++) {
        text_append(arena, &list, i ? "," : "[");
        text_append(arena, &list, pattern[(size_t)i % strlen(pattern)] == letter ? "1" : "0");
    }
    return arena_format(arena, "%s]", text_of(&list));
}

static void derive_model(Plan *plan, const TransformerSpec *model, int seq_len) {
    Arena *arena = plan->arena;
    put_count(plan, "model.max_seq_len", model->max_seq_len > seq_len ? model->max_seq_len : seq_len);
    put_count(plan, "derived.plain_head_dim", model->head_dim - model->rope_dim);
    put(plan, "derived.window", arena_format(arena, "%d,0", model->sliding_window - 1));
    if (model->mixers) {
        put(plan, "derived.window_layers", layer_list(arena, model->mixers, model->layers, 'W'));
    } else if (model->full_attention_every) {
        put_count(plan, "derived.window_layers", model->full_attention_every);
    }
    if (model->feed_forwards) {
        put(plan, "derived.expert_layers", layer_list(arena, model->feed_forwards, model->layers, 'E'));
    } else if (model->dense_layers) {
        put(plan, "derived.expert_layers",
            arena_format(arena, "[0]*%d+[1]*%d", model->dense_layers, model->layers - model->dense_layers));
    }
    put_count(plan, "derived.dense_ffn",
              model->dense_ffn && (model->dense_layers || model->feed_forwards) ? model->dense_ffn
                                                                                : model->ffn);
}

/* The layers of each pipeline slot, exactly as they were simulated: as Megatron's layout, unless they are all
 * equal, and as torchtitan's modules. */
static void derive_split(Plan *plan, const Job *job) {
    Arena *arena = plan->arena;
    Pipeline pipeline = pipeline_of(job);
    Network network = workload_network(arena, job, &job->cluster.gpu, workload_micro_batch(job));
    const int *boundaries = schedule_boundaries(arena, pipeline, &network, job->stack.tuning.balances_stages);
    int slots = pipeline.stages * pipeline.chunks, layers = network.layers.count - 2 * network.has_ends;
    Node *modules = tree_new(arena, NODE_LIST);
    TextBuilder layout = {0}, counts = {0};
    bool is_even = true;
    for (int slot = 0; slot < slots; slot++) {
        int first = slot ? boundaries[slot] - network.has_ends : 0;
        int end = slot + 1 < slots ? boundaries[slot + 1] - network.has_ends : layers;
        TextBuilder names = {0};
        text_append(arena, &names, slot ? "" : ",tok_embeddings");
        for (int layer = first; layer < end; layer++) {
            text_append(arena, &names, arena_format(arena, ",layers.%d", layer));
        }
        text_append(arena, &names, slot + 1 < slots ? "" : ",norm,lm_head");
        tree_add(arena, modules, NULL, tree_scalar(arena, text_of(&names) + (names.count > 0), true));
        text_append(arena, &layout, slot ? "|" : "E");
        text_append(arena, &layout, end > first ? arena_format(arena, "t*%d", end - first) : "");
        text_append(arena, &counts, arena_format(arena, "%s%d", slot ? ", " : "", end - first));
        is_even = is_even && (end - first) * slots == layers;
    }
    plan->document = tree_set(arena, plan->document, "derived.modules", modules);
    put(plan, "derived.layers_of_stages", text_of(&counts));
    if (!is_even) {
        put(plan, "derived.layout", arena_format(arena, "%sL", text_of(&layout)));
    }
}

const Node *plan_with_derived(Arena *arena, const Node *document, const Job *job) {
    Plan plan = {arena, document};
    derive_batch(&plan, job);
    derive_sharding(&plan, job);
    if (job->model.type == MODEL_TRANSFORMER) {
        derive_model(&plan, &job->model.transformer, job->training.seq_len);
    }
    if (job->parallel.pipeline > 1) {
        derive_split(&plan, job);
    }
    return plan.document;
}
