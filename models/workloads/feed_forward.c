/* The feed-forward block, dense or as a mixture of experts. */
#include "models/kernels/roofline.h"
#include "models/workloads/transformer_parts.h"
#include "sim/engine/random.h"

static Pointwise activation_work(const LayerBuilder *builder, const TransformerSpec *spec) {
    if (activation_is_gated(spec->activation)) {
        Pointwise fused = {"gated_activation", .forward_bytes = 6,    .backward_bytes = 10,
                           .saved_bytes = 4,   .forward_launches = 1, .backward_launches = 1};
        /* Where frozen weights are packed to save memory, Transformer Engine keeps these inputs in FP8 too.
         */
        const TrainingSpec *training = &builder->job->training;
        if (builder->kernels->fused_pointwise && training->weights >= STORAGE_FP8 &&
            element_bytes(training->precision) < 2) {
            fused.saved_bytes = 2;
        }
        return builder->kernels->fused_pointwise || builder->job->stack.tuning.fused_gates
                   ? transformer_in_triton(builder, fused)
                   : (Pointwise){"gated_activation", .forward_bytes = 10,   .backward_bytes = 18,
                                 .saved_bytes = 6,   .forward_launches = 2, .backward_launches = 3};
    }
    if (spec->unfused_gelu && builder->library) {
        /* Written out in Python; autocast takes its cube, and all that follows, to fp32. */
        return builder->autocast
                   ? (Pointwise){"activation",      .forward_bytes = 70,   .backward_bytes = 112,
                                 .saved_bytes = 14, .forward_launches = 9, .backward_launches = 14}
                   : (Pointwise){"activation",     .forward_bytes = 36,   .backward_bytes = 58,
                                 .saved_bytes = 8, .forward_launches = 8, .backward_launches = 12};
    }
    return (Pointwise){"activation",     .forward_bytes = 4,    .backward_bytes = 6,
                       .saved_bytes = 2, .forward_launches = 1, .backward_launches = 1};
}

static void activation(LayerBuilder *builder, const TransformerSpec *spec, double elements) {
    Pointwise work = activation_work(builder, spec);
    work.elements = elements;
    /* The incoming gradient and one for each input; Unsloth writes those over the inputs. */
    int gradients = !activation_is_gated(spec->activation)   ? 2
                    : builder->job->stack.tuning.fused_gates ? 1
                                                             : 3;
    layer_pointwise(builder, work)->scratch_bytes = elements * builder->element_bytes * gradients;
}

/* `up` describes the first product, with the width of one of its matrices. */
static void two_products(LayerBuilder *builder, const TransformerSpec *spec, Linear up,
                         const char *down_name) {
    double width = up.outputs;
    bool gated = activation_is_gated(spec->activation);
    bool joined = builder->job->stack.tuning.fused_projections || up.experts > 1;
    up.bias = spec->mlp_bias;
    up.outputs *= gated && joined ? 2 : 1;
    layer_linear(builder, up);
    if (gated && !joined) {
        layer_linear(builder, (Linear){"mlp_gate", up.tokens, up.inputs, width, .experts = up.experts,
                                       .bias = up.bias, .shares_input = true});
    }
    activation(builder, spec, (up.experts ? up.experts - up.idle_experts : 1) * up.tokens * width);
    layer_linear(builder, (Linear){down_name, up.tokens, width, up.inputs, .experts = up.experts,
                                   .idle_experts = up.idle_experts,
                                   .split = up.split ? SPLIT_INPUTS : SPLIT_NONE, .bias = up.bias});
}

void transformer_feed_forward(LayerBuilder *builder, const Shard *shard, int width) {
    two_products(builder, shard->spec,
                 (Linear){"mlp_up", shard->tokens, shard->spec->hidden, shard_of(shard, width),
                          .split = SPLIT_OUTPUTS},
                 "mlp_down");
}

/* The busiest rank's tokens over the mean. Every rank waits for that one at the next all-to-all. */
static double busiest_load(const Job *job, double local_experts, double routed_tokens) {
    const TransformerSpec *spec = &job->model.transformer;
    double ranks = job->parallel.expert;
    if (spec->balanced_routing || ranks == 1) {
        return 1;
    }
    /* Experts differ in popularity, and a finite batch adds sampling noise. */
    double spread = job->stack.tuning.expert_load_spread;
    double deviation = sqrt(spread * spread / local_experts + 1 / routed_tokens);
    double load = 1 + deviation * random_expected_maximum(ranks);
    return fmin(load, fmin(ranks, (double)spec->experts / spec->top_k));
}

/* The few tokens of a decoding pass miss some experts: each token passes one over with chance 1 - k/E. */
static int idle_experts(const Job *job, int local_experts, double arriving_tokens) {
    const TransformerSpec *spec = &job->model.transformer;
    double tokens = arriving_tokens * job->parallel.expert / spec->top_k;
    double missed = pow(1 - (double)spec->top_k / spec->experts, tokens);
    return (int)fmin(round(local_experts * missed), local_experts - 1);
}

/* The places, of `count`, that a token's experts are expected to lie in. */
static double places_reached(const TransformerSpec *spec, double count) {
    return count * (1 - pow(1 - 1 / count, spec->top_k));
}

/* DeepEP sends a token once to each node, or inside one node once to each GPU, in place of once to each
 * expert. */
static double share_sent(const Job *job) {
    if (job->software.expert_dispatch != DISPATCH_DEEPEP) {
        return 1;
    }
    const TransformerSpec *spec = &job->model.transformer;
    double nodes = transformer_expert_nodes(job);
    return places_reached(spec, nodes > 1 ? nodes : job->parallel.expert) / spec->top_k;
}

static void exchange(LayerBuilder *builder, const char *name, double elements, bool outward) {
    const Job *job = builder->job;
    Operator all_to_all = {
        .kind = OPERATOR_COLLECTIVE, .name = name, .axis = AXIS_EXPERT, .op = TRANSFER_ALL_TO_ALL};
    double bytes = elements * builder->element_bytes * share_sent(job);
    /* It also sends the experts' inputs in the 8 bits in which they are multiplied. */
    bool narrow = outward && job->software.expert_dispatch == DISPATCH_DEEPEP &&
                  element_bytes(job->training.precision) < 2;
    layer_entry(builder, 0);
    all_to_all.bytes = narrow ? bytes / 2 : bytes;
    layer_communicate(builder, all_to_all);
    layer_backward(builder);
    all_to_all.bytes = bytes;
    layer_communicate(builder, all_to_all);
}

/* Each turn finds its expert's tokens, which the host waits for, and adds their results into the output.
 * Going back, each fills a gradient for all the layer's tokens, and adds it to the others'. */
static void loop_over_experts(LayerBuilder *builder, const Shard *shard, Linear up) {
    builder->repeats = up.experts;
    up.experts = 1;
    layer_pointwise(builder, (Pointwise){"find_tokens", shard->outer_tokens * up.inputs, .backward_bytes = 8,
                                         .backward_launches = 2});
    layer_pointwise(builder, (Pointwise){"take_tokens", up.tokens * up.inputs, .forward_bytes = 4,
                                         .backward_bytes = 6, .forward_launches = 8, .backward_launches = 8});
    two_products(builder, shard->spec, up, "expert_down");
    layer_pointwise(builder, (Pointwise){"add_results", up.tokens * up.inputs, .forward_bytes = 10,
                                         .backward_bytes = 16, .saved_bytes = 4, .forward_launches = 3,
                                         .backward_launches = 12});
    builder->repeats = 1;
    layer_host_sync(builder, "find_tokens");
}

void transformer_experts(LayerBuilder *builder, const Shard *shard) {
    const Job *job = builder->job;
    const TransformerSpec *spec = shard->spec;
    int local_experts = spec->experts / job->parallel.expert;
    bool split = job_expert_tensor(job) > 1;
    /* Whole experts on tensor-parallel ranks each take their own part of the tokens. */
    double routed = (split ? shard->outer_tokens : shard->tokens / shard->tensor) * spec->top_k;
    double load = busiest_load(job, local_experts, routed);
    double routed_elements = routed * load * spec->hidden;

    layer_linear(builder, (Linear){"router", shard->outer_tokens, spec->hidden,
                                   spec->experts + spec->shared_gate, .plain = true});
    layer_pointwise(builder, (Pointwise){"choose_experts", shard->outer_tokens * spec->experts,
                                         .forward_bytes = 40, .backward_bytes = 24, .saved_bytes = 4,
                                         .forward_launches = 12, .backward_launches = 6});
    if (!job->software.compile) {
        /* The host needs each expert's token count to size the products. */
        layer_host_sync(builder, "count_tokens");
    }
    double sorts = job->parallel.expert > 1 && local_experts > 1 ? 2 : 1;
    Pointwise sort = {
        "sort_tokens",         routed_elements,       .forward_bytes = 4 * sorts, .backward_bytes = 4 * sorts,
        .forward_launches = 2, .backward_launches = 2};
    bool loops = job->stack.tuning.loops_over_experts && builder->library && !builder->batch.generates;
    if (!loops || job->parallel.expert > 1) {
        layer_pointwise(builder, sort);
    }
    exchange(builder, "dispatch", routed_elements, true);

    double arriving = split ? shard->tokens * spec->top_k : routed;
    int idle = builder->batch.generates ? idle_experts(job, local_experts, arriving) : 0;
    double each = ceil(arriving * load / (local_experts - idle));
    Linear up = {"expert_up",
                 each,
                 spec->hidden,
                 split ? shard_of(shard, spec->ffn) : spec->ffn,
                 .experts = local_experts,
                 .idle_experts = idle,
                 .split = split ? SPLIT_OUTPUTS : SPLIT_NONE};
    if (loops) {
        loop_over_experts(builder, shard, up);
    } else {
        two_products(builder, spec, up, "expert_down");
    }
    exchange(builder, "combine", routed_elements, false);
    sort.name = "unsort_tokens";
    if (!loops || job->parallel.expert > 1) {
        layer_pointwise(builder, sort);
    }
    if (spec->shared_ffn) {
        transformer_feed_forward(builder, shard, spec->shared_ffn);
    }
}
