/* The engine's islands and skipped laps against running every event in order, on seeded jobs. RIGSIM_SEEDS
 * asks for more of them. */
#include <math.h>

#include "tests/support/job.h"
#include "tests/support/random_job.h"

#define USUAL_SEEDS 60
#define ROUNDING 1e-8 /* of all the steps' time */

static void ignore_span(void *context, const Span *span) {
    (void)context;
    (void)span;
}

static void compare(const char *what, const double *quick_s, const double *plain_s, int count, double all_s,
                    const char *job) {
    for (int i = 0; i < count; i++) {
        if (fabs(quick_s[i] - plain_s[i]) > ROUNDING * all_s) {
            fail_msg("%s %d is %.12g s and not %.12g s, in\n%s", what, i, quick_s[i], plain_s[i], job);
        }
    }
}

/* Counts of jobs. */
typedef struct {
    long skipping, parted;
    long other_paths; /* where two chains of tasks tie, the critical path may be either */
} Tally;

static void run_both_ways(const char *job, double jitter, Tally *tally) {
    Arena arena = {0};
    Simulation *simulation = prepared_of(&arena, job);
    simulation->job->simulation.jitter = jitter;
    Error error;
    Outcome quick, plain;
    assert_ok(simulation_fold(&arena, simulation, &error), &error);
    const World *world = &simulation->folding.world;
    assert_ok(engine_run(&arena, world, NULL, &quick, &error), &error);
    assert_ok(engine_run(&arena, world, &(Observer){.span = ignore_span}, &plain, &error), &error);
    assert_true(plain.islands == 1 && plain.skipped_events == 0);
    double all_s = clock_to_s(plain.step_ends_ps[world->steps]);
    for (int step = 1; step <= world->steps; step++) {
        compare("the end of step", &(double){clock_to_s(quick.step_ends_ps[step])},
                &(double){clock_to_s(plain.step_ends_ps[step])}, 1, all_s, job);
    }
    for (int t = 0; t < world->threads.count; t++) {
        compare("account", quick.thread_accounts[t].seconds, plain.thread_accounts[t].seconds, ACCOUNT_LIMIT,
                all_s, job);
    }
    bool same_path = true;
    double path_s = 0;
    for (int account = 0; account < ACCOUNT_LIMIT; account++) {
        path_s += quick.critical_path.seconds[account];
        same_path &= fabs(quick.critical_path.seconds[account] - plain.critical_path.seconds[account]) <=
                     ROUNDING * all_s;
    }
    assert_near(path_s, all_s, ROUNDING);
    compare("link", quick.resource_busy_s, plain.resource_busy_s, world->resources, all_s, job);
    compare("device", quick.device_busy_s, plain.device_busy_s, world->devices, all_s, job);
    assert_int_equal(quick.events, plain.events);
    tally->skipping += quick.skipped_events > 0;
    tally->parted += quick.islands > 1;
    tally->other_paths += !same_path;
    arena_free(&arena);
}

static void skipped_laps_change_nothing(void **state) {
    long seeds = random_job_count(USUAL_SEEDS);
    Tally tally = {0};
    for (long seed = 0; seed < seeds; seed++) {
        run_both_ways(random_job(*state, seed, 60), 0, &tally);
    }
    assert_true(tally.skipping > seeds / 4 && tally.other_paths <= seeds / 100);
}

static void islands_change_nothing(void **state) {
    long seeds = random_job_count(USUAL_SEEDS);
    Tally tally = {0};
    for (long seed = 0; seed < seeds; seed++) {
        run_both_ways(random_job(*state, seed, 6), 0.05, &tally);
    }
    assert_true(tally.parted > seeds / 10 && tally.other_paths <= seeds / 100);
}

/* Data-parallel traffic shares NVLink with the tensor groups of 4, and the NICs with the pipeline's sends. */
static void nor_do_they_where_cohorts_contend_with_a_bridge(void **state) {
    static const char *const plans[] = {"tensor: 4, pipeline: 2, zero: 1",
                                        "tensor: 8, pipeline: 4, chunks: 2, zero: 1",
                                        "tensor: 2, pipeline: 1, zero: 3"};
    for (int i = 0; i < COUNT_OF(plans); i++) {
        const char *job = arena_format(*state,
                                       "cluster: {gpu: h100, nodes: 64, gpus_per_node: 8, network: {speed: "
                                       "100 Gb/s, nics_per_node: 8}}\n"
                                       "model: {base: mistral-7b, layers: 8}\ntraining: {seq_len: 2048, "
                                       "micro_batch: 1, accumulation: 4}\n"
                                       "parallel: {sequence: true, %s}\nsoftware: {stack: megatron}\n",
                                       plans[i]);
        Tally tally = {0};
        run_both_ways(job, 0.05, &tally);
        assert_true(tally.parted == 1 && tally.other_paths == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(skipped_laps_change_nothing),
        arena_test(islands_change_nothing),
        arena_test(nor_do_they_where_cohorts_contend_with_a_bridge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
