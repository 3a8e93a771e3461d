/* Defaults, layers and the resolved scenario. Files and spellings are tested through the commands. */
#include <string.h>

#include "scenarios/reader/scenario.h"
#include "scenarios/reader/schema.h"
#include "tests/support/check.h"
#include "tests/support/yaml.h"

#define SHORTEST "model: llama-3.1-8b\ncluster: 8xa100\n"

/* `settings` is a mapping of dotted keys, which are set in order. */
static bool try_read(Arena *arena, const char *text, const char *settings, Scenarios *scenarios,
                     Error *error) {
    const Node *document = yaml_of(arena, text);
    const Node *changes = yaml_of(arena, arena_format(arena, "{%s}", settings));
    for (int i = 0; i < changes->children.count; i++) {
        const Node *value = changes->children.items[i];
        if (!scenario_set(arena, &document, value->key, value, error)) {
            return false;
        }
    }
    return scenario_read(arena, document, scenarios, error);
}

static const Scenario *read_all(Arena *arena, const char *text, const char *settings) {
    Scenarios scenarios = {0};
    Error error = {0};
    assert_ok(try_read(arena, text, settings, &scenarios, &error), &error);
    return scenarios.items;
}

static const Job *job_with(Arena *arena, const char *settings) {
    return &read_all(arena, SHORTEST, settings)->job;
}

static void two_lines_get_the_documented_defaults(void **state) {
    const Job *job = job_with(*state, "");
    assert_int_equal(job->training.seq_len, 4096);
    assert_int_equal(job->training.global_batch, 256);
    assert_int_equal(job->training.micro_batch, 0);
    assert_int_equal(job->training.precision, PRECISION_BF16);
    assert_int_equal(job->training.optimizer, OPTIMIZER_ADAM);
    assert_string_equal(job->stack.name, "pytorch");
    assert_true(job->parallel.search && job->simulation.fold);
    assert_int_equal(job->simulation.steps, 1);
    assert_int_equal(job_with(*state, "model: gpt2")->training.seq_len, 1024);
    assert_int_equal(job_with(*state, "model: vit-b-16")->training.seq_len, 14 * 14 + 1);
    assert_int_equal(job_with(*state, "cluster: 8xv100")->training.precision, PRECISION_FP16);
    assert_true(job_with(*state, "simulation.jitter: 0.1")->simulation.steps > 1);
}

static void a_mapping_fixes_the_layout_and_data_takes_the_rest(void **state) {
    const ParallelSpec *parallel = &job_with(*state, "parallel: {tensor: 2}")->parallel;
    assert_false(parallel->search);
    assert_int_equal(parallel->data, 4);
    assert_int_equal(parallel->pipeline * parallel->context * parallel->expert + parallel->zero, 1);
    /* A key beneath `auto` pins that key alone. */
    assert_true(job_with(*state, "parallel.tensor: 2")->parallel.search);
}

static void gradients_follow_the_stack_unless_the_optimizer_saves_memory(void **state) {
    static const struct {
        const char *training;
        Gradients expected;
    } cases[] = {
        {"{}", GRADIENTS_FP32},
        {"{optimizer: adam-bf16}", GRADIENTS_BF16},
        {"{optimizer: adam-8bit}", GRADIENTS_BF16},
        {"{optimizer: adam-8bit, precision: fp16}", GRADIENTS_FP16},
        {"{optimizer: adam-8bit, gradients: fp32}", GRADIENTS_FP32},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *settings =
            arena_format(*state, "software.stack: megatron, training: %s", cases[i].training);
        assert_int_equal(job_with(*state, settings)->training.gradients, cases[i].expected);
    }
}

static void clusters_share_one_batch_that_suits_them_all(void **state) {
    const Scenario *all = read_all(*state, "model: gpt2\nclusters: [24xa100, 40xh100]", "");
    /* 240 is the multiple of both 24 and 40 that lies nearest to 256. */
    assert_int_equal(all[0].job.training.global_batch, 240);
    assert_int_equal(all[1].job.training.global_batch, 240);
}

static const char two_entries[] = "model: gpt2\ntraining: {seq_len: 512, global_batch: 64}\nclusters:\n"
                                  "- 16xa100\n"
                                  "- {name: new, system: dgx-h100, nodes: 2, parallel: {tensor: 2},\n"
                                  "   training: {accumulation: 4}, software: {stack: megatron}}\n";

static void an_entry_overrides_only_its_own_keys(void **state) {
    const Scenario *all = read_all(*state, two_entries, "");
    assert_string_equal(all[0].job.stack.name, "pytorch");
    assert_int_equal(all[0].job.training.global_batch, 64);
    assert_string_equal(all[1].cluster_name, "new");
    assert_string_equal(all[1].job.stack.name, "megatron");
    assert_int_equal(all[1].job.training.seq_len, 512);
    assert_int_equal(all[1].job.training.global_batch, 0);
    assert_int_equal(all[1].job.parallel.data, 8);
}

static void set_reaches_every_entry(void **state) {
    const Scenario *all =
        read_all(*state, two_entries,
                 "cluster.network.speed: 80 Gb/s, software.stack: deepspeed, parallel.zero: 1, "
                 "clusters.1.nodes: 3");
    for (int i = 0; i < 2; i++) {
        assert_near(all[i].job.cluster.network.bytes_per_s, 10e9, 0);
        assert_string_equal(all[i].job.stack.name, "deepspeed");
        assert_int_equal(all[i].job.parallel.zero, 1);
        assert_int_equal(all[i].job.parallel.search, i == 0);
        assert_int_equal(all[i].job.cluster.nodes, 2 + i);
    }
}

static void set_expands_a_name_before_it_changes_a_key_beneath(void **state) {
    const Job *job = job_with(*state, "cluster.gpu.memory: 40 GB, model.layers: 2");
    assert_near(job->cluster.gpu.memory_bytes, 40e9, 0);
    assert_near(job->cluster.gpu.flops.per_s[PRECISION_BF16], 312e12, 0.01);
    assert_int_equal(cluster_gpus(&job->cluster), 8);
    assert_int_equal(job->model.transformer.layers, 2);
    assert_int_equal(job->model.transformer.kv_heads, 8);
}

static void set_replaces_rivals_and_null_restores_a_default(void **state) {
    const TrainingSpec *training = &read_all(*state, SHORTEST "training: {tokens: 1B, seq_len: 64}",
                                             "training.steps: 5, training.seq_len: null")
                                        ->job.training;
    assert_near(training->tokens, 0, 0);
    assert_near(training->steps, 5, 0);
    assert_int_equal(training->seq_len, 4096);
}

static void what_a_gpu_cannot_do_rules_out_only_its_own_entry(void **state) {
    const Scenario *all =
        read_all(*state, "model: gpt2\nclusters: [8xa100, 8xh100]\ntraining: {precision: fp8}", "");
    assert_int_equal(all[0].impossible.kind, ERROR_IMPOSSIBLE);
    assert_string_equal(all[0].impossible.key, "training.precision");
    assert_int_equal(all[0].impossible.line, 3);
    assert_int_equal(all[1].impossible.kind, ERROR_NONE);
}

static void bad_settings_are_refused(void **state) {
    static const struct {
        const char *settings;
        ErrorKind kind;
        const char *key;
    } cases[] = {
        {"training..seq_len: 1", ERROR_INPUT, "training..seq_len"},
        {"name: x, name.first: y", ERROR_INPUT, "name.first"},
        {"clusters.0.nodes: 2", ERROR_INPUT, "clusters.0.nodes"},
        {"training.seqlen: 1", ERROR_UNKNOWN_NAME, "training.seqlen"},
        {"model.name: \"a\\e[2J\"", ERROR_INPUT, "model.name"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Scenarios scenarios;
        Error error = {0};
        assert_false(try_read(*state, SHORTEST, cases[i].settings, &scenarios, &error));
        assert_string_equal(error.key, cases[i].key);
        assert_int_equal(error.kind, cases[i].kind);
    }
}

static void the_resolved_scenario_reads_back_as_itself(void **state) {
    static const char *const settings[] = {
        "",
        "model: deepseek-v3, cluster: 4xdgx-h100, parallel: {expert: 8, zero: 1}, training.precision: fp8",
        "model: vit-b-16, training.image_size: 384, cluster: 2x3090, training.samples: 1e6",
        "model: t5-small, training.accumulation: 2, parallel.tensor: 2, name: 'yes: 1'",
        "cluster.gpu.power_limit: 333.3 W, training.finetune: qlora, measured.step_time: 0.1 s",
    };
    for (int i = 0; i < COUNT_OF(settings); i++) {
        const Scenario *first = read_all(*state, SHORTEST, settings[i]);
        const char *written = tree_to_yaml(*state, scenario_write(*state, first));
        const Scenario *second = read_all(*state, written, "");
        assert_string_equal(tree_to_yaml(*state, scenario_write(*state, second)), written);
        assert_near(model_parameters(&second->job.model), model_parameters(&first->job.model), 0);
        assert_int_equal(second->job.training.seq_len, first->job.training.seq_len);
        assert_int_equal(second->job.parallel.search, first->job.parallel.search);
        assert_int_equal(GIVEN(&second->job.parallel, tensor) || !first->job.parallel.search,
                         GIVEN(&first->job.parallel, tensor) || !first->job.parallel.search);
    }
}

static void every_key_has_help_and_every_number_has_bounds(void **state) {
    KeyList keys = scenario_keys(*state);
    assert_true(keys.count > 100);
    for (int i = 0; i < keys.count; i++) {
        const Key *key = keys.items[i].key;
        bool numeric = key->type == KEY_INT || key->type == KEY_NUMBER || key->type == KEY_INTS;
        if (!key->help || key->help[strlen(key->help) - 1] != '.' ||
            (numeric && !(key->minimum < key->maximum))) {
            fail_msg("%s lacks a sentence of help, or bounds", keys.items[i].path);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(two_lines_get_the_documented_defaults),
        arena_test(a_mapping_fixes_the_layout_and_data_takes_the_rest),
        arena_test(gradients_follow_the_stack_unless_the_optimizer_saves_memory),
        arena_test(clusters_share_one_batch_that_suits_them_all),
        arena_test(an_entry_overrides_only_its_own_keys),
        arena_test(set_reaches_every_entry),
        arena_test(set_expands_a_name_before_it_changes_a_key_beneath),
        arena_test(set_replaces_rivals_and_null_restores_a_default),
        arena_test(what_a_gpu_cannot_do_rules_out_only_its_own_entry),
        arena_test(bad_settings_are_refused),
        arena_test(the_resolved_scenario_reads_back_as_itself),
        arena_test(every_key_has_help_and_every_number_has_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
