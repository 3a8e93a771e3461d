/* Scattered nodes and hashed flows, against shuffles and balls thrown into bins here. */
#include "sim/engine/random.h"
#include "tests/support/network.h"
#include "topologies/wiring.h"

#define TRIALS 400
#define NODES 128
#define LEAF_NODES 32
#define LEAVES (NODES / LEAF_NODES)
#define NIC_GB_PER_S 25

/* One GPU and one NIC a node, so one rail. */
static Fabric *tree_of(Arena *arena, const char *placement, const char *routing, int oversubscription) {
    return ideal_fabric(arena, arena_format(arena,
                                            "{gpu: h100-pcie, nodes: %d, gpus_per_node: 1, placement: %s, "
                                            "network: {speed: 200 Gb/s, routing: %s, oversubscription: %d}}",
                                            NODES, placement, routing, oversubscription));
}

static double wire_s(Arena *arena, Fabric *fabric, TransferOp op) {
    Footprint all = footprint_of(arena, fabric, op, 0, 1, NODES);
    return transfer_cost(fabric, &all, (Transfer){.op = op, .amount = GB}, ALGORITHM_RING).transfer_s;
}

/* The mean, over many throws, of the fullest uplink of any leaf in either direction. */
static double fullest_uplink(gsl_rng *stream, int flows, int uplinks) {
    double sum = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        int most = 0;
        for (int side = 0; side < 2 * LEAVES; side++) {
            int bins[LEAF_NODES] = {0};
            for (int flow = 0; flow < flows; flow++) {
                int count = ++bins[gsl_rng_uniform_int(stream, (unsigned long)uplinks)];
                most = count > most ? count : most;
            }
        }
        sum += most;
    }
    return sum / TRIALS;
}

/* The hops of a ring in rank order that leave the busiest leaf. */
static int most_leaving(const Fabric *fabric) {
    int leaving[LEAVES] = {0};
    int most = 0;
    for (int node = 0; node < NODES; node++) {
        int leaf = fabric->drawn_leaf[node];
        leaving[leaf] += leaf != fabric->drawn_leaf[(node + 1) % NODES];
        most = leaving[leaf] > most ? leaving[leaf] : most;
    }
    return most;
}

static void a_scattered_ring_leaves_its_leaf_at_most_hops(void **state) {
    assert_near(wire_s(*state, tree_of(*state, "packed", "adaptive", 8), TRANSFER_BROADCAST),
                1.0 / NIC_GB_PER_S, 1e-6);
    Fabric *fabric = tree_of(*state, "scattered", "adaptive", 8);
    /* A node's successor is on its own leaf 31 times in 127, so about 24.2 hops leave each leaf. */
    assert_in_range(most_leaving(fabric), 24, 30);
    assert_near(wire_s(*state, fabric, TRANSFER_BROADCAST), most_leaving(fabric) / (4.0 * NIC_GB_PER_S),
                1e-5);
    Footprint closing = footprint_of(*state, fabric, TRANSFER_SEND, NODES - 1, 1 - NODES, 2);
    assert_near(load_on(*state, fabric, &closing, "leaf 0 uplink in"), most_leaving(fabric) / 32.0, 1e-5);
}

static void an_exchange_among_all_nodes_ignores_their_order(void **state) {
    double expected_s = LEAF_NODES * 0.75 / (4 * NIC_GB_PER_S);
    assert_near(wire_s(*state, tree_of(*state, "packed", "adaptive", 8), TRANSFER_ALL_TO_ALL), expected_s,
                1e-5);
    assert_near(wire_s(*state, tree_of(*state, "scattered", "adaptive", 8), TRANSFER_ALL_TO_ALL), expected_s,
                1e-5);
}

static void hashed_flows_wait_for_the_fullest_uplink(void **state) {
    gsl_rng *stream = random_stream(*state, 1, 0);
    for (int ratio = 1; ratio <= 16; ratio *= 2) {
        int uplinks = LEAF_NODES / ratio;
        /* Each hop of a ring is two flows, of half the data each. */
        Fabric *fabric = tree_of(*state, "scattered", "ecmp", ratio);
        double flow_s = 0.5 / NIC_GB_PER_S;
        double ring_s = fullest_uplink(stream, 2 * most_leaving(fabric), uplinks) * flow_s;
        assert_near(wire_s(*state, fabric, TRANSFER_BROADCAST), ring_s, 0.03);
        assert_near(wire_s(*state, fabric, TRANSFER_SEND_RECV), ring_s, 0.03);
        /* A packed ring's two flows at worst share an uplink, which is as fast as their NIC. */
        assert_near(wire_s(*state, tree_of(*state, "packed", "ecmp", ratio), TRANSFER_BROADCAST), 2 * flow_s,
                    1e-5);
    }
    double exchange_s = fullest_uplink(stream, LEAF_NODES * (NODES - LEAF_NODES), 8) / NODES / NIC_GB_PER_S;
    assert_near(wire_s(*state, tree_of(*state, "packed", "ecmp", 4), TRANSFER_ALL_TO_ALL), exchange_s, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_scattered_ring_leaves_its_leaf_at_most_hops),
        arena_test(an_exchange_among_all_nodes_ignores_their_order),
        arena_test(hashed_flows_wait_for_the_fullest_uplink),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
