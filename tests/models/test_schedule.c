#include "models/parallel/step/schedule.h"
#include "sim/base/text.h"
#include "tests/support/check.h"

/* "F0 B0", with a prime for each chunk after the first. */
static const char *order_of(Arena *arena, Pipeline pipeline, int stage) {
    Actions actions = {0};
    TextBuilder text = {0};
    schedule_stage(arena, pipeline, stage, &actions);
    for (int i = 0; i < actions.count; i++) {
        Action action = actions.items[i];
        text_append(arena, &text,
                    arena_format(arena, "%s%c%d%.*s", i ? " " : "", "FBW"[action.pass], action.micro_batch,
                                 action.chunk, "''''"));
    }
    return text_of(&text);
}

static void test_stages_work_in_the_published_orders(void **state) {
    assert_string_equal(order_of(*state, (Pipeline){SCHEDULE_GPIPE, 2, 1, 3}, 1), "F0 F1 F2 B0 B1 B2");
    assert_string_equal(order_of(*state, (Pipeline){SCHEDULE_1F1B, 3, 1, 4}, 0), "F0 F1 F2 B0 F3 B1 B2 B3");
    assert_string_equal(order_of(*state, (Pipeline){SCHEDULE_1F1B, 3, 1, 4}, 2), "F0 B0 F1 B1 F2 B2 F3 B3");
    assert_string_equal(order_of(*state, (Pipeline){SCHEDULE_1F1B, 2, 2, 4}, 1),
                        "F0 F1 F0' B0' F1' B1' F2 B0 F3 B1 F2' B2' F3' B3' B2 B3");
    assert_string_equal(order_of(*state, (Pipeline){SCHEDULE_ZERO_BUBBLE, 2, 1, 3}, 1),
                        "F0 B0 F1 B1 W0 F2 B2 W1 W2");
}

static void test_fewer_micro_batches_than_stages_run(void **state) {
    assert_string_equal(order_of(*state, (Pipeline){SCHEDULE_1F1B, 8, 1, 2}, 0), "F0 F1 B0 B1");
    assert_string_equal(order_of(*state, (Pipeline){SCHEDULE_ZERO_BUBBLE, 8, 2, 1}, 7),
                        "F0 F0' B0' B0 W0' W0");
}

static Network network_of(Arena *arena, const double *seconds, int count) {
    Network network = {.has_ends = !seconds, .uneven = seconds != NULL};
    for (int i = 0; i < count; i++) {
        Layer *layer = ARENA_NEW(arena, Layer, 1);
        ARRAY_PUSH(arena, &layer->forward, (Operator){.cost.seconds = seconds ? seconds[i] : 1});
        ARRAY_PUSH(arena, &network.layers, layer);
    }
    return network;
}

static void test_spare_layers_go_to_the_middle(void **state) {
    /* An embedding, ten layers and a head: 2, 3, 3 and 2 layers. */
    Network network = network_of(*state, NULL, 12);
    const int expected[] = {0, 3, 6, 9, 12};
    assert_memory_equal(schedule_boundaries(*state, (Pipeline){SCHEDULE_1F1B, 4, 1, 1}, &network, false),
                        expected, sizeof expected);
    /* Two layers on five stages leave the embedding and the head alone, and one stage empty. */
    network = network_of(*state, NULL, 4);
    const int sparse[] = {0, 1, 2, 3, 3, 4};
    assert_memory_equal(schedule_boundaries(*state, (Pipeline){SCHEDULE_1F1B, 5, 1, 1}, &network, false),
                        sparse, sizeof sparse);
}

static void test_uneven_layers_are_dealt_by_cost(void **state) {
    const double seconds[] = {6, 1, 2, 3, 2, 2, 2};
    Network network = network_of(*state, seconds, COUNT_OF(seconds));
    const int expected[] = {0, 1, 4, 7};
    assert_memory_equal(schedule_boundaries(*state, (Pipeline){SCHEDULE_1F1B, 3, 1, 1}, &network, false),
                        expected, sizeof expected);
}

static void test_the_opening_is_the_forward_passes_before_the_first_backward(void **state) {
    Actions actions = {0};
    for (int i = 0; i < 3 * 5 * 4 * 13; i++) {
        Pipeline pipeline = {(Schedule)(i % 3), 1 + i / 3 % 5, 1 + i / 15 % 4, 1 + i / 60};
        for (int stage = 0; stage < pipeline.stages; stage++) {
            int counted[4] = {0}, opening[4] = {0};
            schedule_stage(*state, pipeline, stage, &actions);
            for (int at = 0; actions.items[at].pass == PASS_FORWARD; at++) {
                counted[actions.items[at].chunk]++;
            }
            schedule_opening(pipeline, stage, opening);
            assert_memory_equal(opening, counted, sizeof counted);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(test_the_opening_is_the_forward_passes_before_the_first_backward),
        arena_test(test_stages_work_in_the_published_orders),
        arena_test(test_fewer_micro_batches_than_stages_run),
        arena_test(test_spare_layers_go_to_the_middle),
        arena_test(test_uneven_layers_are_dealt_by_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
