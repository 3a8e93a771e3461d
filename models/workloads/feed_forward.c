/* The feed-forward block, dense or as a mixture of experts. */
#include "models/workloads/transformer_parts.h"
#include "sim/engine/random.h"

static void activation(LayerBuilder *builder, Activation kind, double elements) {
    static const Pointwise plain = {.forward_bytes = 4, .backward_bytes = 6, .saved_bytes = 2},
                           fused_gate = {.forward_bytes = 6, .backward_bytes = 10, .saved_bytes = 4},
                           eager_gate = {.forward_bytes = 10, .backward_bytes = 18, .saved_bytes = 6};
    bool gated = activation_is_gated(kind), eager = gated && !builder->kernels->fused_pointwise;
    Pointwise work = eager ? eager_gate : gated ? fused_gate : plain;
    work.forward_launches = eager ? 2 : 1;
    work.backward_launches = eager ? 3 : 1;
    work.name = gated ? "gated_activation" : "activation";
    work.elements = elements;
    layer_pointwise(builder, work)->scratch_bytes = elements * builder->element_bytes * (gated ? 3 : 2);
}

/* `up` describes the first product, with the width of one of its matrices. */
static void two_products(LayerBuilder *builder, const TransformerSpec *spec, Linear up,
                         const char *down_name) {
    double width = up.outputs;
    bool gated = activation_is_gated(spec->activation);
    bool joined = builder->job->stack.tuning.fused_projections || up.experts;
    up.bias = spec->mlp_bias;
    up.outputs *= gated && joined ? 2 : 1;
    layer_linear(builder, up);
    if (gated && !joined) {
        layer_linear(builder, (Linear){"mlp_gate", up.tokens, up.inputs, width, .bias = up.bias,
                                       .shares_input = true});
    }
    activation(builder, spec->activation,
               (up.experts ? up.experts - up.idle_experts : 1) * up.tokens * width);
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

static void exchange(LayerBuilder *builder, const char *name, double bytes) {
    Operator all_to_all = {.kind = OPERATOR_COLLECTIVE,
                           .name = name,
                           .axis = AXIS_EXPERT,
                           .op = TRANSFER_ALL_TO_ALL,
                           .bytes = bytes};
    layer_entry(builder, 0);
    layer_communicate(builder, all_to_all);
    layer_backward(builder);
    layer_communicate(builder, all_to_all);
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
        layer_entry(builder, 0);
        layer_communicate(builder, (Operator){.kind = OPERATOR_HOST_SYNC, .name = "count_tokens"});
    }
    double sorts = job->parallel.expert > 1 && local_experts > 1 ? 2 : 1;
    Pointwise sort = {
        "sort_tokens",         routed_elements,       .forward_bytes = 4 * sorts, .backward_bytes = 4 * sorts,
        .forward_launches = 2, .backward_launches = 2};
    layer_pointwise(builder, sort);
    exchange(builder, "dispatch", routed_elements * builder->element_bytes);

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
    two_products(builder, spec, up, "expert_down");

    exchange(builder, "combine", routed_elements * builder->element_bytes);
    sort.name = "unsort_tokens";
    layer_pointwise(builder, sort);
    if (spec->shared_ffn) {
        transformer_feed_forward(builder, shard, spec->shared_ffn);
    }
}
