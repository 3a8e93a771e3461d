#include <math.h>

#include "analysis/cost/range.h"
#include "tests/support/check.h"
#include "tests/support/yaml.h"

static const char errors[] =
    "allowances: {borrowed_device: 40%, unchecked_device: 12%, unchecked_setting: 9%, tenfold_size: 20%}\n"
    "transformer: {runs: 10, time_error: 6%, left_out_error: 9%, speed_up_error: 5%, most_gpus: 8,\n"
    "              devices: [h100-sxm], settings: {software.stack: [pytorch], faults: []}}\n"
    "vision: {runs: 0, time_error: 200%, speed_up_error: 50%}\n";

static Range range_for(Arena *arena, const char *text) {
    Error error = {0};
    Scenarios scenarios = {0};
    Range range = {0};
    assert_ok(scenario_read(arena, yaml_of(arena, text), &scenarios, &error) &&
                  range_from(arena, yaml_of(arena, errors), &scenarios.items[0], &range, &error),
              &error);
    return range;
}

static const char *first_reason(Range range) {
    return range.doubts.items ? range.doubts.items[0].reason : "";
}

static void a_job_like_the_checked_ones_has_their_error(void **state) {
    Range range = range_for(*state, "{model: gpt2, cluster: 16xh100}");
    assert_int_equal(range.doubts.count, 0);
    /* A prediction that is 9% too high, and one that is 9% too low. */
    assert_near(range.low * 1.09, 1, 1e-12);
    assert_near(range.high * 0.91, 1, 1e-12);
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
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Range range = range_for(*state, cases[i].scenario);
        assert_int_equal(range.doubts.count, 1);
        assert_contains(first_reason(range), cases[i].reason);
        assert_near(range.error, cases[i].error, 1e-9);
    }
}

static void an_unchecked_kind_of_job_keeps_a_finite_range(void **state) {
    Range range = range_for(*state, "{model: vit-b-16, cluster: 8xh100}");
    assert_string_equal(range.workload, "vision");
    assert_contains(first_reason(range), "no run of this kind");
    assert_true(range.high > 1 && isfinite(range.high));
}

static void a_shared_doubt_cancels_in_a_speed_up(void **state) {
    Range a100 = range_for(*state, "{model: gpt2, cluster: 8xa100, software: {stack: megatron}}");
    Range h100 = range_for(*state, "{model: gpt2, cluster: 8xh100, software: {stack: megatron}}");
    assert_near(range_speed_up_error(&a100, &a100), 0.05, 1e-12);
    assert_near(range_speed_up_error(&a100, &h100), 0.13, 1e-12); /* 5, 12, 13 */
    assert_near(range_speed_up_error(&h100, &a100), 0.13, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_job_like_the_checked_ones_has_their_error),
        arena_test(each_difference_widens_it_and_says_why),
        arena_test(an_unchecked_kind_of_job_keeps_a_finite_range),
        arena_test(a_shared_doubt_cancels_in_a_speed_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
