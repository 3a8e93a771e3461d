/* A transformer's operators against published formulas, worked out here. */
#include "tests/support/job.h"

static const double s = 2048, b = 2, h = 4096, a = 32;

static const Layer *first_layer(Arena *arena, const char *text) {
    const Job *job = &scenario_of(arena, text)->job;
    return workload_network(arena, job, &job->cluster.gpu, workload_micro_batch(job)).layers.items[1];
}

static const Layer *gpt_layer(Arena *arena, const char *parallel, const char *recompute) {
    return first_layer(arena, arena_format(arena,
                                           "cluster: 8xa100\nmodel: {type: transformer, layers: 2, hidden: "
                                           "4096, heads: 32, vocab: 51200, activation: gelu}\n"
                                           "training: {seq_len: 2048, micro_batch: 2, dropout: true, "
                                           "recompute: %s}\nparallel: %s\nsoftware: {stack: megatron-2021}\n",
                                           recompute, parallel));
}

static double bytes_of(const Operators *operators, OperatorKind kind) {
    double bytes = 0;
    for (int i = 0; i < operators->count; i++) {
        const Operator *step = &operators->items[i];
        bytes += step->kind != kind ? 0 : kind == OPERATOR_ALLOCATE ? step->bytes : step->bytes * step->share;
    }
    return bytes;
}

static double flops_of(const Operators *operators) {
    double flops = 0;
    for (int i = 0; i < operators->count; i++) {
        flops += operators->items[i].cost.flops;
    }
    return flops;
}

/* Korthikanti et al. 2022, table 2. */
static void test_activations_follow_megatrons_formulas(void **state) {
    double t = 8, sbh = s * b * h;
    const struct {
        const char *parallel, *recompute;
        double bytes;
    } rows[] = {
        {"{tensor: 1}", "none", sbh * (34 + 5 * a * s / h)},
        {"{tensor: 8}", "none", sbh * (10 + 24 / t + 5 * a * s / (h * t))},
        {"{tensor: 8, sequence: true}", "none", sbh * (34 / t + 5 * a * s / (h * t))},
        {"{tensor: 8}", "selective", sbh * (10 + 24 / t)},
        {"{tensor: 8, sequence: true}", "selective", sbh * 34 / t},
        {"{tensor: 8}", "full", sbh * 2},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const Layer *layer = gpt_layer(*state, rows[i].parallel, rows[i].recompute);
        assert_near(bytes_of(&layer->forward, OPERATOR_ALLOCATE), rows[i].bytes, 1e-9);
        assert_near(bytes_of(&layer->backward, OPERATOR_ALLOCATE), -rows[i].bytes, 1e-9);
    }
}

/* Narayanan et al. 2021, appendix: 24bsh² + 4bs²h forward, twice that backward, and once more to recompute.
 */
static void test_arithmetic_follows_megatrons_formula(void **state) {
    double forward = 24 * b * s * h * h + 4 * b * s * s * h;
    assert_near(flops_of(&gpt_layer(*state, "{tensor: 1}", "none")->forward), forward, 1e-9);
    assert_near(flops_of(&gpt_layer(*state, "{tensor: 4}", "none")->backward), 2 * forward / 4, 1e-9);
    assert_near(flops_of(&gpt_layer(*state, "{tensor: 1}", "full")->backward), 3 * forward, 1e-9);
    assert_near(flops_of(&gpt_layer(*state, "{tensor: 1}", "selective")->backward),
                2 * forward + 4 * b * s * s * h, 1e-9);
}

static void test_tensor_parallelism_sums_activations_twice_each_way(void **state) {
    const Layer *layer = gpt_layer(*state, "{tensor: 4}", "none");
    assert_near(bytes_of(&layer->forward, OPERATOR_COLLECTIVE), 2 * (2 * s * b * h), 1e-9);
    assert_near(bytes_of(&layer->backward, OPERATOR_COLLECTIVE) + bytes_of(&layer->backward, OPERATOR_START),
                2 * (2 * s * b * h), 1e-9);
}

static const Layer *llama_layer(Arena *arena, const char *model, const char *training, const char *parallel) {
    return first_layer(
        arena, arena_format(arena,
                            "cluster: 16xh100\nmodel: {type: transformer, layers: 2, hidden: 4096, heads: "
                            "32, kv_heads: 8, ffn: 14336, vocab: 1024, activation: swiglu, %s}\n"
                            "training: {seq_len: 2048, micro_batch: 2, %s}\nparallel: {%s}\n",
                            model, training, parallel));
}

static void test_more_ranks_than_key_heads_keep_copies(void **state) {
    /* Each of 16 ranks: two query heads, one key and one value head, its part of the rest, and both norms. */
    double expected = h * 128 * (2 + 1 + 1 + 2) + 3 * h * 14336 / 16 + 2 * h;
    assert_near(llama_layer(*state, "", "", "tensor: 16")->weights[WEIGHTS_DENSE].trained, expected, 1e-12);
}

static void test_adapters_train_little_and_skip_weight_gradients(void **state) {
    /* Inputs plus outputs of query, key, value, output, gate, up and down. */
    double widths = 2 * (h + h) + 2 * (h + 1024) + 3 * (h + 14336);
    double matrices = 2 * h * h + 2 * h * 1024 + 3 * h * 14336;
    const Layer *full = llama_layer(*state, "", "", "data: 16");
    const Layer *lora = llama_layer(*state, "", "finetune: lora, lora_rank: 8", "data: 16");
    const Layer *qlora = llama_layer(*state, "", "finetune: qlora, lora_rank: 8", "data: 16");
    assert_near(lora->weights[WEIGHTS_DENSE].trained, 8 * widths, 1e-12);
    assert_near(lora->weights[WEIGHTS_DENSE].frozen_bytes, 2 * (matrices + 2 * h), 1e-12);
    assert_near(qlora->weights[WEIGHTS_DENSE].frozen_bytes, matrices * 4.127 / 8 + 4 * h, 1e-12);
    assert_near(flops_of(&full->backward) - flops_of(&lora->backward),
                2 * s * b * (matrices - 2 * 8 * widths), 1e-9);
}

static void test_experts_are_spread_and_their_tokens_exchanged(void **state) {
    const Layer *even = llama_layer(*state, "experts: 16, top_k: 2, balanced_routing: true", "", "expert: 8");
    const Layer *uneven = llama_layer(*state, "experts: 16, top_k: 2", "", "expert: 8");
    assert_near(even->weights[WEIGHTS_EXPERT].trained, 2 * 3 * h * 14336, 1e-12);
    /* Every token goes to two experts and comes back. */
    assert_near(bytes_of(&even->forward, OPERATOR_COLLECTIVE), 2 * 2 * (2 * s * b * h), 1e-9);
    assert_true(layer_seconds(uneven) > 1.05 * layer_seconds(even));
}

static void test_context_ranks_pass_keys_or_trade_heads(void **state) {
    double tokens = s * b / 4, key_value_bytes = 2 * 2 * 1024;
    const Layer *ring = llama_layer(*state, "", "", "context: 4");
    const Layer *heads = llama_layer(*state, "", "", "context: 4, context_exchange: all-to-all");
    assert_near(bytes_of(&ring->forward, OPERATOR_START), 3 * tokens * key_value_bytes, 1e-9);
    assert_near(bytes_of(&heads->forward, OPERATOR_COLLECTIVE), tokens * (key_value_bytes + 2 * 2 * h), 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(test_activations_follow_megatrons_formulas),
        arena_test(test_arithmetic_follows_megatrons_formula),
        arena_test(test_tensor_parallelism_sums_activations_twice_each_way),
        arena_test(test_more_ranks_than_key_heads_keep_copies),
        arena_test(test_adapters_train_little_and_skip_weight_gradients),
        arena_test(test_experts_are_spread_and_their_tokens_exchanged),
        arena_test(test_context_ranks_pass_keys_or_trade_heads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
