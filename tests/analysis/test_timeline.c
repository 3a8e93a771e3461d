/* The limits of a timeline, and the bins of link traffic. */
#include "analysis/output/timeline/timeline.h"
#include "tests/support/check.h"
#include "tests/support/yaml.h"

#define US_PS 1000000LL
#define STAGES 4
#define STEPS 6

static void count_row(void *rows, const TimelineRow *row) {
    (void)row;
    ++*(double *)rows;
}

/* Of sixteen ranks, none folded. */
static const Timeline *record(Arena *arena, TimelineFilter filter, double *rows) {
    const Node *document =
        yaml_of(arena, "{model: gpt2, cluster: 16xa100, parallel: {pipeline: 4}, "
                       "training: {global_batch: 16, micro_batch: 1}, "
                       "software: {stack: megatron}, simulation: {steps: 6, fold: false}}");
    Scenarios scenarios = {0};
    Error error = {0};
    assert_ok(scenario_read(arena, document, &scenarios, &error), &error);
    Timelines timelines = {0};
    *rows = 0;
    const Timeline *timeline =
        timelines_add(arena, &timelines, filter, (TimelineSink){.context = rows, .row = count_row});
    Recorder recorder = timelines_recorder(&timelines);
    assert_ok(result_simulate(arena, scenarios.items, &recorder, ARENA_NEW(arena, Result, 1), &error),
              &error);
    return timeline;
}

static void a_limit_on_rows_drops_steps_first_and_keeps_every_stage(void **state) {
    double all = 0, rows = 0;
    const Timeline *timeline = record(*state, (TimelineFilter){0}, &all);
    assert_true(timeline->rank_count == 16 && timeline->step_count == STEPS);
    assert_false(timeline->cut_ranks || timeline->cut_steps);

    timeline = record(*state, (TimelineFilter){.most_rows = all / 2}, &rows);
    assert_true(timeline->cut_steps && !timeline->cut_ranks);
    assert_near(rows, all / 2, 0.5);

    timeline = record(*state, (TimelineFilter){.most_rows = all / STEPS / 3}, &rows);
    assert_true(timeline->cut_ranks && timeline->step_count == 1);
    for (int rank = 0; rank < 16; rank += 16 / STAGES) {
        assert_true(timeline->has_rank[rank]);
    }

    timeline = record(*state, (TimelineFilter){.most_rows = 1}, &rows);
    assert_true(timeline->rank_count == 1 && timeline->step_count == 1 && rows > 1);
}

static void traffic_keeps_its_place_and_its_sum_as_the_bins_double(void **state) {
    LinkTraffic traffic = traffic_new(*state, 2);
    Flow flow = {.demands = (Demand[]){{1, 0.8}}, .demand_count = 1};
    traffic_add(&traffic, &flow, 1, 3 * US_PS, 6 * US_PS);
    traffic_add(&traffic, &flow, 0.5, 8000 * US_PS, 8002 * US_PS);
    /* 8,002 µs need bins of 4 µs, and the last is half a bin. */
    assert_int_equal(traffic_bins(&traffic), 2001);
    assert_near(traffic_utilisation(&traffic, 1, 0), 0.8 / 4, 1e-12);
    assert_near(traffic_utilisation(&traffic, 1, 1), 0.8 / 2, 1e-12);
    assert_near(traffic_utilisation(&traffic, 1, 2000), 0.4, 1e-12);
    assert_true(traffic_utilisation(&traffic, 1, 2) == 0 && traffic_utilisation(&traffic, 0, 0) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_limit_on_rows_drops_steps_first_and_keeps_every_stage),
        arena_test(traffic_keeps_its_place_and_its_sum_as_the_bins_double),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
