#include "sim/engine/random.h"
#include "tests/support/world.h"

static void neighbouring_kernels_become_one_task(void **state) {
    Block block = {0};
    add_work(*state, &block, 0, 1);
    add_work(*state, &block, 0, 2);
    add_work(*state, &block, 1, 4);
    block_kernel(*state, &block, 1, FOR_TRAFFIC, plain_kernel(8));
    assert_int_equal(block.ops.count, 3);
    assert_int_equal(block.streams, 2);
    assert_near(block.ops.items[0].work_ps, 3e9, 1e-12);
    assert_near(block.account_s[FOR_WORK], 7 * MS, 1e-12);
}

/* What a program does to memory, followed one allocation at a time. */
typedef struct Plan Plan;
struct Plan {
    Block block;
    struct {
        const Plan *callee; /* NULL for an allocation and a kernel */
        int times, pool;
        double bytes;
    } items[4];
};

static const Plan *random_plan(Arena *arena, gsl_rng *random, int depth) {
    Plan *plan = ARENA_NEW(arena, Plan, 1);
    for (int i = 0; i < COUNT_OF(plan->items); i++) {
        if (depth > 0 && gsl_rng_uniform(random) < 0.5) {
            plan->items[i].callee = random_plan(arena, random, depth - 1);
            plan->items[i].times = (int)gsl_rng_uniform_int(random, 4);
            block_call(arena, &plan->block, &plan->items[i].callee->block,
                       (Loop){plan->items[i].times, NO_LABEL, 0, NO_LABEL, 0});
        } else {
            plan->items[i].pool = (int)gsl_rng_uniform_int(random, 3);
            plan->items[i].bytes = (double)gsl_rng_uniform_int(random, 2000001) - 1000000;
            block_allocate(&plan->block, plan->items[i].pool, plan->items[i].bytes);
            add_work(arena, &plan->block, 0, 1);
        }
    }
    return plan;
}

typedef struct {
    MemoryUse now, peak;
    ARRAY(double) at_kernels;
} Unrolled;

static void unroll(Arena *arena, const Plan *plan, Unrolled *unrolled) {
    for (int i = 0; i < COUNT_OF(plan->items); i++) {
        for (int turn = 0; turn < plan->items[i].times; turn++) {
            unroll(arena, plan->items[i].callee, unrolled);
        }
        if (!plan->items[i].callee) {
            unrolled->now.bytes[plan->items[i].pool] += plan->items[i].bytes;
            unrolled->now.total_bytes += plan->items[i].bytes;
            if (unrolled->now.total_bytes > unrolled->peak.total_bytes) {
                unrolled->peak = unrolled->now;
            }
            ARRAY_PUSH(arena, &unrolled->at_kernels, unrolled->now.total_bytes);
        }
    }
}

static void looped_memory_is_that_of_the_unrolled_program(void **state) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        const Plan *plan = random_plan(*state, random_stream(*state, seed, 0), 3);
        Unrolled unrolled = {0};
        unroll(*state, plan, &unrolled);
        assert_memory_equal(&plan->block.peak, &unrolled.peak, sizeof(MemoryUse));
        assert_memory_equal(&plan->block.net, &unrolled.now, sizeof(MemoryUse));

        World world = world_of_one_step();
        *world_thread(*state, &world, 0) = plan->block;
        world.threads.items[0].resident_bytes = 5e9;
        Recording run = world_record(*state, &world);
        int seen = 0;
        for (int s = 0; s < run.spans.count; s++) {
            Span span = run.spans.items[s];
            for (int k = 0; k < span.op->kernels.count; k++) {
                assert_true(span.memory_bytes + span.op->kernels.items[k].allocated_bytes ==
                            5e9 + unrolled.at_kernels.items[seen++]);
            }
        }
        assert_int_equal(seen, unrolled.at_kernels.count);
    }
}

static void loops_label_their_turns(void **state) {
    Block layer = {0}, pass = {0};
    add_work(*state, &layer, 0, 1);
    block_call(*state, &pass, &layer, (Loop){3, 2, -1, NO_LABEL, 0});
    World world = world_of_one_step();
    block_call(*state, world_thread(*state, &world, 0), &pass, (Loop){2, 10, 0, 4, 1});
    Recording run = world_record(*state, &world);
    const int layers[] = {12, 11, 10, 12, 11, 10}, micro_batches[] = {4, 4, 4, 5, 5, 5};
    assert_int_equal(run.spans.count, 6);
    for (int i = 0; i < 6; i++) {
        assert_int_equal(run.spans.items[i].layer, layers[i]);
        assert_int_equal(run.spans.items[i].micro_batch, micro_batches[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(neighbouring_kernels_become_one_task),
        arena_test(looped_memory_is_that_of_the_unrolled_program),
        arena_test(loops_label_their_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
