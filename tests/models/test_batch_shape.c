/* Passes of other shapes than the training micro-batch, against FLOPs and bytes worked out here. */
#include <string.h>

#include "tests/support/job.h"

static const double h = 4096, kv = 8 * 128, ffn = 14336, vocab = 1024;
#define MATRICES (2 * h * h + 2 * h * kv + 3 * h * ffn)

enum {
    BLOCK = 1,
    HEAD = 3
};

static const Job *llama(Arena *arena, const char *model, const char *training, const char *parallel) {
    const char *text = arena_format(
        arena,
        "cluster: 8xh100\nmodel: {type: transformer, layers: 2, hidden: 4096, heads: 32, kv_heads: 8, "
        "ffn: 14336, vocab: 1024, activation: swiglu, %s}\n"
        "training: {seq_len: 2048, micro_batch: 2, %s}\nparallel: {%s}\n",
        model, training, parallel);
    return &scenario_of(arena, text)->job;
}

static const Layer *layer_of(Arena *arena, const Job *job, BatchShape batch, int index) {
    return workload_network(arena, job, &job->cluster.gpu, batch).layers.items[index];
}

typedef struct {
    double flops, kernel_bytes, collective_bytes, held_bytes, peak_bytes;
} Totals;

/* Of the forward operators called `name`, or of all for NULL. */
static Totals totals(const Layer *layer, const char *name) {
    Totals sum = {0};
    for (int i = 0; i < layer->forward.count; i++) {
        const Operator *step = &layer->forward.items[i];
        if (!name || (step->name && strcmp(step->name, name) == 0)) {
            sum.flops += step->cost.flops;
            sum.kernel_bytes += step->cost.bytes;
            sum.collective_bytes += step->kind == OPERATOR_COLLECTIVE ? step->bytes * step->share : 0;
            sum.held_bytes += step->kind == OPERATOR_ALLOCATE ? step->bytes : 0;
            sum.peak_bytes = sum.held_bytes > sum.peak_bytes ? sum.held_bytes : sum.peak_bytes;
        }
    }
    return sum;
}

/* A score costs two products over the head, and a causal mask leaves half of the new tokens' scores. */
static double block_flops(double sequences, double tokens, double cached) {
    return sequences * tokens * (2 * MATRICES + 4 * h * (cached + tokens / 2));
}

static void test_the_shape_replaces_the_jobs_micro_batch(void **state) {
    const Job *job = llama(*state, "", "", "tensor: 1");
    const Layer *layer = layer_of(*state, job, (BatchShape){3, 512, .backward = true}, BLOCK);
    assert_near(totals(layer, NULL).flops, block_flops(3, 512, 0), 1e-12);
    assert_true(layer->backward.count > 0 && totals(layer, NULL).held_bytes > 0);
}

static void test_a_forward_pass_keeps_recomputes_and_drops_nothing(void **state) {
    const Job *plain = llama(*state, "", "recompute: none", "tensor: 1");
    const Job *job = llama(*state, "", "recompute: full, dropout: true", "tensor: 1");
    for (int index = 0; index <= HEAD; index++) {
        const Layer *layer = layer_of(*state, job, (BatchShape){.sequences = 2, .new_tokens = 2048}, index);
        Totals sum = totals(layer, NULL);
        Totals trained = totals(layer_of(*state, plain, workload_micro_batch(plain), index), NULL);
        assert_int_equal(layer->backward.count, 0);
        assert_true(sum.held_bytes == 0 && sum.peak_bytes == trained.peak_bytes);
        assert_true(sum.flops == trained.flops && sum.kernel_bytes == trained.kernel_bytes);
    }
}

static void test_a_forward_pass_of_a_cnn_keeps_nothing(void **state) {
    const Job *job =
        &scenario_of(*state, "cluster: 8xh100\nmodel: resnet-50\ntraining: {micro_batch: 8}")->job;
    const Layer *stem = layer_of(*state, job, (BatchShape){.sequences = 5}, 0);
    assert_near(totals(stem, NULL).flops, 5 * 2.0 * 112 * 112 * 64 * 3 * 7 * 7, 1e-12);
    assert_true(stem->backward.count == 0 && totals(stem, NULL).held_bytes == 0);
}

static void test_prefill_sums_over_tensor_ranks_and_scores_last_tokens(void **state) {
    const Job *job = llama(*state, "", "", "tensor: 4, sequence: false");
    BatchShape chunk = {3, 512, .cached_tokens = 1024, .generates = true};
    const Layer *layer = layer_of(*state, job, chunk, BLOCK);
    assert_near(totals(layer, NULL).flops, block_flops(3, 512, 1024) / 4, 1e-12);
    assert_near(totals(layer, NULL).collective_bytes, 2 * (3 * 512 * h * 2), 1e-12);
    /* Keys and values of 2 bytes, read and written. */
    assert_near(totals(layer, "cache_keys").kernel_bytes,
                3 * 512 * (2 * kv / 4) * 2 * 2 * job_kernels(job)->pointwise_traffic, 1e-12);
    assert_near(totals(layer_of(*state, job, chunk, HEAD), NULL).flops, 2 * 3 * h * vocab / 4, 1e-12);
}

static void test_decoding_reads_the_cache_as_far_as_the_window(void **state) {
    BatchShape step = {16, 1, .cached_tokens = 4095, .generates = true};
    const Layer *full = layer_of(*state, llama(*state, "", "", "tensor: 4, sequence: false"), step, BLOCK);
    const Layer *windowed =
        layer_of(*state, llama(*state, "sliding_window: 256", "", "tensor: 1"), step, BLOCK);
    assert_near(totals(full, NULL).flops, block_flops(16, 1, 4095) / 4, 1e-12);
    /* A query, an output, and every token's key and value, in 2 bytes. */
    assert_near(totals(full, "attention").kernel_bytes, 16 * (2 * h + 4096 * 2 * kv) * 2 / 4, 1e-12);
    assert_near(totals(windowed, "attention").kernel_bytes, 16 * (2 * h + 256 * 2 * kv) * 2, 1e-12);
}

static void test_decoding_runs_only_the_experts_that_get_tokens(void **state) {
    const char *experts = "experts: 16, top_k: 2, balanced_routing: true";
    const Layer *one = layer_of(*state, llama(*state, experts, "", "tensor: 1, expert: 1"),
                                (BatchShape){1, 1, .generates = true}, BLOCK);
    assert_near(totals(one, "expert_down").flops, 2 * (2 * h * ffn), 1e-12);
    assert_near(one->weights[WEIGHTS_EXPERT].trained, 16 * 3 * h * ffn, 1e-12);
    const Layer *spread = layer_of(*state, llama(*state, experts, "", "tensor: 1, expert: 8"),
                                   (BatchShape){32, 1, .generates = true}, BLOCK);
    /* Every token goes to two experts and comes back. */
    assert_near(totals(spread, "expert_down").flops, 32 * 2 * (2 * h * ffn), 1e-12);
    assert_near(totals(spread, NULL).collective_bytes, 2 * (32 * 2 * h * 2), 1e-12);
}

static void test_a_whole_copy_ignores_the_plan(void **state) {
    const Job *job = llama(*state, "", "", "tensor: 4");
    Network whole = workload_whole_network(*state, job, &job->cluster.gpu, workload_micro_batch(job));
    assert_near(totals(whole.layers.items[BLOCK], NULL).flops, block_flops(2, 2048, 0), 1e-12);
    assert_true(totals(whole.layers.items[BLOCK], NULL).collective_bytes == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(test_the_shape_replaces_the_jobs_micro_batch),
        arena_test(test_a_forward_pass_keeps_recomputes_and_drops_nothing),
        arena_test(test_a_forward_pass_of_a_cnn_keeps_nothing),
        arena_test(test_prefill_sums_over_tensor_ranks_and_scores_last_tokens),
        arena_test(test_decoding_reads_the_cache_as_far_as_the_window),
        arena_test(test_decoding_runs_only_the_experts_that_get_tokens),
        arena_test(test_a_whole_copy_ignores_the_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
