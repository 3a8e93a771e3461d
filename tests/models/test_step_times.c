/* The time of a batch of environments against order statistics, and the placing of actors. */
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "models/jobs/rl/layout.h"
#include "models/jobs/rl/step_times.h"
#include "sim/engine/random.h"
#include "tests/support/job.h"

static double batch_s(Arena *arena, RlEnvironment environment, int envs, int cores) {
    return step_times_draw(arena, &environment, (EnvironmentBatch){envs, cores, .steps = 1}, 1).mean_s;
}

/* The mean of the largest of n log-normal draws of mean 1: the integral of 1 - F(x)^n. */
static double largest_of(int n, double variation) {
    double variance = log1p(variation * variation), sum = 0, width = 1e-3;
    for (int i = 0; i < 60000; i++) {
        sum += width * (1 - pow(gsl_cdf_lognormal_P((i + 0.5) * width, -variance / 2, sqrt(variance)), n));
    }
    return sum;
}

static void a_core_for_each_waits_for_the_largest_draw(void **state) {
    const int counts[] = {1, 2, 16, 128};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        RlEnvironment environment = {.step_s = 2e-3, .variation = 0.4};
        assert_near(batch_s(*state, environment, counts[i], 128), 2e-3 * largest_of(counts[i], 0.4), 0.02);
    }
}

static void one_reset_holds_up_the_whole_batch(void **state) {
    /* Some one of 32 resets in a step with a chance of 1 - 0.99^32. */
    RlEnvironment environment = {.step_s = 1e-3, .reset_s = 20e-3, .episode_steps = 100};
    assert_near(batch_s(*state, environment, 32, 32), 1e-3 + 20e-3 * (1 - pow(0.99, 32)), 0.06);
}

static void equal_steps_go_in_rounds(void **state) {
    RlEnvironment environment = {.step_s = 1e-3};
    StepTimes times = step_times_draw(*state, &environment, (EnvironmentBatch){17, 8, 1, 0, 5e-4}, 1);
    assert_near(times.mean_s, 3e-3 + 5e-4, 1e-12);
    assert_null(times.variation);
}

static void many_on_each_core_even_out(void **state) {
    RlEnvironment environment = {.step_s = 1e-3, .variation = 0.5};
    assert_near(batch_s(*state, environment, 40, 1), 40e-3, 0.01);
    assert_near(batch_s(*state, environment, 1 << 24, 64), 1e-3 * (1 << 18), 1e-4);
    /* Graham's bounds for list scheduling: an even share, and that plus the longest job. */
    double seconds = batch_s(*state, environment, 256, 16);
    assert_true(seconds > 16e-3 && seconds < 1e-3 * (16 + largest_of(256, 0.5)));
}

static void a_rollout_without_waits_averages_its_steps(void **state) {
    RlEnvironment environment = {.step_s = 1e-3, .variation = 1};
    EnvironmentBatch batch = {.envs = 16, .cores = 16, .steps = 100, .policy_s = 2e-3};
    assert_near(step_times_draw(*state, &environment, batch, 1).mean_s, 0.2 + 0.1 * largest_of(16, 0.1),
                0.005);
}

static void the_factors_keep_the_mean_and_the_spread(void **state) {
    RlEnvironment environment = {.step_s = 1, .variation = 0.3};
    const Variation *variation =
        step_times_draw(*state, &environment, (EnvironmentBatch){1, 1, .steps = 1}, 1).variation;
    gsl_rng *stream = random_stream(*state, 2, 0);
    double sum = 0, squares = 0;
    for (int i = 0; i < 20000; i++) {
        double factor = variation->draw(variation->parameters, stream);
        sum += factor / 20000;
        squares += factor * factor / 20000;
    }
    assert_near(sum, 1, 0.01);
    assert_near(sqrt(squares - sum * sum), 0.3, 0.04);
}

static void actors_are_dealt_round_the_nodes_in_whole_tensor_groups(void **state) {
    const struct {
        int tensor, actors, places[8];
    } cases[] = {
        {1, 3, {0, 1, 2, 4, 5, 3, 6, 7}},
        {2, 2, {0, 1, 2, 3, 4, 5, 6, 7}},
        {2, 4, {0, 1, 4, 5, 2, 3, 6, 7}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *text =
            arena_format(*state,
                         "{model: nature-cnn, cluster: {gpu: a100, nodes: 2, gpus_per_node: 4},"
                         " parallel: {tensor: %d}, rl: {env: atari, actor_gpus: %d}}",
                         cases[i].tensor, cases[i].actors);
        const Job *job = &scenario_of(*state, text)->job;
        RlLayout layout = rl_layout(job);
        int places[8];
        rl_places(job, &layout, places);
        assert_memory_equal(places, cases[i].places, sizeof places);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_core_for_each_waits_for_the_largest_draw),
        arena_test(one_reset_holds_up_the_whole_batch),
        arena_test(equal_steps_go_in_rounds),
        arena_test(many_on_each_core_even_out),
        arena_test(a_rollout_without_waits_averages_its_steps),
        arena_test(the_factors_keep_the_mean_and_the_spread),
        arena_test(actors_are_dealt_round_the_nodes_in_whole_tensor_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
