#include "sim/engine/queue.h"
#include "sim/engine/random.h"
#include "tests/support/check.h"

static void ties_go_to_the_lower_task_and_a_move_replaces(void **state) {
    EventQueue queue = queue_new(*state, 4);
    queue_schedule(&queue, 3, 10);
    queue_schedule(&queue, 0, 5);
    queue_schedule(&queue, 2, 40);
    queue_schedule(&queue, 1, 10);
    queue_schedule(&queue, 0, 30);
    queue_schedule(&queue, 2, 7);
    const Event expected[] = {{7, 2}, {10, 1}, {10, 3}, {30, 0}};
    for (int i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(queue_next_ps(&queue), expected[i].time_ps);
        assert_int_equal(queue_pop(&queue).task, expected[i].task);
    }
    assert_int_equal(queue_next_ps(&queue), INT64_MAX);
}

static void random_use_agrees_with_a_plain_search(void **state) {
    enum {
        TASKS = 37
    };
    gsl_rng *random = random_stream(*state, 1, 0);
    EventQueue queue = queue_new(*state, TASKS);
    Picoseconds times_ps[TASKS] = {0}; /* 0 for no event */
    for (int turn = 0; turn < 20000; turn++) {
        if (queue.count == 0 || gsl_rng_uniform(random) < 0.6) {
            int task = (int)gsl_rng_uniform_int(random, TASKS);
            times_ps[task] = 1 + (Picoseconds)gsl_rng_uniform_int(random, 20);
            queue_schedule(&queue, task, times_ps[task]);
            continue;
        }
        Event first = {INT64_MAX, 0};
        for (int task = 0; task < TASKS; task++) {
            first = times_ps[task] && times_ps[task] < first.time_ps ? (Event){times_ps[task], task} : first;
        }
        Event popped = queue_pop(&queue);
        assert_int_equal(popped.task, first.task);
        assert_int_equal(popped.time_ps, first.time_ps);
        times_ps[first.task] = 0;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(ties_go_to_the_lower_task_and_a_move_replaces),
        arena_test(random_use_agrees_with_a_plain_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
