/* Whole training steps against answers worked out independently. */
#include "models/workforce/validate.h"
#include "tests/support/job.h"

/* 24 layers, with a vocabulary so small that the two ends cost nothing. */
#define MODEL                                                                                                \
    "model: {type: transformer, layers: 24, hidden: 4096, heads: 32, ffn: 11008, vocab: 128, activation: "   \
    "swiglu}\n"
#define PARAMETERS (24 * (4 * 4096.0 * 4096 + 3 * 4096.0 * 11008 + 2 * 4096) + 2 * 128 * 4096 + 4096)

static const char *job_text(Arena *arena, int gpus, const char *training, const char *parallel,
                            const char *stack, const char *software) {
    return arena_format(arena,
                        "cluster: {gpu: a100, gpus: %d, interconnect: nvswitch}\n" MODEL
                        "training: {seq_len: 4096, micro_batch: 1, %s}\nparallel: {%s}\n%s",
                        gpus, training, parallel, ideal_software(arena, stack, software));
}

static double bubble_over_work(Arena *arena, const char *parallel) {
    const Result *result = result_of(arena, job_text(arena, 4, "global_batch: 8", parallel, "megatron", ""));
    return result->breakdown.seconds[ACCOUNT_BUBBLE] / result->breakdown.seconds[ACCOUNT_COMPUTE];
}

/* With p = 4 stages and m = 8 micro-batches: (p - 1) / m, and that over v with v chunks. */
static void test_bubbles_follow_the_published_formulas(void **state) {
    assert_near(bubble_over_work(*state, "pipeline: 4"), 3.0 / 8, 0.02);
    assert_near(bubble_over_work(*state, "pipeline: 4, schedule: gpipe"), 3.0 / 8, 0.02);
    assert_near(bubble_over_work(*state, "pipeline: 4, chunks: 3"), 3.0 / 8 / 3, 0.03);
    /* ZB-H1 leaves (p - 1)(F + B - W) of (p - 1)(F + B + W): a third with equal passes, and somewhat more
     * here, since attention has no weights. */
    double left = bubble_over_work(*state, "pipeline: 4, schedule: zero-bubble") / (3.0 / 8);
    assert_true(left > 1.0 / 3 && left < 0.55);
}

static double peak_bytes(Arena *arena, int gpus, const char *training, const char *parallel,
                         const char *stack, Pool pool) {
    return prepared_of(arena, job_text(arena, gpus, training, parallel, stack, ""))->memory.parts_bytes[pool];
}

static void test_a_pipeline_holds_as_many_micro_batches_as_are_in_flight(void **state) {
    double whole_model = peak_bytes(*state, 1, "global_batch: 16", "data: 1", "megatron", POOL_ACTIVATIONS);
    assert_near(peak_bytes(*state, 4, "global_batch: 16", "pipeline: 4", "megatron", POOL_ACTIVATIONS),
                whole_model, 0.01);
    assert_near(peak_bytes(*state, 4, "global_batch: 16", "pipeline: 4, schedule: gpipe", "megatron",
                           POOL_ACTIVATIONS),
                4 * whole_model, 0.03);
    /* Korthikanti et al. 2022, section 4.2.3: interleaving adds (p - 1) / (p v). */
    assert_near(
        peak_bytes(*state, 4, "global_batch: 16", "pipeline: 4, chunks: 2", "megatron", POOL_ACTIVATIONS),
        whole_model * (1 + 3.0 / 8), 0.01);
}

/* Rajbhandari et al. 2020, figure 1, on 8 GPUs: 2 + 2 + 12 bytes, sharded from the right. */
static void test_zero_shards_the_model_state(void **state) {
    const struct {
        const char *training, *parallel;
        double bytes;
    } rows[] = {
        {"", "zero: 0", 16},
        {"", "zero: 1", 4 + 12.0 / 8},
        {"", "zero: 2", 2 + 14.0 / 8},
        {"", "zero: 3", 16.0 / 8},
        {"", "zero: 3, shard_group: 2", 16.0 / 2},
        {"optimizer: adam-bf16", "zero: 0", 8},
        {"optimizer: adam-8bit", "zero: 0", 6},
        {"offload: optimizer", "zero: 2", 2},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const double *parts =
            prepared_of(*state, job_text(*state, 8, rows[i].training, rows[i].parallel, "deepspeed", ""))
                ->memory.parts_bytes;
        assert_near(parts[POOL_WEIGHTS] + parts[POOL_GRADIENTS] + parts[POOL_OPTIMIZER],
                    rows[i].bytes * PARAMETERS, 1e-9);
    }
}

static void test_fp8_weights_are_sharded_with_the_others(void **state) {
    const char *text =
        "cluster: 8xh100\n" MODEL
        "training: {micro_batch: 1, precision: fp8}\nparallel: {zero: %d}\nsoftware: {stack: megatron}\n";
    double whole = prepared_of(*state, arena_format(*state, text, 0))->memory.parts_bytes[POOL_WEIGHTS];
    assert_true(whole > 2 * PARAMETERS);
    assert_near(prepared_of(*state, arena_format(*state, text, 3))->memory.parts_bytes[POOL_WEIGHTS],
                whole / 8, 1e-9);
}

static void test_offload_needs_the_hosts_memory(void **state) {
    const char *text =
        "cluster: {gpu: a100, gpus: 1, host: {memory: %d GiB}}\n" MODEL
        "training: {micro_batch: 1, accumulation: 1, offload: optimizer}\nparallel: {data: 1}\n"
        "software: {stack: deepspeed, tuning: {host_process_memory: 1 GB}}\n";
    const MemoryReport *small = &prepared_of(*state, arena_format(*state, text, 64))->memory;
    assert_near(small->host_bytes, 16 * PARAMETERS + 1e9,
                1e-9); /* master weights, two moments and gradients, in fp32 */
    assert_true(small->device_fits && !small->fits);
    assert_true(prepared_of(*state, arena_format(*state, text, 128))->memory.fits);
}

/* The bytes that leave GPU 0 over NVLink in a step. */
static double sent_bytes(Arena *arena, const char *training, const char *parallel) {
    Simulation *simulation =
        prepared_of(arena, job_text(arena, 8, training, parallel, "deepspeed", "collective_algorithm: ring"));
    Error error = {0};
    assert_ok(simulation_fold(arena, simulation, &error) && simulation_run(arena, simulation, NULL, &error),
              &error);
    int link = simulation->folding.links.items[0].first;
    assert_string_equal(fabric_link_name(arena, simulation->fabric, link), "node 0 GPU 0 NVLink out");
    return simulation->outcome.resource_busy_s[0] * fabric_link_capacity(simulation->fabric, link);
}

/* A ring sends (n - 1) / n of the bytes to scatter or gather them, and twice that to all-reduce. */
static void test_data_parallel_traffic_is_what_each_stage_of_zero_needs(void **state) {
    double one_way = 7.0 / 8 * 2 * PARAMETERS;
    assert_near(sent_bytes(*state, "global_batch: 32", "zero: 0"), 2 * one_way, 1e-6);
    assert_near(sent_bytes(*state, "global_batch: 32, gradients: fp32", "zero: 0"), 4 * one_way, 1e-6);
    /* DeepSpeed all-reduces below stage 3, under ZeRO 2 for each of four micro-batches, and then gathers. */
    assert_near(sent_bytes(*state, "global_batch: 32", "zero: 1"), (2 + 1) * one_way, 1e-6);
    assert_near(sent_bytes(*state, "global_batch: 32", "zero: 2"), (4 * 2 + 1) * one_way, 1e-6);
    /* Under ZeRO 3 each micro-batch scatters its gradients, and gathers the weights twice. */
    assert_near(sent_bytes(*state, "global_batch: 32", "zero: 3"), 4 * 3 * one_way, 1e-3);
    /* Pairs do the same with half of the bytes, and four of them all-reduce their halves once. */
    assert_near(sent_bytes(*state, "global_batch: 32", "zero: 3, shard_group: 2"),
                (4 * 3 / 2.0 + 2 * 3.0 / 4 / 2) * 2 * PARAMETERS, 1e-3);
}

static void test_overlap_hides_gradient_traffic_and_slows_the_kernels(void **state) {
    const Accounts *serial = &result_of(*state, job_text(*state, 8, "global_batch: 8", "zero: 0", "megatron",
                                                         "overlap_data: false"))
                                  ->breakdown;
    const Accounts *beside = &result_of(*state, job_text(*state, 8, "global_batch: 8", "zero: 0", "megatron",
                                                         "overlap_data: true"))
                                  ->breakdown;
    assert_true(beside->seconds[ACCOUNT_DATA] < 0.1 * serial->seconds[ACCOUNT_DATA]);
    assert_true(beside->seconds[ACCOUNT_COMPUTE] > 1.01 * serial->seconds[ACCOUNT_COMPUTE]);
}

/* Each chunk's gather once waited for its turn, so that all of them lay one after another on the critical
 * path. */
static void test_weights_are_gathered_ahead_of_their_chunk(void **state) {
    const Result *result = result_of(
        *state, job_text(*state, 8, "global_batch: 8", "pipeline: 4, chunks: 6, zero: 1", "megatron", ""));
    const Result *plain = result_of(
        *state, job_text(*state, 8, "global_batch: 8", "pipeline: 4, chunks: 6, zero: 0", "megatron", ""));
    assert_true(result->step_time_s < plain->step_time_s);
    /* Likewise each stage's layers, when the network is too slow to fetch one while another computes. */
    const char *text = "cluster: {gpu: a100, nodes: 16, gpus_per_node: 1, network: {speed: 100 Gb/s}}\n" MODEL
                       "training: {seq_len: 1024, micro_batch: 1, global_batch: 16}\nparallel: {pipeline: 8, "
                       "zero: 1}\nsoftware: {stack: megatron, overlap_data: %s}\n";
    assert_true(result_of(*state, arena_format(*state, text, "true"))->step_time_s <
                1.05 * result_of(*state, arena_format(*state, text, "false"))->step_time_s);
}

/* What slows a collective beside kernels is on the GPU, and once doubled the time on a link 300 times slower.
 */
static void test_a_slow_link_stays_full_beside_kernels(void **state) {
    const Result *result = result_of(
        *state,
        "cluster: {gpu: a100, nodes: 2, gpus_per_node: 1, network: {type: roce, speed: 10 Gb/s}}\n" MODEL
        "training: {micro_batch: 1, global_batch: 2}\nparallel: {data: 2}\n"
        "software: {tuning: {collective_time: 1.5, overlapped_collective_time: 1.5, network_time: 1}}\n");
    assert_true(result->links.items[0].busy > 0.85);
}

static void test_a_slow_host_sets_the_pace(void **state) {
    const char *text = "cluster: 1xa100\nmodel: {type: transformer, layers: 4, hidden: 64, heads: 2, vocab: "
                       "128, activation: gelu}\n"
                       "training: {seq_len: 16, micro_batch: 1, global_batch: 4}\nparallel: {data: "
                       "1}\nsoftware: {tuning: {eager: {launch_time: 500 us}}}\n";
    const Result *result = result_of(*state, text);
    assert_near(result->step_time_s,
                prepared_of(*state, text)->workforce.roles.items[0].threads.items[0].step->issue_s, 0.001);
    assert_true(result->breakdown.seconds[ACCOUNT_HOST] > 0.95 * result->step_time_s);
    assert_contains(result->bottleneck, "CPU");
}

/* Its layers are gathered in buckets of unequal sizes, where a transformer's go singly. */
static void test_a_sharded_cnn_frees_the_weights_that_it_gathers(void **state) {
    Simulation *simulation = prepared_of(*state, "cluster: 4xa100\nmodel: resnet-50\nparallel: {zero: 3}\n"
                                                 "training: {micro_batch: 4, accumulation: 2}\n");
    Error error = {0};
    assert_ok(workforce_validate(*state, &simulation->workforce, &error), &error);
}

/* Each step must free what it allocates, and every member of a group issue the same transfers. */
static void test_fine_tuning_combines_with_any_sharding(void **state) {
    static const char *const stacks[] = {"pytorch", "transformers", "torchtitan", "deepspeed", "megatron"};
    static const char *const plans[] = {"zero: 0", "zero: 2", "zero: 3, shard_group: 2",
                                        "zero: 3, pipeline: 2, chunks: 2",
                                        "zero: 1, pipeline: 2, schedule: zero-bubble"};
    static const char *const trainings[] = {
        "objective: dpo, weights: fp32, recompute: full, recompute_layers: 1, accumulation: 1",
        "objective: dpo, finetune: qlora, recompute: full, offload: [all, activations], accumulation: 4",
        ("lengths: {mean: 64, deviation: 32}, recompute: per-op, offload: [optimizer, activations], "
         "accumulation: 4")};
    const char *text =
        "cluster: 4xa100\nmodel: {layers: 4, hidden: 256, heads: 4, vocab: 512, tied_embeddings: true}\n"
        "software: {stack: %s}\nparallel: {%s}\ntraining: {seq_len: 128, micro_batch: 1, %s}\n";
    for (int s = 0; s < COUNT_OF(stacks); s++) {
        for (int p = 0; p < COUNT_OF(plans); p++) {
            for (int t = 0; t < COUNT_OF(trainings); t++) {
                Simulation *simulation =
                    prepared_of(*state, arena_format(*state, text, stacks[s], plans[p], trainings[t]));
                Error error = {0};
                assert_ok(workforce_validate(*state, &simulation->workforce, &error) &&
                              simulation_finish(*state, simulation, &error),
                          &error);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(test_bubbles_follow_the_published_formulas),
        arena_test(test_a_pipeline_holds_as_many_micro_batches_as_are_in_flight),
        arena_test(test_zero_shards_the_model_state),
        arena_test(test_fp8_weights_are_sharded_with_the_others),
        arena_test(test_offload_needs_the_hosts_memory),
        arena_test(test_data_parallel_traffic_is_what_each_stage_of_zero_needs),
        arena_test(test_overlap_hides_gradient_traffic_and_slows_the_kernels),
        arena_test(test_weights_are_gathered_ahead_of_their_chunk),
        arena_test(test_a_slow_link_stays_full_beside_kernels),
        arena_test(test_a_slow_host_sets_the_pace),
        arena_test(test_a_sharded_cnn_frees_the_weights_that_it_gathers),
        arena_test(test_fine_tuning_combines_with_any_sharding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
