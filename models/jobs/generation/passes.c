#include "models/jobs/generation/passes.h"

#include <math.h>

#include "models/kernels/decode.h"
#include "models/kernels/roofline.h"
#include "models/spec/workloads/transformer_layers.h"
#include "models/workforce/workforce.h"

#define RUNGS 96                       /* of the ladder 1, 1.5, 2, 3, 4, 6... tokens */
#define GRAPH_STEP 8                   /* graphs are recorded for 1, 2, 4 and multiples of this */
#define OWN_ALL_REDUCE_BYTES (8 * MIB) /* up to here engines use a kernel of their own, on direct links */
#define CAST_BYTES 3                   /* to read an activation and write it narrow */
#define LEAST_STRETCH 0.05

const TransferOp replica_transfers[REPLICA_AXES] = {[REPLICA_TENSOR] = TRANSFER_ALL_REDUCE,
                                                    [REPLICA_EXPERTS] = TRANSFER_ALL_TO_ALL,
                                                    [REPLICA_STAGES] = TRANSFER_SEND_RECV};

/* All the layers, or the head, for some count of tokens. */
typedef struct {
    KernelTotal products, other;
    TrafficTotal traffic[REPLICA_AXES];
    double gpu_s, launch_s;
} Rung;

typedef struct {
    Rung *rungs[RUNGS]; /* NULL until it is needed */
    void (*fill)(const PassCosts *costs, double tokens, Rung *rung);
} Ladder;

typedef struct {
    AttentionShape shape;
    double layers;
    KernelCost cached_token;
} AttentionLayers;

struct PassCosts {
    Arena *arena;
    const Replica *replica;
    const EngineTimes *times;
    PassExtras extras;
    Fabric *fabric;
    Footprint footprints[REPLICA_AXES];
    Ladder body, head;
    ARRAY(AttentionLayers) attention;
    KernelCost state; /* of a decoding request, in the recurrent layers */
};

static void add_cost(KernelTotal *total, KernelCost cost, double times) {
    total->seconds += times * cost.seconds;
    total->memory_s += times * cost.seconds * cost.memory_bound;
    total->flops += times * cost.flops;
    total->bytes += times * cost.bytes;
}

static void add_kernels(KernelTotal *total, const KernelTotal *more, double times) {
    total->seconds += times * more->seconds;
    total->memory_s += times * more->memory_s;
    total->flops += times * more->flops;
    total->bytes += times * more->bytes;
}

static void add_traffic(TrafficTotal *total, const TrafficTotal *more, double times) {
    for (int axis = 0; axis < REPLICA_AXES; axis++) {
        total[axis].seconds += times * more[axis].seconds;
        total[axis].count += times * more[axis].count;
        total[axis].bytes += times * more[axis].bytes;
    }
}

static double launch_s(const PassCosts *costs) {
    return costs->replica->inference->cuda_graphs ? costs->times->launch_s : costs->times->eager_launch_s;
}

static void run_kernel(const PassCosts *costs, Rung *rung, KernelTotal *total, KernelCost cost,
                       double launches, double times) {
    /* A kernel's floor was measured on its own. Among others, and in a graph, it is the engine's. */
    double fixed_s = launches * costs->times->kernel_s - costs->replica->device->efficiency.kernel_floor_s;
    add_cost(total, cost, times);
    total->seconds += times * fixed_s;
    rung->gpu_s += times * (cost.seconds + fixed_s);
    rung->launch_s += times * launches * launch_s(costs);
}

static void run_stream(const PassCosts *costs, Rung *rung, double bytes, double launches, double times) {
    run_kernel(costs, rung, &rung->other, memory_cost(costs->replica->device, bytes / launches), 1,
               times * launches);
}

static void run_product(const PassCosts *costs, Rung *rung, MatmulShape shape, bool plain, double times) {
    const Replica *replica = costs->replica;
    shape.precision = plain ? replica->wide : replica->narrow;
    bool narrow = shape.precision != replica->wide;
    StoredWeights weights = {
        .bytes = plain ? replica->plain_bytes : replica->weight_bytes,
        .unit_bytes_per_s = costs->times->unit_bytes_per_s,
        .arithmetic_time = costs->times->matmul_time * (narrow ? costs->times->narrow_matmul_time : 1),
        .memory_time = costs->times->weight_read_time,
    };
    weights.unpacking_bytes = !narrow && weights.bytes < 2 ? costs->times->unpacking_bytes : 0;
    weights.arithmetic_time /=
        replica->engine->fp16_sums && replica->device->halves_fp32_accumulation ? 2 : 1;
    if (narrow) {
        run_stream(costs, rung,
                   shape.batch * shape.m * shape.k * CAST_BYTES * costs->times->pointwise_traffic, 1, times);
    }
    run_kernel(costs, rung, &rung->products, stored_matmul_cost(replica->device, shape, &weights),
               1 + (plain ? 0 : costs->extras.product_launches), times);
}

static void run_transfer(const PassCosts *costs, Rung *rung, ReplicaAxis axis, double bytes, double times) {
    const Footprint *footprint = &costs->footprints[axis];
    if (footprint->shape.members < 2) {
        return;
    }
    TransferCost cost =
        transfer_cost(costs->fabric, footprint, (Transfer){.op = replica_transfers[axis], .amount = bytes},
                      costs->replica->job->software.collective_algorithm);
    bool own_kernel = axis == REPLICA_TENSOR && bytes <= OWN_ALL_REDUCE_BYTES &&
                      footprint->shape.nodes == 1 &&
                      (footprint->shape.route == ROUTE_PEER ||
                       (footprint->shape.members == 2 && footprint->shape.route == ROUTE_PCIE));
    double seconds = cost.latency_s * (own_kernel ? costs->times->small_all_reduce_latency : 1) +
                     cost.transfer_s * costs->times->collective_time;
    rung->traffic[axis].seconds += times * seconds;
    rung->traffic[axis].count += times;
    rung->traffic[axis].bytes += times * bytes;
    rung->gpu_s += times * seconds;
    rung->launch_s += times * costs->times->collective_launch_s;
}

static void run_operator(const PassCosts *costs, Rung *rung, const Operator *step, double times) {
    bool fused = costs->replica->engine->fused;
    if (step->product) {
        run_product(costs, rung, *step->product, step->plain, times);
    } else if (step->attention) {
        /* Only what its kernels take when they have nothing to do. */
        run_stream(costs, rung, 0, step->attention->kernel != ATTENTION_UNFUSED ? 1 : fused ? 4 : 8, times);
    } else if (step->kind == OPERATOR_KERNEL && step->cost.flops == 0) {
        run_stream(costs, rung, step->cost.bytes, fused ? 1 : step->launches, times);
    } else if (step->kind == OPERATOR_KERNEL) {
        run_kernel(costs, rung, &rung->other, step->cost, step->launches, times);
    } else if (step->kind == OPERATOR_COLLECTIVE || step->kind == OPERATOR_START) {
        run_transfer(costs, rung, step->axis == AXIS_EXPERT ? REPLICA_EXPERTS : REPLICA_TENSOR, step->bytes,
                     times * step->share);
    }
}

/* How often the layer at `index` occurs, if this is the first time; otherwise 0. */
static int occurrences(const Network *network, int index) {
    int count = 0;
    for (int i = 0; i < network->layers.count; i++) {
        if (network->layers.items[i] == network->layers.items[index] && count++ == 0 && i < index) {
            return 0;
        }
    }
    return count;
}

static void fill_body(const PassCosts *costs, double tokens, Rung *rung) {
    Network network = replica_network(costs->arena, costs->replica, tokens);
    for (int i = 0; i < network.layers.count; i++) {
        const Operators *operators = &network.layers.items[i]->forward;
        int times = occurrences(&network, i);
        for (int k = 0; times > 0 && k < operators->count; k++) {
            if (i < network.layers.count - 1 || !operators->items[k].product) {
                run_operator(costs, rung, &operators->items[k], times);
            }
        }
    }
    run_transfer(costs, rung, REPLICA_STAGES, network.layers.items[0]->output_bytes,
                 costs->replica->layout.pipeline - 1);
}

static void fill_head(const PassCosts *costs, double requests, Rung *rung) {
    const Replica *replica = costs->replica;
    const Operators *operators =
        &replica->one_token.layers.items[replica->one_token.layers.count - 1]->forward;
    for (int k = 0; k < operators->count; k++) {
        if (operators->items[k].product) {
            MatmulShape shape = *operators->items[k].product;
            shape.m = requests;
            run_product(costs, rung, shape, true, 1);
        }
    }
    if (replica->inference->task == TASK_GENERATE) {
        double logits = requests * replica->job->model.transformer.vocab;
        /* Gathering 16-bit logits moves as much as an all-reduce of half their bytes. */
        run_transfer(costs, rung, REPLICA_TENSOR, logits, 1);
        run_stream(costs, rung, logits * costs->times->logit_bytes, 4, 1);
    }
}

static const Rung *rung_at(const PassCosts *costs, Ladder *ladder, int index) {
    if (!ladder->rungs[index]) {
        ladder->rungs[index] = ARENA_NEW(costs->arena, Rung, 1);
        ladder->fill(costs, ldexp(index % 2 ? 1.5 : 1, index / 2), ladder->rungs[index]);
    }
    return ladder->rungs[index];
}

/* Adds `times` passes of `tokens` to `sum`, from the rungs on either side. Only its times, unless `whole`. */
static void climb(PassCosts *costs, Ladder *ladder, double tokens, double times, bool whole, Rung *sum) {
    int exponent = 0;
    double place = 4 * frexp(fmax(1, tokens), &exponent) - 2;
    double above = place - floor(place);
    for (int side = 0; side <= (above > 0); side++) {
        const Rung *rung = rung_at(costs, ladder, 2 * (exponent - 1) + (int)place + side);
        double weight = times * (side ? above : 1 - above);
        sum->gpu_s += weight * rung->gpu_s;
        sum->launch_s += weight * rung->launch_s;
        if (whole) {
            add_kernels(&sum->products, &rung->products, weight);
            add_kernels(&sum->other, &rung->other, weight);
            add_traffic(sum->traffic, rung->traffic, weight);
        }
    }
}

static KernelCost cached_token_cost(const PassCosts *costs, const AttentionShape *shape) {
    const Replica *replica = costs->replica;
    const TransformerSpec *spec = &replica->job->model.transformer;
    bool unfused = shape->kernel == ATTENTION_UNFUSED;
    DecodeAttention decode = {shape->heads, unfused ? shape->heads : shape->kv_heads, shape->head_dim,
                              shape->value_dim, .unit_bytes_per_s = costs->times->unit_bytes_per_s};
    decode.key_bytes = decode.kv_heads * (decode.head_dim + decode.value_dim) * replica->value_bytes;
    if (spec->kv_rank) {
        /* The projections are folded into the queries, which then all attend to the one latent vector. */
        decode.kv_heads = 1;
        decode.head_dim = spec->kv_rank + spec->rope_dim;
        decode.value_dim = spec->kv_rank;
        decode.key_bytes = decode.head_dim * replica->value_bytes;
    }
    KernelCost cost = decode_attention_cost(replica->device, decode);
    cost.seconds *= unfused ? costs->times->unfused_cache_time : costs->times->cache_read_time;
    return cost;
}

static void find_attention(PassCosts *costs) {
    const Replica *replica = costs->replica;
    const Network *network = &replica->one_token;
    for (int i = 0; i < network->layers.count; i++) {
        const Operators *operators = &network->layers.items[i]->forward;
        int layers = occurrences(network, i);
        for (int k = 0; layers > 0 && k < operators->count; k++) {
            if (operators->items[k].attention) {
                AttentionShape shape = *operators->items[k].attention;
                shape.precision = replica->value_bytes < 2 ? PRECISION_FP8 : replica->wide;
                ARRAY_PUSH(costs->arena, &costs->attention,
                           (AttentionLayers){shape, layers, cached_token_cost(costs, &shape)});
            }
        }
    }
    double state_bytes = transformer_cache_bytes(&replica->job->model.transformer, 0,
                                                 network->layers.count - 2, replica->layout.tensor, 0, 0);
    costs->state = (KernelCost){2 * state_bytes / sustained_rates(replica->device).bytes_per_s,
                                .bytes = 2 * state_bytes, .memory_bound = 1};
}

/* The prompts of a pass are taken as equal, with as many scores in all. */
static void attend_to_prompts(const PassCosts *costs, const AttentionLayers *layers,
                              const Iteration *iteration, KernelTotal *total) {
    const Device *device = costs->replica->device;
    AttentionShape shape = layers->shape;
    double seen = iteration->prompt_scores / iteration->prompt_tokens;
    shape.batch = iteration->prompts;
    shape.queries = iteration->prompt_tokens / iteration->prompts;
    shape.keys = shape.causal ? seen + shape.queries / 2 : 2 * seen;
    bool fused = shape.kernel != ATTENTION_UNFUSED;
    if (fused && !costs->replica->engine->own_attention) {
        shape.window = shape.window < shape.keys ? shape.window : 0;
        KernelCost cost = attention_cost(device, shape);
        cost.seconds = (cost.seconds - device->efficiency.kernel_floor_s) * costs->times->attention_time;
        add_cost(total, cost, layers->layers);
        return;
    }
    /* Unfused, no mask saves any work, but a piece sees only the keys up to its own. */
    int piece = costs->replica->engine->piece_tokens;
    shape.keys = shape.causal && piece > 0 ? fmin(shape.keys, seen + piece / 2.0) : shape.keys;
    shape.keys = fused && shape.window > 0 ? fmin(shape.keys, shape.window + piece) : shape.keys;
    double scores = shape.heads * iteration->prompt_tokens * shape.keys;
    SustainedRates rates = sustained_rates(device);
    KernelCost work = {.flops = 2 * scores * (shape.head_dim + shape.value_dim),
                       .bytes = fused ? 0 : scores * costs->times->score_bytes};
    work.seconds =
        work.flops * costs->times->attention_time /
        (datasheet_flops_per_s(device, costs->replica->wide) * rates.clock * device->efficiency.matmul_16bit);
    add_cost(total, roofline_join(device, rates, work), layers->layers);
}

static void attend(const PassCosts *costs, const Iteration *iteration, KernelTotal totals[PURPOSE_COUNT]) {
    add_cost(&totals[FOR_DECODING], costs->state, iteration->decoding);
    for (int i = 0; i < costs->attention.count; i++) {
        const AttentionLayers *layers = &costs->attention.items[i];
        double window = layers->shape.window;
        double keys = window > 0 ? fmin(iteration->cached_tokens, window * iteration->decoding)
                                 : iteration->cached_tokens;
        add_cost(&totals[FOR_DECODING], layers->cached_token, layers->layers * keys);
        if (iteration->prompts > 0) {
            attend_to_prompts(costs, layers, iteration, &totals[FOR_PROMPTS]);
        }
    }
}

PassCosts *pass_costs_new(Arena *arena, const Replica *replica, Fabric *fabric, const int *gpus,
                          PassExtras extras) {
    PassCosts *costs = ARENA_NEW(arena, PassCosts, 1);
    *costs = (PassCosts){arena,
                         replica,
                         &replica->engine->times,
                         extras,
                         fabric,
                         .body.fill = fill_body,
                         .head.fill = fill_head};
    for (ReplicaAxis axis = 0; axis < REPLICA_AXES; axis++) {
        Groups groups = replica_groups(replica->layout, 0, axis);
        int *members = ARENA_NEW(arena, int, groups.size);
        groups_members(&groups, 0, members);
        for (int i = 0; i < groups.size; i++) {
            members[i] = gpus[members[i]];
        }
        if (groups.size > 1) {
            transfer_footprint(arena, fabric, replica_transfers[axis], members, groups.size,
                               &costs->footprints[axis]);
        }
    }
    find_attention(costs);
    return costs;
}

static void record(const Rung *layers, const KernelTotal *attention, double prompt_share, double times,
                   EngineWork *work) {
    for (Purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
        double share = purpose == FOR_PROMPTS ? prompt_share : 1 - prompt_share;
        add_kernels(&work->kernels[purpose][KERNELS_PRODUCTS], &layers->products, times * share);
        add_kernels(&work->kernels[purpose][KERNELS_OTHER], &layers->other, times * share);
        add_kernels(&work->kernels[purpose][KERNELS_ATTENTION], &attention[purpose], times);
    }
    add_traffic(work->traffic, layers->traffic, times);
}

/* A pass is run in pieces: one for each stage that can work on other requests, or as the engine cuts it. */
typedef struct {
    double count, with_prompts;
    double decoding, prompt_tokens; /* in each; the second only in those with prompts */
    bool replayed;                  /* from a CUDA graph */
} Pieces;

static Pieces pieces_of(const Replica *replica, const Iteration *iteration) {
    const InferenceEngine *engine = replica->engine;
    Pieces pieces = {1, iteration->prompts > 0, .replayed = false};
    if (engine->piece_tokens > 0) {
        pieces.count = ceil((iteration->decoding + iteration->prompt_tokens) / engine->piece_tokens);
        pieces.with_prompts *= pieces.count;
    } else if (engine->overlaps_stages && replica->layout.pipeline > 1) {
        double prompts =
            fmax(iteration->prompts, ceil(iteration->prompt_tokens / replica->inference->max_batch_tokens));
        pieces.count = fmin(replica->layout.pipeline, iteration->decoding + prompts);
        pieces.with_prompts = fmin(pieces.count, prompts);
    }
    pieces.decoding = iteration->decoding / pieces.count;
    pieces.prompt_tokens = iteration->prompt_tokens / fmax(1, pieces.with_prompts);
    pieces.replayed =
        replica->inference->cuda_graphs && iteration->prompts == 0 && pieces.decoding <= engine->graph_tokens;
    if (pieces.replayed && pieces.decoding > 2) {
        pieces.decoding = pieces.decoding <= 4 ? 4 : ceil(pieces.decoding / GRAPH_STEP) * GRAPH_STEP;
    }
    return pieces;
}

double pass_seconds(PassCosts *costs, const Iteration *iteration, double times, EngineWork *work) {
    const InferenceEngine *engine = costs->replica->engine;
    Pieces pieces = pieces_of(costs->replica, iteration);
    double stages = costs->replica->layout.pipeline, requests = iteration->decoding + iteration->prompts;
    double largest = pieces.with_prompts > 0 ? pieces.with_prompts : pieces.count,
           heads = fmin(pieces.count, requests);
    Rung layers = {0};
    KernelTotal attention[PURPOSE_COUNT] = {0};
    attend(costs, iteration, attention);
    climb(costs, &costs->head, requests / heads, heads, work, &layers);
    double common_s = layers.gpu_s + attention[FOR_DECODING].seconds, head_s = layers.gpu_s;
    climb(costs, &costs->body, pieces.decoding + pieces.prompt_tokens, largest, work, &layers);
    double longest_s =
        common_s / pieces.count + (layers.gpu_s - head_s + attention[FOR_PROMPTS].seconds) / largest;
    if (largest < pieces.count) {
        climb(costs, &costs->body, pieces.decoding, pieces.count - largest, work, &layers);
    }

    /* The longest piece must pass through every stage. Stages that overlap work on the next pass meanwhile;
     * others fill and drain. */
    double stage_s =
        (layers.gpu_s + attention[FOR_PROMPTS].seconds + attention[FOR_DECODING].seconds) / stages;
    double gpus_s =
        engine->overlaps_stages ? fmax(stage_s, longest_s) : stage_s + longest_s * (stages - 1) / stages;
    double lanes = engine->overlaps_stages ? pieces.count : 1;
    double launching_s = pieces.replayed ? 0 : layers.launch_s / lanes;
    double scheduling_s =
        costs->times->iteration_s + requests / lanes * (costs->times->request_s + costs->extras.request_s);
    double seconds = engine->overlaps_host ? fmax(gpus_s, launching_s + scheduling_s)
                                           : fmax(gpus_s, launching_s) + scheduling_s;
    if (work) {
        record(&layers, attention,
               iteration->prompt_tokens / (iteration->decoding + iteration->prompt_tokens), times / stages,
               work);
        work->bubble_s += times * (gpus_s - stage_s);
        work->host_s += times * (seconds - gpus_s);
    }
    return seconds;
}

double pass_traffic_stretch(const PassCosts *costs, ReplicaAxis axis, TrafficTotal traffic,
                            double network_stretch) {
    double seconds[2];
    for (int i = 0; i < 2; i++) {
        Traffic tried = {{.op = replica_transfers[axis], .amount = traffic.bytes / traffic.count}, 1, 1 + i};
        TransferCost cost = traffic_cost(costs->fabric, &costs->footprints[axis], tried, network_stretch,
                                         costs->replica->job->software.collective_algorithm);
        seconds[i] = cost.latency_s + cost.transfer_s;
    }
    return fmax(LEAST_STRETCH,
                1 + (traffic.seconds / traffic.count - seconds[0]) / (seconds[1] - seconds[0]));
}

void engine_work_add(EngineWork *sum, const EngineWork *more, double times) {
    for (Purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
        for (KernelsKind kind = 0; kind < KERNELS_KINDS; kind++) {
            add_kernels(&sum->kernels[purpose][kind], &more->kernels[purpose][kind], times);
        }
    }
    add_traffic(sum->traffic, more->traffic, times);
    sum->bubble_s += times * more->bubble_s;
    sum->host_s += times * more->host_s;
    sum->idle_s += times * more->idle_s;
}

double engine_work_seconds(const EngineWork *work) {
    double seconds = work->bubble_s + work->host_s + work->idle_s;
    for (KernelsKind kind = 0; kind < KERNELS_KINDS; kind++) {
        seconds += work->kernels[FOR_PROMPTS][kind].seconds + work->kernels[FOR_DECODING][kind].seconds;
    }
    for (int axis = 0; axis < REPLICA_AXES; axis++) {
        seconds += work->traffic[axis].seconds;
    }
    return seconds;
}
