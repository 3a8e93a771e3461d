/* Layers that differ and recurrent mixers, against sizes worked out here. */
#include <string.h>

#include "models/spec/workloads/transformer_layers.h"
#include "tests/support/job.h"

#define STATE "state_heads: 8, state_head_dim: 64, state_dim: 32, "
#define DELTA "mixers: R, recurrence: delta, " STATE

static const Job *job_of(Arena *arena, const char *model) {
    const char *text = arena_format(
        arena,
        "cluster: 1xh100\ntraining: {micro_batch: 1}\nmodel: {%s layers: 4, hidden: 512, heads: 8, "
        "kv_heads: 2, ffn: 1024, vocab: 1024, activation: swiglu}\n",
        model);
    return &scenario_of(arena, text)->job;
}

static KernelCost mixing(Arena *arena, const Job *job, BatchShape batch) {
    const Layer *layer = workload_network(arena, job, &job->cluster.gpu, batch).layers.items[1];
    KernelCost sum = {0};
    for (int i = 0; i < layer->forward.count; i++) {
        const Operator *step = &layer->forward.items[i];
        if (step->name && strncmp(step->name, "scan", 4) == 0) {
            sum.flops += step->cost.flops;
            sum.bytes += step->cost.bytes;
        }
    }
    return sum;
}

static void test_the_layers_hold_the_weights_that_are_counted(void **state) {
    static const char *const models[] = {
        DELTA "attention_gate: true,",
        "mixers: RB, recurrence: mamba, " STATE,
        "mixers: R-A, feed_forwards: -E-D, experts: 4, expert_rank: 64, shared_ffn: 96, recurrence: "
        "mamba2, " STATE,
        "mixers: RA, recurrence: channel-delta, attention_gate: true, " STATE,
        "mixers: RA, recurrence: lightning, other_weights: 5000, " STATE,
        "mixers: RA, recurrence: convolution, state_heads: 1, state_head_dim: 512,",
        "sliding_window: 64, full_attention_every: 2, full_head_dim: 128, full_kv_heads: 1, keys_are_values: "
        "true,",
        "shared_kv_layers: 2, layer_embedding: 32,",
        "head: span,",
    };
    for (int i = 0; i < COUNT_OF(models); i++) {
        const Job *job = job_of(*state, models[i]);
        Network network = workload_network(*state, job, &job->cluster.gpu, workload_micro_batch(job));
        double held = 0;
        for (int j = 0; j < network.layers.count; j++) {
            const Weights *weights = network.layers.items[j]->weights;
            held += weights[WEIGHTS_DENSE].trained + weights[WEIGHTS_EXPERT].trained;
        }
        assert_near(held, model_parameters(&job->model), 1e-5);
    }
}

static void test_a_scan_is_linear_in_the_length(void **state) {
    const Job *job = job_of(*state, DELTA);
    /* For a token and a head: three products with the state, and five within its chunk of 64. */
    double flops = 8 * 2 * (3 * 32 * 64 + 64 * (3 * 32 + 2 * 64));
    assert_near(mixing(*state, job, (BatchShape){2, 1024, .backward = true}).flops, 2048 * flops, 1e-12);
    assert_near(mixing(*state, job, (BatchShape){2, 65536, .backward = true}).flops, 131072 * flops, 1e-12);
}

static void test_a_new_token_reads_and_writes_the_state_whatever_came_before(void **state) {
    const Job *job = job_of(*state, DELTA);
    double early = mixing(*state, job, (BatchShape){16, 1, 10, .generates = true}).bytes;
    assert_near(early, 16 * 2 * 8 * 64 * 32 * 4, 0.05);
    assert_near(mixing(*state, job, (BatchShape){16, 1, 100000, .generates = true}).bytes, early, 1e-12);
}

static double cache_bytes(Arena *arena, const char *model, int tensor) {
    return transformer_cache_bytes(&job_of(arena, model)->model.transformer, 0, 4, tensor, 1000, 2);
}

static void test_what_a_sequence_keeps(void **state) {
    double token = 2 * 2 * 64 * 2; /* a key and a value for 2 heads, in 16 bits */
    assert_near(cache_bytes(*state, "", 1), 4 * 1000 * token, 1e-12);
    assert_near(cache_bytes(*state, "", 8), 4 * 1000 * token / 2, 1e-12);
    assert_near(cache_bytes(*state, "shared_kv_layers: 3,", 1), 1000 * token, 1e-12);
    assert_near(cache_bytes(*state, "sliding_window: 100, full_attention_every: 4, full_head_dim: 128,", 1),
                (3 * 100 + 2 * 1000) * token, 1e-12);
    double carried = 8 * 64 * 32 * 4 + 3 * 8 * (32 + 32 + 64) * 2;
    assert_near(cache_bytes(*state, "mixers: RRRA, recurrence: delta, " STATE, 2),
                (3 * carried + 1000 * token) / 2, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(test_the_layers_hold_the_weights_that_are_counted),
        arena_test(test_a_scan_is_linear_in_the_length),
        arena_test(test_a_new_token_reads_and_writes_the_state_whatever_came_before),
        arena_test(test_what_a_sequence_keeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
