#include <stdlib.h>

#include "sim/base/workers.h"
#include "tests/support/check.h"

#define ITEMS 200

typedef struct {
    const char *texts[ITEMS];
    int failing_from, exhausting, stopping;
    atomic_bool stop;
    int reports, last_done;
} Loop;

static bool square(const WorkItem *item, void *context, Error *error) {
    Loop *loop = context;
    if (item->index == loop->exhausting) {
        arena_alloc(item->scratch, ARENA_LIMIT_BYTES, 2);
    }
    if (item->index == loop->stopping) {
        atomic_store(&loop->stop, true);
    }
    const char *passing = arena_format(item->scratch, "%d", item->index * item->index);
    loop->texts[item->index] = arena_format(item->kept, "%s", passing);
    return item->index < loop->failing_from || error_input(error, "item %d", item->index);
}

static void count_report(void *context, int done, int count) {
    Loop *loop = context;
    loop->reports += done == loop->last_done + 1 && count == ITEMS;
    loop->last_done = done;
}

static void results_outlive_the_loop_at_any_thread_count(void **state) {
    for (int threads = 0; threads <= 5; threads++) {
        Loop loop = {.failing_from = ITEMS, .exhausting = -1, .stopping = -1};
        Workers workers = {.threads = threads, .progress = count_report, .progress_context = &loop};
        int finished = 0;
        Error error;
        assert_ok(workers_run(*state, &workers, ITEMS, square, &loop, &finished, &error), &error);
        assert_int_equal(finished, ITEMS);
        assert_int_equal(loop.reports, ITEMS);
        for (int i = 0; i < ITEMS; i++) {
            assert_int_equal(strtol(loop.texts[i], NULL, 10), i * i);
        }
    }
}

static void the_first_failure_by_index_is_reported(void **state) {
    for (int threads = 1; threads <= 8; threads *= 2) {
        Loop loop = {.failing_from = 37, .exhausting = -1, .stopping = -1};
        int finished = 0;
        Error error;
        assert_false(
            workers_run(*state, &(Workers){.threads = threads}, ITEMS, square, &loop, &finished, &error));
        assert_string_equal(error.message, "item 37");
        assert_int_equal(finished, 37);

        loop.exhausting = 5;
        assert_false(workers_run(*state, &(Workers){.threads = threads}, ITEMS, square, &loop, NULL, &error));
        assert_contains(error.message, "out of memory");
    }
}

static void a_stop_leaves_a_complete_beginning(void **state) {
    Loop loop = {.failing_from = ITEMS, .exhausting = -1, .stopping = 10};
    Workers workers = {.threads = 1, .stop = &loop.stop};
    int finished = 0;
    Error error;
    assert_ok(workers_run(*state, &workers, ITEMS, square, &loop, &finished, &error), &error);
    assert_int_equal(finished, 11);
    assert_string_equal(loop.texts[10], "100");
    assert_null(loop.texts[11]);
    assert_ok(workers_run(*state, &(Workers){0}, 0, square, &loop, &finished, &error), &error);
    assert_int_equal(finished, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(results_outlive_the_loop_at_any_thread_count),
        arena_test(the_first_failure_by_index_is_reported),
        arena_test(a_stop_leaves_a_complete_beginning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
