#include "models/parallel/placement.h"
#include "sim/base/text.h"
#include "tests/support/check.h"

static Placement placed(Arena *arena, ParallelSpec plan, int first, const int *gpus) {
    Job *job = ARENA_NEW(arena, Job, 1);
    job->parallel = plan;
    return placement_of(job, first, gpus);
}

static const char *spelt(Arena *arena, Groups groups) {
    TextBuilder text = {0};
    int *members = ARENA_NEW(arena, int, groups.size);
    for (int g = 0; g < groups.count; g++) {
        groups_members(&groups, g, members);
        for (int i = 0; i < groups.size; i++) {
            text_append(arena, &text, arena_format(arena, "%s%d", i ? "," : g ? " " : "", members[i]));
        }
    }
    return text_of(&text);
}

static void test_ranks_go_by_tensor_context_data_and_stage(void **state) {
    Placement placement =
        placed(*state, (ParallelSpec){.tensor = 2, .context = 3, .data = 5, .pipeline = 2}, 0, NULL);
    /* 1 + 2 × 2 + 3 × 6 + 1 × 30 */
    assert_int_equal(placement_rank(&placement, (RankPlace){1, 2, 3, 1}), 53);
    assert_int_equal(placement.ranks, 60);
    for (int rank = 0; rank < placement.ranks; rank++) {
        assert_int_equal(placement_rank(&placement, placement_place(&placement, rank)), rank);
    }
}

static void test_groups_follow_their_axes(void **state) {
    Placement placement = placed(
        *state, (ParallelSpec){.tensor = 2, .context = 2, .data = 2, .pipeline = 1, .expert = 4}, 0, NULL);
    assert_string_equal(spelt(*state, placement_groups(&placement, AMONG_TENSOR)), "0,1 2,3 4,5 6,7");
    assert_string_equal(spelt(*state, placement_groups(&placement, AMONG_CONTEXT)), "0,2 1,3 4,6 5,7");
    assert_string_equal(spelt(*state, placement_groups(&placement, AMONG_EXPERTS)), "0,2,4,6 1,3,5,7");
    assert_string_equal(spelt(*state, placement_groups(&placement, AMONG_READERS)), "0,1,2,3 4,5,6,7");
    assert_int_equal(placement_replicas(&placement, WEIGHTS_EXPERT).copies, 1);
}

static void test_hybrid_sharding_keeps_shards_together(void **state) {
    Placement placement = placed(
        *state,
        (ParallelSpec){
            .tensor = 2, .context = 1, .data = 4, .pipeline = 1, .expert = 1, .zero = 3, .shard_group = 2},
        0, NULL);
    Replicas replicas = placement_replicas(&placement, WEIGHTS_DENSE);
    assert_string_equal(spelt(*state, replicas.within), "0,2 1,3 4,6 5,7");
    assert_string_equal(spelt(*state, replicas.between), "0,4 1,5 2,6 3,7");
}

static void test_stages_send_to_their_neighbours(void **state) {
    Placement placement = placed(
        *state, (ParallelSpec){.tensor = 1, .context = 1, .data = 2, .pipeline = 4, .expert = 1}, 0, NULL);
    assert_string_equal(spelt(*state, placement_neighbours(&placement, true, false)),
                        "0,2 1,3 2,4 3,5 4,6 5,7");
    assert_string_equal(spelt(*state, placement_neighbours(&placement, false, true)),
                        "0,6 1,7 2,0 3,1 4,2 5,3 6,4 7,5");
    assert_string_equal(spelt(*state, placement_across(&placement, 3)), "0,6 1,7");
    assert_string_equal(spelt(*state, placement_first_stage(&placement, AMONG_NONE)), "0 1");
}

static void test_groups_name_participants_wherever_their_gpus_are(void **state) {
    Placement placement =
        placed(*state, (ParallelSpec){.tensor = 2, .context = 1, .data = 2, .pipeline = 1, .expert = 1}, 10,
               (const int[]){6, 7, 2, 3});
    assert_string_equal(spelt(*state, placement_groups(&placement, AMONG_TENSOR)), "10,11 12,13");
    assert_int_equal(placement_gpu(&placement, 1), 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(test_ranks_go_by_tensor_context_data_and_stage),
        arena_test(test_groups_follow_their_axes),
        arena_test(test_hybrid_sharding_keeps_shards_together),
        arena_test(test_stages_send_to_their_neighbours),
        arena_test(test_groups_name_participants_wherever_their_gpus_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
