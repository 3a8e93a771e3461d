#include <math.h>

#include "analysis/cost/range.h"
#include "tests/support/check.h"
#include "tests/support/yaml.h"

static const char rules[] =
    "allowances: {borrowed_device: 40%, untimed_device: 20%, unchecked_device: 12%, unchecked_setting: 9%,\n"
    "             unchecked_combination: 12%, relayed_cards: 40%, tenfold_size: 20%}\n"
    "timed_devices: [a100-sxm-80gb]\n"
    "groups: [cluster.gpu]\n"
    "alike: {software.stack torchtitan: software.stack pytorch}\n"
    "traits: [software.stack, 'faults?', training.objective=dpo, software.stack training.finetune]\n";

static const char errors[] =
    "{runs: 10, error: 9%, same_gpu_speed_up_error: 3%, other_gpu_speed_up_error: 5%, most_gpus: 8,\n"
    " groups: {cluster.gpu h100-sxm: {runs: 6, sources: 5, error: 9%}, cluster.gpu b200: {runs: 3, sources: "
    "3, error: 21%},\n"
    "          cluster.gpu h200-sxm: {runs: 3, sources: 3, error: 3%},\n"
    "          cluster.gpu mi325x: {runs: 1, sources: 1, error: 9%}},\n"
    " traits: [software.stack pytorch, software.stack pytorch with training.finetune full]}\n";

static Range range_with(Arena *arena, const char *checked, const char *text) {
    Error error = {0};
    Scenarios scenarios = {0};
    Range range = {0};
    assert_ok(scenario_read(arena, yaml_of(arena, text), &scenarios, &error) &&
                  range_from(arena, yaml_of(arena, rules), yaml_of(arena, checked), &scenarios.items[0],
                             &range, &error),
              &error);
    return range;
}

static Range range_for(Arena *arena, const char *text) {
    return range_with(arena, errors, text);
}

static const char *first_reason(Range range) {
    return range.doubts.items ? range.doubts.items[0].reason : "";
}

static void a_job_like_the_checked_ones_has_their_error(void **state) {
    Range range = range_for(
        *state, "{model: gpt2, cluster: 16xh100, software: {stack: torchtitan}, training: {objective: sft}}");
    assert_int_equal(range.doubts.count, 0);
    /* A prediction that is 9% too high, and one that is 9% too low. */
    assert_near(range.low * 1.09, 1, 1e-12);
    assert_near(range.high * 0.91, 1, 1e-12);
}

static void a_group_that_erred_more_has_a_wider_range(void **state) {
    Range range = range_for(*state, "{model: gpt2, cluster: 8xb200}");
    assert_int_equal(range.doubts.count, 0);
    /* Its three sources against one for all the runs. */
    assert_near(range.error, sqrt(0.75 * 0.21 * 0.21 + 0.25 * 0.09 * 0.09), 1e-12);
    /* To narrow it, they stand against nine. */
    assert_near(range_for(*state, "{model: gpt2, cluster: 8xh200}").error,
                sqrt(0.25 * 0.03 * 0.03 + 0.75 * 0.09 * 0.09), 1e-12);
}

static void each_difference_widens_it_and_says_why(void **state) {
    const struct {
        const char *scenario, *reason;
        double error;
    } cases[] = {
        {"{model: gpt2, cluster: 8xa100}", "no checked run used the A100", 0.15}, /* 9, 12, 15 */
        {"{model: gpt2, cluster: {gpu: {memory: 80 GiB, memory_bandwidth: 2 TB/s, flops: {bf16: 300 "
         "TFLOP/s}}}}",
         "efficiencies are estimates", 0.41},
        {"{model: gpt2, cluster: 800xh100}", "800 GPUs is far beyond", 0.41}, /* two decades: 9, 40, 41 */
        {"{model: gpt2, cluster: 8xh100, software: {stack: megatron}}", "software.stack megatron",
         0.09 * M_SQRT2},
        {"{model: gpt2, cluster: 8xh100, faults: {slow_gpus: [{speed: 0.5}]}}", "had faults", 0.09 * M_SQRT2},
        {"{model: gpt2, cluster: 8xh100, training: {finetune: lora}}", "pytorch with training.finetune lora",
         0.15},
        {"{model: gpt2, cluster: 8xh100, training: {objective: dpo}}", "objective dpo", 0.09 * M_SQRT2},
        {"{model: gpt2, cluster: {gpu: h100, gpus: 4, interconnect: pcie, pcie: {p2p: false}}}",
         "the host may not", 0.41},
        {"{model: gpt2, cluster: 8xmi325x}", "hardly any checked run", hypot(0.09, 0.2)},
        {"{model: gpt2, cluster: 8xmi300x}", "never timed by shape", hypot(0.09, 0.2)},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Range range = range_for(*state, cases[i].scenario);
        assert_int_equal(range.doubts.count, 1);
        assert_contains(first_reason(range), cases[i].reason);
        assert_near(range.error, cases[i].error, 1e-9);
    }
}

static void an_unchecked_kind_of_job_keeps_a_finite_range(void **state) {
    Range range = range_with(*state, "{runs: 0, error: 200%}", "{model: vit-b-16, cluster: 8xh100}");
    assert_string_equal(range.workload, "vision");
    assert_contains(first_reason(range), "no run of this kind");
    assert_true(range.high > 1 && isfinite(range.high));
}

static void a_shared_doubt_cancels_in_a_speed_up(void **state) {
    Range a100 = range_for(*state, "{model: gpt2, cluster: 8xa100, software: {stack: megatron}}");
    Range h100 = range_for(*state, "{model: gpt2, cluster: 8xh100, software: {stack: megatron}}");
    assert_near(range_speed_up_error(&a100, &a100), 0.03, 1e-12);
    assert_near(range_speed_up_error(&a100, &h100), 0.13, 1e-12); /* 5, 12, 13 */
    assert_near(range_speed_up_error(&h100, &a100), 0.13, 1e-12);
    assert_true(range_doubts_device_alone(&a100, &h100));
    assert_false(range_doubts_device_alone(&h100, &a100) || range_doubts_device_alone(&a100, &a100));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_job_like_the_checked_ones_has_their_error),
        arena_test(a_group_that_erred_more_has_a_wider_range),
        arena_test(each_difference_widens_it_and_says_why),
        arena_test(an_unchecked_kind_of_job_keeps_a_finite_range),
        arena_test(a_shared_doubt_cancels_in_a_speed_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
