/* What the engine relies on, for seeded random groups on every kind of wiring. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "tests/support/network.h"

#define GROUPS 25

static const char *const clusters[] = {
    "24xh100",
    ("{gpu: a100, nodes: 5, gpus_per_node: 4, interconnect: nvlink-mesh, network: {nics_per_node: 3, "
     "nodes_per_leaf: 2, oversubscription: 5}}"),
    "{gpu: v100-sxm-16gb, nodes: 2, gpus_per_node: 8, interconnect: nvlink-cube}",
    "{gpu: p100-sxm, gpus_per_node: 5, interconnect: nvlink-cube}",
    "{gpu: rtx-3090, nodes: 3, gpus_per_node: 4, interconnect: nvlink-pairs, network: {type: ethernet}}",
    "{gpu: rtx-4090, nodes: 2, gpus_per_node: 7, pcie: {gpus_per_switch: 2}, network: {type: roce}}",
    ("{gpu: l40s, nodes: 6, gpus_per_node: 4, pcie: {lanes: [16, 8, 4, 16]}, network: {topology: fat-tree, "
     "nodes_per_leaf: 4, oversubscription: 3}}"),
    "{gpu: gb200, nodes: 2, gpus_per_node: 72}",
    "{gpu: h100-sxm, nodes: 3, gpus_per_node: 3, network: {type: omnipath, nics_per_node: 12}}",
    "16xmi300x",
    "16xgaudi3",
    "{gpu: tpu-v4, nodes: 2, gpus_per_node: 64}",
    "{gpu: tpu-v6e, gpus_per_node: 14}",
    "{gpu: inferentia2, gpus_per_node: 12}",
    "{gpu: m3-ultra, nodes: 4, gpus_per_node: 1}",
};

static void check_cost(const Fabric *fabric, const Footprint *footprint, TransferOp op, Algorithm algorithm) {
    double before_s = 0;
    for (int power = 0; power <= 36; power += 3) {
        TransferCost cost = transfer_cost(fabric, footprint, (Transfer){op, ldexp(1, power), 0}, algorithm);
        double time_s = cost.latency_s + cost.transfer_s;
        assert_true(isfinite(time_s) && cost.latency_s >= 0 && time_s >= before_s);
        assert_true(cost.sm_share >= 0 && cost.sm_share < 1);
        before_s = time_s;
        for (int i = 0; i < footprint->loads.count; i++) {
            LinkLoad load = footprint->loads.items[i];
            double amount = load.local * cost.local_amount + load.network * cost.network_amount;
            assert_true(amount > 0 &&
                        amount <= fabric_link_capacity(fabric, load.link) * cost.transfer_s * (1 + 1e-12));
        }
    }
}

/* Each link appears once, and whatever leaves the NICs arrives at NICs. */
static void check_loads(Arena *arena, const Fabric *fabric, const Footprint *footprint) {
    bool *seen = ARENA_NEW(arena, bool, fabric_link_count(fabric));
    double sent = 0;
    double received = 0;
    for (int i = 0; i < footprint->loads.count; i++) {
        LinkLoad load = footprint->loads.items[i];
        assert_false(seen[load.link]);
        seen[load.link] = true;
        if (strstr(fabric_link_kind(fabric, load.link), "NIC")) {
            *(strstr(fabric_link_name(arena, fabric, load.link), " out") ? &sent : &received) += load.network;
        }
    }
    assert_true(fabs(sent - received) <= 1e-5 * sent);
}

static void any_group_stays_within_every_links_capacity(void **state) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, 1);
    for (int c = 0; c < COUNT_OF(clusters); c++) {
        Cluster cluster = cluster_of(*state, clusters[c]);
        Fabric *fabric = real_fabric(*state, clusters[c]);
        int total = cluster_gpus(&cluster);
        int *gpus = ARENA_NEW(*state, int, total);
        for (int i = 0; i < total; i++) {
            gpus[i] = i;
        }
        Footprint footprint = {0};
        for (int group = 0; group < GROUPS; group++) {
            gsl_ran_shuffle(random, gpus, (size_t)total, sizeof *gpus);
            int size = 2 + (int)gsl_rng_uniform_int(random, (unsigned long)total - 1);
            for (TransferOp op = 0; op < TRANSFER_OP_COUNT; op++) {
                int count = op >= TRANSFER_TO_DEVICE ? 1 : op == TRANSFER_SEND ? 2 : size;
                transfer_footprint(*state, fabric, op, gpus, count, &footprint);
                assert_true(op >= TRANSFER_BARRIER || footprint.loads.count > 0);
                check_loads(*state, fabric, &footprint);
                check_cost(fabric, &footprint, op,
                           (Algorithm)gsl_rng_uniform_int(random, ALGORITHM_NVLS + 1));
            }
        }
    }
    gsl_rng_free(random);
}

static void assert_alike(const Fabric *fabric, Footprint a, Footprint b) {
    assert_memory_equal(&a.shape, &b.shape, sizeof a.shape);
    assert_int_equal(a.loads.count, b.loads.count);
    for (int i = 0; i < a.loads.count; i++) {
        assert_true(a.loads.items[i].local == b.loads.items[i].local);
        assert_true(a.loads.items[i].network == b.loads.items[i].network);
        assert_string_equal(fabric_link_kind(fabric, a.loads.items[i].link),
                            fabric_link_kind(fabric, b.loads.items[i].link));
    }
}

static void equivalent_groups_are_identical_across_leaf_boundaries(void **state) {
    Fabric *fabric =
        real_fabric(*state, "{gpu: h100-sxm, nodes: 12, gpus_per_node: 8, network: {nodes_per_leaf: 4}}");
    for (TransferOp op = 0; op <= TRANSFER_BARRIER; op++) {
        int count = op == TRANSFER_SEND ? 2 : 3;
        assert_alike(fabric, footprint_of(*state, fabric, op, 0, 8, count),
                     footprint_of(*state, fabric, op, 29, 8, count));
    }
}

static void every_gpu_of_a_ring_carries_the_same(void **state) {
    Fabric *fabric = real_fabric(*state, "24xh100");
    Footprint ring = footprint_of(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 24);
    /* NVLink, PCIe and a NIC, both ways. Seven of a node's eight hops are local. */
    assert_int_equal(ring.loads.count, 24 * 6);
    for (int i = 0; i < ring.loads.count; i++) {
        LinkLoad load = ring.loads.items[i];
        bool is_peer = strcmp(fabric_link_kind(fabric, load.link), "NVLink") == 0;
        assert_true(load.local == (is_peer ? 0.875F : 0) && load.network == (is_peer ? 0 : 0.125F));
    }
    assert_int_equal(footprint_of(*state, fabric, TRANSFER_ALL_TO_ALL, 0, 1, 24).loads.count, 24 * 6);
    assert_alike(fabric, ring, footprint_of(*state, fabric, TRANSFER_BROADCAST, 23, -1, 24));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(any_group_stays_within_every_links_capacity),
        arena_test(equivalent_groups_are_identical_across_leaf_boundaries),
        arena_test(every_gpu_of_a_ring_carries_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
