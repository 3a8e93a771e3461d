/* The host's clock, and all that makes one stream or thread wait for another. */
#include <math.h>

#include "sim/engine/random.h"
#include "tests/support/world.h"

static void add_launch(Arena *arena, Block *block, double issue_ms, double work_ms) {
    Kernel kernel = plain_kernel(work_ms);
    kernel.issue_s = issue_ms * MS;
    block_kernel(arena, block, 0, FOR_WORK, kernel);
}

static void add_host_time(Arena *arena, Block *block, double ms) {
    block_op(arena, block, (Op){.code = OP_HOST, .issue_ps = clock_from_s(ms * MS)});
}

static void a_slow_host_sets_the_pace(void **state) {
    World world = world_of_one_step();
    Block *step = world_thread(*state, &world, 0);
    for (int i = 0; i < 10; i++) {
        add_launch(*state, step, 3, 1);
    }
    Outcome outcome = world_record(*state, &world).outcome;
    assert_ms(outcome.step_ends_ps[1], 10 * 3 + 1);
    assert_near(outcome.thread_accounts[0].seconds[FOR_HOST], 21 * MS, 1e-9);
    assert_near(outcome.critical_path.seconds[FOR_WORK], 10 * MS, 1e-9);
}

static void a_fast_host_costs_nothing_after_the_first_launch(void **state) {
    World world = world_of_one_step();
    world.warmup_steps = 1;
    add_launch(*state, world_thread(*state, &world, 0), 1, 3);
    Outcome outcome = world_record(*state, &world).outcome;
    assert_ms(outcome.step_ends_ps[0], 4);
    assert_ms(outcome.step_ends_ps[1], 7);
    assert_true(outcome.thread_accounts[0].seconds[FOR_HOST] == 0);
}

static void merged_kernels_end_when_they_would_one_by_one(void **state) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        gsl_rng *random = random_stream(*state, seed, 0);
        World world = world_of_one_step();
        Block *step = world_thread(*state, &world, 0);
        double issued_ms = 0, end_ms = 0;
        for (int k = 0; k < 12; k++) {
            Kernel kernel = plain_kernel(gsl_rng_uniform(random));
            kernel.issue_s = gsl_rng_uniform(random) * MS;
            kernel.launches = 1 + (int)gsl_rng_uniform_int(random, 4);
            block_kernel(*state, step, 0, (int)gsl_rng_uniform_int(random, 2), kernel);
            for (int launch = 0; launch < kernel.launches; launch++) {
                issued_ms += kernel.issue_s / MS / kernel.launches;
                end_ms = fmax(end_ms, issued_ms) + kernel.seconds / MS / kernel.launches;
            }
        }
        assert_ms(world_record(*state, &world).outcome.step_ends_ps[1], end_ms);
    }
}

static void the_host_leads_by_no_more_than_its_queue(void **state) {
    Block one = {0};
    add_work(*state, &one, 0, 1);
    World world = world_of_one_step();
    Block *step = world_thread(*state, &world, 0);
    block_call(*state, step, &one, (Loop){3000, NO_LABEL, 0, NO_LABEL, 0});
    add_host_time(*state, step, 2000);
    add_work(*state, step, 0, 1);
    /* The host issues 1,024 at once, and then 65 whenever 65 have run. The other 1,976 take 31 such bursts,
     * so the pause begins at 31 × 65 ms, and the kernels that are left hide only part of it. */
    assert_ms(world_record(*state, &world).outcome.step_ends_ps[1], 31 * 65 + 2000 + 1);
}

static void a_signal_orders_two_streams(void **state) {
    World world = world_of_one_step();
    world_channel(*state, &world, 1, 0, 5);
    Block *step = world_thread(*state, &world, 0);
    add_work(*state, step, 0, 2);
    add_control(*state, step, OP_SIGNAL, 0, 0);
    add_control(*state, step, OP_AWAIT, 1, 0);
    add_transfer(*state, step, 1, 0);
    add_control(*state, step, OP_SIGNAL, 1, 0);
    add_transfer(*state, step, 1, 0); /* after the signal, so nothing waits for it */
    add_work(*state, step, 0, 3);
    add_control(*state, step, OP_AWAIT, 0, 0);
    add_control(*state, step, OP_AWAIT, 0, 9); /* never signalled */
    add_work(*state, step, 0, 1);
    Recording run = world_record(*state, &world);
    assert_ms(recorded_task(&run, 0, 1, 0).start_ps, 2);
    assert_ms(run.outcome.step_ends_ps[1], 2 + 5 + 1);
    assert_near(run.outcome.thread_accounts[0].seconds[FOR_TRAFFIC], 2 * MS, 1e-9); /* 3 of 5 are hidden */
    assert_near(run.outcome.critical_path.seconds[FOR_TRAFFIC], 5 * MS, 1e-9);
}

static void a_wait_is_split_at_the_start_of_the_awaited_task(void **state) {
    World world = world_of_one_step();
    world_channel(*state, &world, 2, 0, 3);
    Block *early = world_thread(*state, &world, 0), *late = world_thread(*state, &world, 1);
    add_transfer(*state, early, 1, 0);
    add_control(*state, early, OP_SIGNAL, 1, 0);
    add_control(*state, early, OP_AWAIT, 0, 0);
    add_work(*state, late, 0, 7);
    add_transfer(*state, late, 0, 0);
    const Accounts *accounts = world_record(*state, &world).outcome.thread_accounts;
    assert_near(accounts[0].seconds[FOR_WAITING], 7 * MS, 1e-9);
    assert_near(accounts[0].seconds[FOR_TRAFFIC], 3 * MS, 1e-9);
}

static void a_host_that_waits_loses_its_lead(void **state) {
    World world = world_of_one_step();
    Block *step = world_thread(*state, &world, 0);
    add_launch(*state, step, 1, 10);
    add_control(*state, step, OP_SIGNAL, 0, 0);
    add_control(*state, step, OP_HOST_AWAIT, 0, 0);
    add_launch(*state, step, 1, 10);
    assert_ms(world_record(*state, &world).outcome.step_ends_ps[1], 22);
}

static void a_host_wait_is_charged_only_from_when_the_host_reached_it(void **state) {
    World world = world_of_one_step();
    world_channel(*state, &world, 1, 0, 11);
    Block *step = world_thread(*state, &world, 0);
    add_transfer(*state, step, 1, 0);
    add_control(*state, step, OP_SIGNAL, 1, 0);
    add_host_time(*state, step, 10);
    add_control(*state, step, OP_HOST_AWAIT, 0, 0);
    const Accounts *accounts = world_record(*state, &world).outcome.thread_accounts;
    assert_near(accounts[0].seconds[FOR_HOST], 10 * MS, 1e-9);
    assert_near(accounts[0].seconds[FOR_TRAFFIC], 1 * MS, 1e-9);
}

/* A background loader fills a buffer of two batches for a trainer. */
static Outcome run_with_loader(Arena *arena, double load_ms, double train_ms) {
    enum {
        FREE,
        READY
    };
    World world = world_of_one_step();
    world.warmup_steps = 3;
    world.steps = 10;
    ARRAY_PUSH(arena, &world.counters, 2);
    ARRAY_PUSH(arena, &world.counters, 0);
    world_channel(arena, &world, 1, 0, load_ms);
    Block *trainer = world_thread(arena, &world, 0), *loader = world_thread(arena, &world, NO_DEVICE);
    world.threads.items[1].background = true;
    add_control(arena, trainer, OP_TAKE, 0, READY);
    add_control(arena, trainer, OP_POST, 0, FREE);
    add_work(arena, trainer, 0, train_ms);
    add_control(arena, loader, OP_TAKE, 0, FREE);
    add_transfer(arena, loader, 0, 0);
    add_control(arena, loader, OP_POST, 0, READY);
    return world_record(arena, &world).outcome;
}

static void the_slower_of_a_producer_and_a_consumer_sets_the_pace(void **state) {
    Outcome starved = run_with_loader(*state, 5, 2);
    assert_ms(starved.step_ends_ps[10] - starved.step_ends_ps[0], 50);
    assert_near(starved.thread_accounts[0].seconds[FOR_TRAFFIC], 30 * MS, 1e-9);
    Outcome fed = run_with_loader(*state, 2, 5);
    assert_ms(fed.step_ends_ps[10] - fed.step_ends_ps[0], 50);
    assert_true(fed.thread_accounts[0].seconds[FOR_TRAFFIC] == 0);
    assert_near(fed.resource_busy_s[0], 20 * MS, 1e-9); /* held back to one batch a step */
}

static void a_counter_serves_its_waiters_in_order(void **state) {
    World world = world_of_one_step();
    ARRAY_PUSH(*state, &world.counters, 1);
    const double arrivals_ms[] = {1, 3, 2};
    for (int t = 0; t < 3; t++) {
        Block *step = world_thread(*state, &world, t);
        add_work(*state, step, 0, arrivals_ms[t]);
        add_control(*state, step, OP_TAKE, 0, 0);
        add_work(*state, step, 0, 10);
        add_control(*state, step, OP_POST, 0, 0);
    }
    Recording run = world_record(*state, &world);
    assert_ms(recorded_task(&run, 2, 0, 1).start_ps, 11);
    assert_ms(recorded_task(&run, 1, 0, 1).start_ps, 21);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_slow_host_sets_the_pace),
        arena_test(a_fast_host_costs_nothing_after_the_first_launch),
        arena_test(merged_kernels_end_when_they_would_one_by_one),
        arena_test(the_host_leads_by_no_more_than_its_queue),
        arena_test(a_signal_orders_two_streams),
        arena_test(a_wait_is_split_at_the_start_of_the_awaited_task),
        arena_test(a_host_that_waits_loses_its_lead),
        arena_test(a_host_wait_is_charged_only_from_when_the_host_reached_it),
        arena_test(the_slower_of_a_producer_and_a_consumer_sets_the_pace),
        arena_test(a_counter_serves_its_waiters_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
