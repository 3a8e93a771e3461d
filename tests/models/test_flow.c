/* Groups that run at once on ideal links, as in training. */
#include "models/collectives/flow.h"
#include "tests/support/network.h"
#include "tests/support/world.h"

/* Seconds until `groups` rings have each gathered 1 GB. Ring g has GPU g of every 8-GPU node. */
static double rings_at_once_s(Arena *arena, const char *network, int nodes, int groups) {
    Fabric *fabric =
        ideal_fabric(arena, arena_format(arena, "{gpu: h100-sxm, nodes: %d, gpus_per_node: 8, network: %s}",
                                         nodes, network));
    World world = world_of_one_step();
    world.resources = fabric_link_count(fabric);
    for (int g = 0; g < groups; g++) {
        Footprint footprint = footprint_of(arena, fabric, TRANSFER_ALL_GATHER, g, 8, nodes);
        TransferCost cost =
            transfer_cost(fabric, &footprint, (Transfer){TRANSFER_ALL_GATHER, GB, 0}, ALGORITHM_RING);
        *world_channel(arena, &world, 1, 0, 0) = transfer_flow(arena, fabric, &footprint, &cost);
        add_transfer(arena, world_thread(arena, &world, NO_DEVICE), 0, g);
    }
    return clock_to_s(world_record(arena, &world).outcome.step_ends_ps[1]);
}

static void groups_slow_each_other_only_where_they_share_a_link(void **state) {
    double latency_s = (10 + 63 * 5) * US, alone_s = 63.0 / 64 / 50;
    const struct {
        const char *network;
        int groups;
        double slowdown;
    } cases[] = {
        {"{speed: 400 Gb/s, nics_per_node: 8}", 8, 1},
        {"{speed: 400 Gb/s, nics_per_node: 2}", 1, 1},
        {"{speed: 400 Gb/s, nics_per_node: 2}", 3, 3},
        {"{speed: 400 Gb/s, nics_per_node: 2}", 8, 4},
        /* A leaf's 32 NICs have the uplinks of 4, and each ring leaves it once. */
        {"{speed: 400 Gb/s, topology: fat-tree, nodes_per_leaf: 4, oversubscription: 8}", 4, 1},
        {"{speed: 400 Gb/s, topology: fat-tree, nodes_per_leaf: 4, oversubscription: 8}", 8, 2},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_near(rings_at_once_s(*state, cases[i].network, 64, cases[i].groups),
                    latency_s + cases[i].slowdown * alone_s, 1e-6);
    }
}

static void a_flow_reserves_what_its_transfer_uses_of_a_gpu(void **state) {
    Fabric *fabric = ideal_fabric(*state, "8xa100");
    Footprint footprint = footprint_of(*state, fabric, TRANSFER_SEND_RECV, 0, 1, 2);
    TransferCost cost =
        transfer_cost(fabric, &footprint, (Transfer){TRANSFER_SEND_RECV, GB, 0}, ALGORITHM_AUTO);
    Flow flow = transfer_flow(*state, fabric, &footprint, &cost);
    /* It reads and writes at the rate of its links, out of 2,039 GB/s. */
    assert_near(flow.memory_share, 2 * 300 / 2039.0, 1e-6);
    assert_near(flow.demands[0].amount, 1, 1e-6);
    assert_true(flow.arithmetic_share == cost.sm_share && flow.arithmetic_share > 0);

    cost = transfer_cost(fabric, &footprint, (Transfer){TRANSFER_SEND_RECV, 0, 0}, ALGORITHM_AUTO);
    flow = transfer_flow(*state, fabric, &footprint, &cost);
    assert_true(flow.demand_count == 0 && flow.memory_share == 0 && flow.latency_ps > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(groups_slow_each_other_only_where_they_share_a_link),
        arena_test(a_flow_reserves_what_its_transfer_uses_of_a_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
