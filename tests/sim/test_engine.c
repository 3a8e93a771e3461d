/* Transfers and kernels that compete, what a run reports, and its limits. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "sim/engine/random.h"
#include "tests/support/world.h"

static void two_transfers_share_a_link(void **state) {
    World world = world_of_one_step();
    world_channel(*state, &world, 1, 0, 10);
    world_channel(*state, &world, 1, 0, 3)->latency_ps = clock_from_s(2 * MS);
    add_transfer(*state, world_thread(*state, &world, 0), 0, 0);
    add_transfer(*state, world_thread(*state, &world, 1), 0, 1);
    /* The second waits out its latency off the link, then needs 6 ms at half speed. */
    Recording run = world_record(*state, &world);
    assert_ms(recorded_task(&run, 1, 0, 0).end_ps, 8);
    assert_ms(recorded_task(&run, 0, 0, 0).end_ps, 13);
    assert_near(run.outcome.resource_busy_s[0], 13 * MS, 1e-9);
}

static void a_collective_starts_with_its_last_member(void **state) {
    World world = world_of_one_step();
    world_channel(*state, &world, 3, 0, 4);
    for (int t = 0; t < 3; t++) {
        Block *step = world_thread(*state, &world, t);
        add_work(*state, step, 0, 4);
        add_transfer(*state, step, 0, 0);
    }
    world.threads.items[1].slowdown = 0.5;
    Recording run = world_record(*state, &world);
    for (int t = 0; t < 3; t++) {
        assert_ms(recorded_task(&run, t, 0, 1).start_ps, 6);
        assert_ms(recorded_task(&run, t, 0, 1).end_ps, 10);
    }
    assert_near(run.outcome.thread_accounts[0].seconds[FOR_WAITING], 2 * MS, 1e-9);
    assert_near(run.outcome.critical_path.seconds[FOR_WORK], 6 * MS, 1e-9);
}

static void a_reservation_slows_each_kernel_by_what_binds_it(void **state) {
    /* For 10 ms the kernel runs at 0.8, at 0.5, or at 1 / (0.5 / 0.8 + 0.5 / 0.5) = 8/13. */
    const double memory_bound[] = {0, 1, 0.5}, end_ms[] = {22, 25, 30 - 80.0 / 13};
    for (int i = 0; i < 3; i++) {
        World world = world_of_one_step();
        Flow *flow = world_channel(*state, &world, 1, 0, 10);
        flow->arithmetic_share = 0.2;
        flow->memory_share = 0.5;
        Block *step = world_thread(*state, &world, 0);
        add_transfer(*state, step, 1, 0);
        Kernel kernel = plain_kernel(20);
        kernel.memory_bound = memory_bound[i];
        block_kernel(*state, step, 0, FOR_WORK, kernel);
        add_work(*state, world_thread(*state, &world, 1), 0, 20);
        Recording run = world_record(*state, &world);
        assert_ms(recorded_task(&run, 0, 0, 0).end_ps, end_ms[i]);
        assert_ms(recorded_task(&run, 0, 1, 0).end_ps, 10);
        assert_ms(recorded_task(&run, 1, 0, 0).end_ps, 20);
    }
}

static void two_streams_share_a_device_only_when_they_overfill_it(void **state) {
    const double occupancy[] = {1, 0.75, 0.5}, end_ms[] = {14, 12, 10};
    for (int i = 0; i < 3; i++) {
        World world = world_of_one_step();
        Block *step = world_thread(*state, &world, 0);
        for (int stream = 0; stream < 2; stream++) {
            Kernel kernel = plain_kernel(stream ? 4 : 10);
            kernel.occupancy = occupancy[i];
            block_kernel(*state, step, stream, FOR_WORK, kernel);
        }
        Outcome outcome = world_record(*state, &world).outcome;
        assert_ms(outcome.step_ends_ps[1], end_ms[i]);
        assert_near(outcome.device_busy_s[0], end_ms[i] * MS, 1e-9);
    }
}

static void a_device_that_never_rests_is_busy_for_the_recorded_steps(void **state) {
    World world = world_of_one_step();
    world.warmup_steps = world.steps = 2;
    add_work(*state, world_thread(*state, &world, 0), 0, 5);
    add_work(*state, world_thread(*state, &world, 0), 0, 7.3);
    world.threads.items[1].background = true;
    assert_near(world_record(*state, &world).outcome.device_busy_s[0], 2 * 10 * MS, 1e-9);
}

/* Four threads that meet in pairs and all together, in the same order, so that none can deadlock. */
static World random_world(Arena *arena, uint64_t seed) {
    gsl_rng *random = random_stream(arena, seed, 99);
    World world = world_of_one_step();
    world.steps = 3;
    world.jitter = 0.1;
    for (int c = 0; c < 3; c++) {
        Flow *flow = world_channel(arena, &world, c < 2 ? 2 : 4, c % 2, gsl_rng_uniform(random));
        flow->latency_ps = clock_from_s(gsl_rng_uniform(random) * MS);
        flow->arithmetic_share = flow->memory_share = 0.2;
    }
    for (int t = 0; t < 4; t++) {
        Block *step = world_thread(arena, &world, t / 2);
        for (int turn = 0; turn < 6; turn++) {
            Kernel kernel = plain_kernel(gsl_rng_uniform(random));
            kernel.issue_s = gsl_rng_uniform(random) * MS;
            kernel.memory_bound = gsl_rng_uniform(random);
            block_kernel(arena, step, 0, FOR_WORK, kernel);
            add_control(arena, step, OP_SIGNAL, 0, 0);
            add_control(arena, step, OP_AWAIT, 1, 0);
            add_transfer(arena, step, 1, 2);
            add_transfer(arena, step, 0, t % 2);
            add_control(arena, step, OP_SIGNAL, 1, 1);
            if (turn == 5 || gsl_rng_uniform(random) < 0.5) {
                add_control(arena, step, gsl_rng_uniform(random) < 0.5 ? OP_AWAIT : OP_HOST_AWAIT, 0, 1);
            }
        }
    }
    return world;
}

static void every_moment_of_a_main_stream_has_one_account(void **state) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        World world = random_world(*state, seed);
        Recording run = world_record(*state, &world);
        Picoseconds reached_ps[4] = {0}, last_ps = 0;
        for (int i = 0; i < run.spans.count; i++) {
            Span span = run.spans.items[i];
            if (span.stream == MAIN_STREAM) {
                assert_int_equal(span.start_ps, reached_ps[span.thread]);
                reached_ps[span.thread] = span.end_ps;
            }
        }
        for (int t = 0; t < 4; t++) {
            assert_near(accounts_total_s(&run.outcome.thread_accounts[t]), clock_to_s(reached_ps[t]), 1e-12);
            last_ps = clock_later(last_ps, reached_ps[t]);
        }
        assert_int_equal(last_ps, run.outcome.step_ends_ps[3]);
    }
}

static void only_the_seed_changes_a_rerun(void **state) {
    World world = random_world(*state, 1);
    Outcome watched = world_record(*state, &world).outcome, again;
    Error error;
    assert_ok(engine_run(*state, &world, NULL, &again, &error), &error);
    assert_memory_equal(watched.step_ends_ps, again.step_ends_ps, 4 * sizeof(Picoseconds));
    assert_memory_equal(watched.thread_accounts, again.thread_accounts, 4 * sizeof(Accounts));
    world.seed += (uint64_t)1 << 40;
    assert_int_not_equal(world_record(*state, &world).outcome.step_ends_ps[3], again.step_ends_ps[3]);
}

static void jitter_keeps_the_mean_and_averages_out_over_kernels(void **state) {
    enum {
        STEPS = 10000
    };
    for (int kernels = 1; kernels <= 16; kernels *= 16) {
        World world = world_of_one_step();
        world.steps = STEPS;
        world.jitter = 0.2;
        Block *step = world_thread(*state, &world, 0);
        for (int k = 0; k < kernels; k++) {
            add_work(*state, step, 0, 1.0 / kernels);
        }
        const Picoseconds *ends_ps = world_record(*state, &world).outcome.step_ends_ps;
        double *times_s = ARENA_NEW(*state, double, STEPS);
        for (int i = 0; i < STEPS; i++) {
            times_s[i] = clock_to_s(ends_ps[i + 1] - ends_ps[i]);
        }
        /* Four standard errors each. */
        assert_near(gsl_stats_mean(times_s, 1, STEPS), MS, 0.008);
        assert_near(gsl_stats_sd(times_s, 1, STEPS), 0.2 * MS / sqrt(kernels), 0.033);
    }
}

static Error failure_of(Arena *arena, const World *world) {
    Outcome outcome;
    Error error;
    assert_false(engine_run(arena, world, NULL, &outcome, &error));
    return error;
}

static void a_deadlock_names_who_waits(void **state) {
    World world = world_of_one_step();
    for (int t = 0; t < 2; t++) {
        world_channel(*state, &world, 2, 0, 1);
        Block *step = world_thread(*state, &world, t);
        add_work(*state, step, 0, 2);
        add_transfer(*state, step, 0, t);
        add_transfer(*state, step, 0, 1 - t);
    }
    world.threads.items[1].name = "rank 8";
    Error error = failure_of(*state, &world);
    assert_int_equal(error.kind, ERROR_SYSTEM);
    assert_string_equal(
        error.message, "deadlock at 0.002000000 s: thread 0 waits in transfer 0; rank 8 waits in transfer 1");
}

static void times_past_the_clock_are_refused(void **state) {
    const double times_s[] = {10 * 86400, 1e30, INFINITY}; /* three steps of the first are too long */
    for (int i = 0; i < 4 * COUNT_OF(times_s); i++) {
        World world = world_of_one_step();
        world.steps = 3;
        double seconds = times_s[i / 4];
        Kernel kernel = plain_kernel(i % 4 == 0 ? seconds / MS : 1);
        kernel.issue_s = i % 4 == 1 ? seconds : 0;
        Flow *flow = world_channel(*state, &world, 1, 0, i % 4 == 2 ? seconds / MS : 1);
        flow->latency_ps = i % 4 == 3 ? clock_from_s(seconds) : 0;
        Block *step = world_thread(*state, &world, 0);
        block_kernel(*state, step, 0, FOR_WORK, kernel);
        add_transfer(*state, step, 0, 0);
        Error error = failure_of(*state, &world);
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.message, "over 26 days");
    }
}

static void a_run_stops_at_its_limit_of_events(void **state) {
    Block one = {0};
    add_work(*state, &one, 0, 1);
    World world = world_of_one_step();
    block_call(*state, world_thread(*state, &world, 0), &one, (Loop){100, NO_LABEL, 0, NO_LABEL, 0});
    world.most_events = 100; /* the end of each kernel */
    assert_int_equal(world_record(*state, &world).outcome.events, 100);
    world.most_events = 99;
    assert_int_equal(failure_of(*state, &world).kind, ERROR_INPUT);
}

static void skipped_laps_count_in_full_and_towards_the_limits(void **state) {
    Block pass = {0}, lap = {0};
    World world = world_of_one_step();
    world_channel(*state, &world, 1, 0, 2);
    add_work(*state, &pass, 0, 3);
    add_transfer(*state, &pass, 0, 0);
    block_call(*state, &lap, &pass, LOOP_ONCE);
    block_call(*state, world_thread(*state, &world, 0), &lap, (Loop){100000, NO_LABEL, 0, NO_LABEL, 0});
    Outcome outcome;
    Error error;
    assert_ok(engine_run(*state, &world, NULL, &outcome, &error), &error);
    assert_ms(outcome.step_ends_ps[1], 500000);
    assert_near(outcome.device_busy_s[0], 300, 1e-9);
    assert_near(outcome.resource_busy_s[0], 200, 1e-9);
    assert_near(outcome.thread_accounts[0].seconds[FOR_TRAFFIC], 200, 1e-9);
    assert_near(outcome.critical_path.seconds[FOR_WORK], 300, 1e-9);
    assert_int_equal(outcome.events, 300000); /* a kernel's end, and a transfer's start and end */
    assert_true(outcome.skipped_events > 290000);
    world.most_events = 299999;
    assert_false(engine_run(*state, &world, NULL, &outcome, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
}

static bool take_a_mebibyte(Arena *arena, void *context, Error *error) {
    (void)context;
    (void)error;
    (void)arena_alloc(arena, 1 << 20, 1);
    return true;
}

static void an_arena_stops_at_its_limit_as_rigsims_own_failure(void **state) {
    (void)state;
    Arena arena = {.held_bytes = ARENA_LIMIT_BYTES - (40 << 20)};
    Error error = {0};
    int taken = 0;
    while (taken < 100 && arena_guard(&arena, take_a_mebibyte, NULL, &error)) {
        taken++;
    }
    assert_in_range(taken, 20, 40);
    assert_int_equal(error.kind, ERROR_SYSTEM);
    arena_free(&arena);
}

static void too_much_work_is_refused_before_it_starts(void **state) {
    Block one = {0};
    add_work(*state, &one, 0, 1e-6);
    World world = world_of_one_step();
    world.steps = 10;
    block_call(*state, world_thread(*state, &world, 0), &one, (Loop){1000000000, NO_LABEL, 0, NO_LABEL, 0});
    Error error = failure_of(*state, &world);
    assert_contains(error.message, "2e+10 simulated operations");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(two_transfers_share_a_link),
        arena_test(a_collective_starts_with_its_last_member),
        arena_test(a_reservation_slows_each_kernel_by_what_binds_it),
        arena_test(two_streams_share_a_device_only_when_they_overfill_it),
        arena_test(a_device_that_never_rests_is_busy_for_the_recorded_steps),
        arena_test(every_moment_of_a_main_stream_has_one_account),
        arena_test(only_the_seed_changes_a_rerun),
        arena_test(jitter_keeps_the_mean_and_averages_out_over_kernels),
        arena_test(a_deadlock_names_who_waits),
        arena_test(times_past_the_clock_are_refused),
        arena_test(a_run_stops_at_its_limit_of_events),
        arena_test(skipped_laps_count_in_full_and_towards_the_limits),
        arena_test(an_arena_stops_at_its_limit_as_rigsims_own_failure),
        arena_test(too_much_work_is_refused_before_it_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
