#include <string.h>

#include "models/spec/admits.h"
#include "tests/support/job.h"

extern const EmbeddedFiles models_files;

/* Loads `text` as one more stack beside those that are built in. */
static bool load_extra(Arena *arena, const char *text, Stack *stack, Error *error) {
    EmbeddedFile *items = ARENA_NEW(arena, EmbeddedFile, models_files.count + 1);
    memcpy(items, models_files.items, (size_t)models_files.count * sizeof *items);
    items[models_files.count] = (EmbeddedFile){"models/stacks/extra.yaml", text, strlen(text), NULL};
    return stack_load(arena, &(EmbeddedFiles){items, models_files.count + 1}, "extra", stack, error);
}

static void a_stack_states_only_what_differs_from_its_base(void **state) {
    Stack stack;
    Error error;
    assert_ok(load_extra(*state, "base: megatron\ntuning: {eager: {launch_time: 7 us}}", &stack, &error),
              &error);
    assert_near(stack.tuning.eager.launch_s, 7e-6, 1e-12);
    assert_true(stack.tuning.eager.fused_rotary);
    assert_near(stack.tuning.host_update_bytes_per_s, 3e9, 0);
}

static void an_incomplete_or_circular_stack_is_refused(void **state) {
    static const char *const cases[][2] = {
        {"base: megatron\ntuning: {matmul_time: null}", "stack.tuning.matmul_time"},
        {"base: megatron\ntuning: {compiled: {fused_rotary: null}}", "stack.tuning.compiled.fused_rotary"},
        {"base: common\nlabel: a\ndescription: b\nsource: c", "stack.defaults.attention"},
        {"base: extra", "stack.base"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Error error = {0};
        assert_false(load_extra(*state, cases[i][0], &(Stack){0}, &error));
        assert_string_equal(error.key, cases[i][1]);
    }
}

static Job *job_of(Arena *arena, const char *software, const char *parallel) {
    const char *text = arena_format(
        arena, "{model: gpt2, cluster: 8xa100, training: {micro_batch: 1}, software: {%s}, parallel: {%s}}",
        software, parallel);
    return &scenario_of(arena, text)->job;
}

static void a_scenarios_flag_sets_its_other_half_unless_that_is_given(void **state) {
    const StackTuning *both =
        &job_of(*state, "tuning: {fused_projections: true, casts_master_weights: false}", "data: 8")
             ->stack.tuning;
    assert_true(both->pads_vocabulary);
    assert_false(both->zero2_shards_weights);
    const StackTuning *apart =
        &job_of(*state,
                "tuning: {pads_vocabulary: false, fused_projections: true, zero2_shards_weights: false}",
                "data: 8")
             ->stack.tuning;
    assert_true(apart->fused_projections && apart->casts_master_weights);
    assert_false(apart->pads_vocabulary || apart->zero2_shards_weights);
}

static void deepspeed_sharding_keeps_the_trainers_name_and_offers(void **state) {
    const Stack *stack = &job_of(*state, "stack: huggingface, sharding: deepspeed", "zero: 2")->stack;
    assert_string_equal(stack->name, "transformers");
    assert_true(stack->offers.tensor && stack->tuning.zero2_all_reduces && stack->tuning.library_models);
    assert_false(job_of(*state, "stack: transformers", "zero: 2")->stack.tuning.zero2_all_reduces);
}

static void a_refusal_names_the_key_at_fault(void **state) {
    static const char *const cases[][3] = {
        {"stack: megatron", "tensor: 2, pipeline: 2, chunks: 2, zero: 1", ""},
        {"stack: megatron", "zero: 1, shard_group: 4", "parallel.shard_group"},
        {"stack: megatron", "zero: 1, shard_group: 8", ""},
        {"stack: megatron", "zero: 2", "parallel.zero"},
        {"stack: megatron", "pipeline: 2, schedule: gpipe", "parallel.schedule"},
        {"stack: nanotron", "pipeline: 2, schedule: gpipe", ""},
        {"stack: nanotron", "pipeline: 2, chunks: 2", "parallel.chunks"},
        {"stack: megatron-deepspeed", "zero: 2", ""},
        {"stack: megatron-deepspeed", "zero: 2, pipeline: 2", "parallel.zero"},
        {"stack: deepspeed", "tensor: 2", "parallel.tensor"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        StackReason reason = {.key = ""};
        assert_int_equal(stack_admits(job_of(*state, cases[i][0], cases[i][1]), &reason), !*cases[i][2]);
        assert_string_equal(reason.key, cases[i][2]);
    }
}

static void a_proposal_may_keep_what_the_user_chose(void **state) {
    const Job *asked = job_of(*state, "stack: megatron", "search: true, zero: 3");
    assert_true(stack_admits_proposal(asked, job_of(*state, "stack: megatron", "zero: 3, tensor: 2")));
    assert_false(stack_admits_proposal(asked, job_of(*state, "stack: megatron", "zero: 2")));
    assert_false(stack_admits_proposal(asked, job_of(*state, "stack: megatron", "zero: 3, shard_group: 4")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_stack_states_only_what_differs_from_its_base),
        arena_test(an_incomplete_or_circular_stack_is_refused),
        arena_test(a_scenarios_flag_sets_its_other_half_unless_that_is_given),
        arena_test(deepspeed_sharding_keeps_the_trainers_name_and_offers),
        arena_test(a_refusal_names_the_key_at_fault),
        arena_test(a_proposal_may_keep_what_the_user_chose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
