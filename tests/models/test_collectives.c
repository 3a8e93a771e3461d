/* Costs on ideal links, against arithmetic. Every message is 1 GB unless a test says otherwise. */
#include <math.h>

#include "tests/support/network.h"
#include "topologies/wiring.h"

#define CLOSE 1e-6

static TransferCost cost_of(Arena *arena, Fabric *fabric, TransferOp op, int first, int stride, int count,
                            Algorithm algorithm) {
    Footprint footprint = footprint_of(arena, fabric, op, first, stride, count);
    return transfer_cost(fabric, &footprint, (Transfer){.op = op, .amount = GB}, algorithm);
}

/* Seconds on the wire, by ring where the operation has an algorithm. */
static double wire(Arena *arena, Fabric *fabric, TransferOp op, int first, int stride, int count) {
    return cost_of(arena, fabric, op, first, stride, count, ALGORITHM_RING).transfer_s;
}

static void a_ring_sends_all_but_its_own_share_on_each_pass(void **state) {
    Fabric *fabric = ideal_fabric(*state, "8xa100");
    for (int n = 2; n <= 8; n++) {
        TransferCost cost = cost_of(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, n, ALGORITHM_RING);
        assert_near(cost.transfer_s, 2.0 * (n - 1) / n / 300, CLOSE);
        assert_near(cost.latency_s, (10 + 2 * (n - 1)) * US, CLOSE);
        assert_near(wire(*state, fabric, TRANSFER_ALL_GATHER, 0, 1, n), (n - 1.0) / n / 300, CLOSE);
        assert_near(wire(*state, fabric, TRANSFER_REDUCE_SCATTER, 0, 1, n), (n - 1.0) / n / 300, CLOSE);
        assert_near(wire(*state, fabric, TRANSFER_ALL_TO_ALL, 0, 1, n), (n - 1.0) / n / 300, CLOSE);
        assert_near(wire(*state, fabric, TRANSFER_BROADCAST, 0, 1, n), 1.0 / 300, CLOSE);
        assert_near(wire(*state, fabric, TRANSFER_SEND_RECV, 0, 1, n), 1.0 / 300, CLOSE);
    }
}

static void part_of_a_mesh_gets_only_its_own_links(void **state) {
    Fabric *fabric = ideal_fabric(*state, "{gpu: h100-sxm, gpus_per_node: 4, interconnect: nvlink-mesh}");
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 4), 1.5 / 450, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 1, 1, 3), 4.0 / 3 / 300, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 1, 2, 2), 1.0 / 150, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_SEND, 3, -1, 2), 1.0 / 150, CLOSE);
}

static void the_cube_mesh_runs_as_many_rings_as_its_weakest_member_allows(void **state) {
    Fabric *fabric =
        ideal_fabric(*state, "{gpu: v100-sxm-32gb, gpus_per_node: 8, interconnect: nvlink-cube}");
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 8), 1.75 / (6 * 25), CLOSE);
    /* GPU 0 has 1 + 1 + 2 cables to GPUs 1 to 3. */
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 4), 1.5 / (4 * 25), CLOSE);
    /* 0 reaches 5 through 1 and through 4, and each way has a single cable in it. */
    assert_near(wire(*state, fabric, TRANSFER_SEND, 0, 5, 2), 0.5 / 25, CLOSE);
}

static void bridged_cards_share_their_pcie_slots(void **state) {
    Fabric *fabric = ideal_fabric(
        *state, "{gpu: a100-pcie-80gb, gpus_per_node: 4, interconnect: nvlink-pairs, pcie: {sockets: 1}}");
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 2, 1, 2), 1.0 / 300, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 1, 1, 2), 1.0 / 24, CLOSE);
    /* Rings in opposite directions leave a pair through both its slots. A card without its partner has one.
     */
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 4), 1.5 / (2 * 24), CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 3), 4.0 / 3 / 24, CLOSE);
    /* Two of a GPU's four shares cross PCIe. */
    assert_near(wire(*state, fabric, TRANSFER_ALL_TO_ALL, 0, 1, 4), 0.5 / 24, CLOSE);
}

static void pcie_uplinks_are_shared(void **state) {
    Fabric *fabric =
        ideal_fabric(*state, "{gpu: l40s, gpus_per_node: 8, pcie: {gpus_per_switch: 4, sockets: 1}}");
    /* A ring leaves each switch once; an all-to-all sends 4 × 4 eighths across. */
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 8), 1.75 / 24, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_ALL_TO_ALL, 0, 1, 8), 2.0 / 24, CLOSE);
    /* Without peer-to-peer, all four GPUs of a switch go up to host memory. */
    fabric = ideal_fabric(
        *state, "{gpu: l40s, gpus_per_node: 8, pcie: {gpus_per_switch: 4, sockets: 1, p2p: false}}");
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 8), 4 * 1.75 / 24, CLOSE);
    /* Each of two GPUs writes 1 GB there and reads 1 GB. */
    fabric = ideal_fabric(*state, "{gpu: rtx-4090, gpus_per_node: 2, host: {memory_bandwidth: 20 GB/s}}");
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 2), 4.0 / 20, CLOSE);
}

static void a_group_uses_the_nics_beside_its_members(void **state) {
    Fabric *fabric = ideal_fabric(
        *state, "{gpu: h100-sxm, nodes: 4, gpus_per_node: 8, network: {speed: 200 Gb/s, nics_per_node: 4}}");
    TransferCost cost = cost_of(*state, fabric, TRANSFER_ALL_GATHER, 0, 1, 32, ALGORITHM_RING);
    assert_near(cost.transfer_s, 31.0 / 32 / (4 * 25), CLOSE);
    assert_near(cost.latency_s, (10 + 28 * 1 + 3 * 5) * US, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_ALL_GATHER, 3, 8, 4), 0.75 / 25, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_ALL_GATHER, 0, 4, 8), 7.0 / 8 / (2 * 25), CLOSE);
    /* GPUs 6 to 13: the first node's two share one NIC. */
    assert_near(wire(*state, fabric, TRANSFER_ALL_GATHER, 6, 1, 8), 7.0 / 8 / 25, CLOSE);
    /* Two GPUs on each NIC send it 24 of their 32 shares. */
    assert_near(wire(*state, fabric, TRANSFER_ALL_TO_ALL, 0, 1, 32), 2 * 0.75 / 25, CLOSE);
    /* Half a board has half its NICs. */
    fabric = ideal_fabric(*state, "{gpu: h100-sxm, nodes: 2, gpus_per_node: 4, interconnect: nvswitch,"
                                  " network: {speed: 200 Gb/s, nics_per_node: 4}}");
    assert_near(wire(*state, fabric, TRANSFER_ALL_GATHER, 0, 1, 8), 7.0 / 8 / (2 * 25), CLOSE);
}

static void oversubscription_slows_what_leaves_a_leaf(void **state) {
    const char *topologies[] = {"rail", "fat-tree"};
    for (int i = 0; i < COUNT_OF(topologies); i++) {
        Fabric *fabric =
            ideal_fabric(*state, arena_format(*state,
                                              "{gpu: h100-sxm, nodes: 8, gpus_per_node: 8, network:"
                                              " {topology: %s, nodes_per_leaf: 4, oversubscription: 8}}",
                                              topologies[i]));
        /* 32 NICs of 50 GB/s have 200 GB/s of uplinks. Each of 32 GPUs sends half its data across. */
        assert_near(wire(*state, fabric, TRANSFER_ALL_TO_ALL, 0, 1, 64), 16.0 / 200, CLOSE);
        assert_near(wire(*state, fabric, TRANSFER_ALL_GATHER, 0, 1, 64), 63.0 / 64 / 200, CLOSE);
        assert_near(wire(*state, fabric, TRANSFER_ALL_GATHER, 32, 1, 32), 31.0 / 32 / 400, CLOSE);
        assert_near(wire(*state, fabric, TRANSFER_SEND, 0, 32, 2), i == 0 ? 1.0 / 25 : 1.0 / 50, CLOSE);
    }
}

static void a_send_changes_rail_over_peer_links_or_else_at_the_spine(void **state) {
    const char *form = "{gpu: %s, nodes: 2, gpus_per_node: 8, network: {type: infiniband, speed: 100 Gb/s,"
                       " nics_per_node: 8, nodes_per_leaf: 4, oversubscription: 8}}";
    Fabric *fabric = ideal_fabric(*state, arena_format(*state, form, "h100-sxm"));
    Footprint send = footprint_of(*state, fabric, TRANSFER_SEND, 0, 11, 2);
    assert_near(load_on(*state, fabric, &send, "node 0 GPU 3 NVLink in"), 1, CLOSE);
    assert_near(load_on(*state, fabric, &send, "node 0 NIC 3 out"), 1, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_SEND, 0, 11, 2), 1 / 12.5, CLOSE);
    /* A rail's uplinks carry 4 × 12.5 / 8 GB/s. */
    fabric = ideal_fabric(*state, arena_format(*state, form, "l40s"));
    assert_near(wire(*state, fabric, TRANSFER_SEND, 0, 11, 2), 1 / 6.25, CLOSE);
}

static void a_ring_hides_its_hops_only_with_several_slices_in_flight(void **state) {
    Fabric *fabric =
        ideal_fabric(*state, "{gpu: h100, nodes: 100, gpus_per_node: 1, network: {speed: 400 Gb/s}}");
    double latency_s = (10 + 99 * 5) * US, wire_s = 0.99 / 50;
    /* Each of 2 channels passes on 5 MB in a step. */
    fabric->collectives.ring_slice_bytes = 5e6;
    assert_near(cost_of(*state, fabric, TRANSFER_ALL_GATHER, 0, 1, 100, ALGORITHM_RING).latency_s, latency_s,
                CLOSE);
    fabric->collectives.ring_slice_bytes = 1e6;
    TransferCost cost = cost_of(*state, fabric, TRANSFER_ALL_GATHER, 0, 1, 100, ALGORITHM_RING);
    assert_near(cost.latency_s, latency_s * latency_s / (latency_s + 0.8 * wire_s), CLOSE);
    assert_near(cost.transfer_s, wire_s, CLOSE);
}

static void one_gpu_on_each_node_gathers_in_few_hops(void **state) {
    Fabric *fabric = ideal_fabric(*state, "16384xh100");
    TransferCost cost = cost_of(*state, fabric, TRANSFER_ALL_GATHER, 5, 8, 2048, ALGORITHM_AUTO);
    assert_string_equal(cost.algorithm, "pat");
    assert_near(cost.latency_s, (10 + 11 * 5) * US, CLOSE);
    assert_near(cost.transfer_s, 2047.0 / 2048 / (0.75 * 50), CLOSE);
    assert_string_equal(cost_of(*state, fabric, TRANSFER_ALL_GATHER, 5, 8, 16, ALGORITHM_AUTO).algorithm,
                        "ring");
    assert_string_equal(cost_of(*state, fabric, TRANSFER_ALL_GATHER, 0, 4, 4096, ALGORITHM_AUTO).algorithm,
                        "ring");
}

static void two_nodes_prefer_a_tree_until_its_channels_limit_it(void **state) {
    const char *speeds[] = {"100 Gb/s", "160 Gb/s"};
    for (int i = 0; i < COUNT_OF(speeds); i++) {
        Fabric *fabric = ideal_fabric(
            *state,
            arena_format(*state,
                         "{gpu: a100, nodes: 2, gpus_per_node: 8, network: {speed: %s, nics_per_node: 2}}",
                         speeds[i]));
        fabric->peer.tree_bytes_per_s = 20 * GB;
        TransferCost cost = cost_of(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 16, ALGORITHM_AUTO);
        assert_string_equal(cost.algorithm, i == 0 ? "tree" : "ring");
        assert_near(cost.transfer_s, i == 0 ? 2.0 / (2 * 20) : 30.0 / 16 / (2 * 20), CLOSE);
    }
}

static void a_four_way_bridge_gives_each_peer_a_third(void **state) {
    Fabric *fabric = ideal_fabric(*state, "{gpu: h200-nvl, gpus: 8, interconnect: nvlink-quads}");
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 4, 1, 4), 1.5 / 450, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 1, 1, 2), 1.0 / 150, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_SEND, 0, 3, 2), 1.0 / 150, CLOSE);
    /* The two fours sit on different sockets, 40 GB/s apart. */
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 8), 1.75 / 40, CLOSE);
}

static void counted_nvlinks_set_the_wiring_and_the_rate(void **state) {
    static const struct {
        const char *cluster;
        double gb_per_s;
    } cases[] = {
        {"{gpu: h100, gpus: 8, nvlinks: 8}", 8 * 25},   {"{gpu: a100, gpus: 2, nvlinks: 4}", 4 * 25},
        {"{gpu: a100, gpus: 2, nvlinks: 12}", 12 * 25}, {"{gpu: a100-pcie, gpus: 2, nvlinks: 4}", 4 * 25},
        {"{gpu: 3090, gpus: 2, nvlinks: 4}", 56.25},    {"{gpu: h200-nvl, gpus: 4, nvlinks: 6}", 6 * 25},
        {"{gpu: a100, gpus: 8, nvlinks: 18}", 12 * 25},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_near(wire(*state, ideal_fabric(*state, cases[i].cluster), TRANSFER_SEND, 0, 1, 2),
                    1 / cases[i].gb_per_s, CLOSE);
    }
}

static void nccl_copies_directly_only_beneath_a_switch(void **state) {
    static const struct {
        const char *cluster;
        int members;
        Route route;
    } cases[] = {
        {"2xl40s", 2, ROUTE_PCIE},
        {"4xl40s", 2, ROUTE_STAGED},
        {"8xl40s", 2, ROUTE_PCIE},
        {"8xl40s", 4, ROUTE_STAGED},
        {"{gpu: l40s, gpus: 4, pcie: {p2p: true}}", 4, ROUTE_PCIE},
        {"{gpu: l40s, gpus: 4, pcie: {p2p_level: system}}", 4, ROUTE_PCIE},
        {"2x4090", 2, ROUTE_STAGED},
    };
    static const TransferOp ops[] = {TRANSFER_ALL_REDUCE, TRANSFER_ALL_TO_ALL, TRANSFER_SEND_RECV};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Fabric *fabric = ideal_fabric(*state, cases[i].cluster);
        for (int op = 0; op < COUNT_OF(ops); op++) {
            assert_int_equal(footprint_of(*state, fabric, ops[op], 0, 1, cases[i].members).shape.route,
                             cases[i].route);
        }
    }
}

static void all_cards_share_what_the_host_relays(void **state) {
    Fabric *fabric = ideal_fabric(*state, "{gpu: 3090, gpus: 8, pcie: {relay_bandwidth: 7 GB/s}}");
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 4), 4 * 1.5 / 7, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 8), 8 * 1.75 / 7, CLOSE);
}

static void tcp_depends_on_the_wire_and_the_threads(void **state) {
    const char *form = "{gpu: a100, nodes: 2, network: {type: ethernet, speed: %d Gb/s, socket_threads: %d}}";
    Fabric *fabric = ideal_fabric(*state, arena_format(*state, form, 1, 1));
    assert_near(wire(*state, fabric, TRANSFER_SEND, 0, 8, 2), 1 / 0.125, 1e-3);
    /* A thread moves 2 GB/s, and so does this wire. */
    fabric = ideal_fabric(*state, arena_format(*state, form, 16, 1));
    assert_near(wire(*state, fabric, TRANSFER_SEND, 0, 8, 2), cbrt(2) / 2, CLOSE);
    fabric = ideal_fabric(*state, arena_format(*state, form, 200, 1));
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 16), 30.0 / 16 / 2, 1e-3);
    /* Alone on its node, a GPU's one thread both sends and receives, which keeps a core busy. */
    assert_near(wire(*state, fabric, TRANSFER_ALL_REDUCE, 0, 8, 2), 1, 1e-3);
    Footprint ring = footprint_of(*state, fabric, TRANSFER_ALL_REDUCE, 0, 8, 2);
    assert_near(load_on(*state, fabric, &ring, "node 1 CPU cores") * GB, 1, CLOSE);
    fabric = ideal_fabric(*state, arena_format(*state, form, 200, 4));
    fabric->network.thread_serial_share = 0.5;
    assert_near(wire(*state, fabric, TRANSFER_SEND, 0, 8, 2), (0.5 + 0.5 / 4) / 2, 1e-2);
}

static void another_nic_never_slows_a_ring(void **state) {
    const char *form = "{gpu: h100-pcie, gpus_per_node: 4, nodes: 2, network: {nics_per_node: %d}}";
    for (int shift = 16; shift < 30; shift++) {
        double before_s = INFINITY;
        for (int nics = 1; nics <= 4; nics++) {
            Fabric *fabric = real_fabric(*state, arena_format(*state, form, nics));
            Footprint ring = footprint_of(*state, fabric, TRANSFER_ALL_GATHER, 0, 1, 8);
            TransferCost cost = transfer_cost(
                fabric, &ring, (Transfer){.op = TRANSFER_ALL_GATHER, .amount = 1 << shift}, ALGORITHM_AUTO);
            assert_true(cost.latency_s + cost.transfer_s <= before_s * (1 + CLOSE));
            before_s = cost.latency_s + cost.transfer_s;
        }
    }
}

static void a_torus_uses_every_axis_and_its_wraparound(void **state) {
    /* 16 × 16 wraps, so a chip drives four links of 50 GB/s; 8 × 8 does not, which halves that. */
    Fabric *fabric = ideal_fabric(*state, "{gpu: tpu-v5e, gpus_per_node: 256}");
    assert_near(wire(*state, fabric, TRANSFER_ALL_GATHER, 0, 1, 256), 255.0 / 256 / 200, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_ALL_GATHER, 5, 16, 16), 15.0 / 16 / 100, CLOSE);
    /* Half the chips send half their data over the 2 × 16 links that a cut crosses. */
    assert_near(wire(*state, fabric, TRANSFER_ALL_TO_ALL, 0, 1, 256), 128 * 0.5 / (32 * 50), CLOSE);
    fabric = ideal_fabric(*state, "{gpu: tpu-v5e, gpus_per_node: 64}");
    assert_near(wire(*state, fabric, TRANSFER_ALL_GATHER, 0, 1, 64), 63.0 / 64 / 100, CLOSE);
}

static void trees_and_switches_move_less_or_take_fewer_hops(void **state) {
    Fabric *fabric = ideal_fabric(*state, "8xh100");
    TransferCost cost = cost_of(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 8, ALGORITHM_AUTO);
    assert_string_equal(cost.algorithm, "nvls");
    assert_near(cost.transfer_s, 9.0 / 8 / 450, CLOSE);
    assert_near(cost.sm_share, 16.0 / 132, CLOSE);

    fabric = ideal_fabric(
        *state, "{gpu: a100, nodes: 64, gpus_per_node: 8, network: {speed: 100 Gb/s, nics_per_node: 1}}");
    cost = cost_of(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 512, ALGORITHM_TREE);
    assert_near(cost.latency_s, (10 + 2 * 7 + 2 * 6 * 5) * US, CLOSE);
    assert_near(cost.transfer_s, 2 / 12.5, CLOSE);
    /* Two nodes exchange their sums once. */
    assert_near(cost_of(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 16, ALGORITHM_TREE).transfer_s, 1 / 12.5,
                CLOSE);

    Footprint footprint = footprint_of(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 8);
    assert_contains(transfer_obstacle(fabric, footprint.shape, TRANSFER_ALL_REDUCE, ALGORITHM_NVLS),
                    "NVSwitch");
    assert_contains(transfer_obstacle(fabric, footprint.shape, TRANSFER_ALL_GATHER, ALGORITHM_TREE),
                    "all-reduce");
    assert_string_equal(cost_of(*state, fabric, TRANSFER_ALL_GATHER, 0, 1, 8, ALGORITHM_TREE).algorithm,
                        "ring");
}

static void small_messages_take_a_quick_protocol_and_few_channels(void **state) {
    Fabric *fabric = real_fabric(*state, "512xa100");
    Footprint footprint = footprint_of(*state, fabric, TRANSFER_ALL_REDUCE, 0, 1, 512);
    TransferCost small =
        transfer_cost(fabric, &footprint, (Transfer){TRANSFER_ALL_REDUCE, KIB, 0}, ALGORITHM_AUTO);
    TransferCost large =
        transfer_cost(fabric, &footprint, (Transfer){TRANSFER_ALL_REDUCE, 64 * GIB, 0}, ALGORITHM_AUTO);
    assert_string_equal(small.algorithm, "tree");
    assert_string_equal(small.protocol, "LL");
    assert_near(small.sm_share, 1.0 / 108, CLOSE);
    assert_string_equal(large.algorithm, "ring");
    assert_string_equal(large.protocol, "Simple");
    assert_near(large.sm_share, 2.0 * 8 / 108, CLOSE);
}

static void a_barrier_is_latency_and_one_member_is_free(void **state) {
    Fabric *fabric = ideal_fabric(*state, "16xa100");
    assert_int_equal(footprint_of(*state, fabric, TRANSFER_BARRIER, 0, 1, 16).loads.count, 0);
    TransferCost cost = cost_of(*state, fabric, TRANSFER_BARRIER, 0, 1, 16, ALGORITHM_AUTO);
    assert_near(cost.latency_s + cost.transfer_s, (10 + 2 * 7 + 2 * 5) * US, CLOSE);
    for (TransferOp op = 0; op <= TRANSFER_BARRIER; op++) {
        cost = cost_of(*state, fabric, op, 3, 1, 1, ALGORITHM_AUTO);
        assert_true(cost.latency_s == 0 && cost.transfer_s == 0 && cost.sm_share == 0);
        assert_int_equal(footprint_of(*state, fabric, op, 3, 1, 1).loads.count, 0);
    }
}

static void host_work_draws_on_the_nodes_resources(void **state) {
    Fabric *fabric = ideal_fabric(
        *state,
        "{gpu: a100, gpus_per_node: 8, host: {cpu_cores: 10, storage: 4 GB/s, memory_bandwidth: 50 GB/s}}");
    assert_near(wire(*state, fabric, TRANSFER_TO_DEVICE, 3, 1, 1), 1.0 / 24, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_STORAGE_READ, 3, 1, 1), 1.0 / 4, CLOSE);
    assert_near(wire(*state, fabric, TRANSFER_HOST_MEMORY, 3, 1, 1), 1.0 / 50, CLOSE);
    Footprint copy = footprint_of(*state, fabric, TRANSFER_TO_HOST, 3, 1, 1);
    assert_near(load_on(*state, fabric, &copy, "node 0 PCIe switch 1 out"), 1, CLOSE);
    Footprint work = footprint_of(*state, fabric, TRANSFER_CPU_WORK, 3, 1, 1);
    assert_near(transfer_cost(fabric, &work, (Transfer){TRANSFER_CPU_WORK, 20, 0}, ALGORITHM_AUTO).transfer_s,
                2, CLOSE);
    assert_near(transfer_cost(fabric, &work, (Transfer){TRANSFER_CPU_WORK, 20, 4}, ALGORITHM_AUTO).transfer_s,
                5, CLOSE);
    /* Unified memory needs no copy. */
    assert_true(wire(*state, ideal_fabric(*state, "1xm3-max"), TRANSFER_TO_DEVICE, 0, 1, 1) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_ring_sends_all_but_its_own_share_on_each_pass),
        arena_test(part_of_a_mesh_gets_only_its_own_links),
        arena_test(the_cube_mesh_runs_as_many_rings_as_its_weakest_member_allows),
        arena_test(bridged_cards_share_their_pcie_slots),
        arena_test(pcie_uplinks_are_shared),
        arena_test(a_group_uses_the_nics_beside_its_members),
        arena_test(oversubscription_slows_what_leaves_a_leaf),
        arena_test(a_send_changes_rail_over_peer_links_or_else_at_the_spine),
        arena_test(a_ring_hides_its_hops_only_with_several_slices_in_flight),
        arena_test(one_gpu_on_each_node_gathers_in_few_hops),
        arena_test(two_nodes_prefer_a_tree_until_its_channels_limit_it),
        arena_test(a_four_way_bridge_gives_each_peer_a_third),
        arena_test(counted_nvlinks_set_the_wiring_and_the_rate),
        arena_test(nccl_copies_directly_only_beneath_a_switch),
        arena_test(all_cards_share_what_the_host_relays),
        arena_test(tcp_depends_on_the_wire_and_the_threads),
        arena_test(another_nic_never_slows_a_ring),
        arena_test(a_torus_uses_every_axis_and_its_wraparound),
        arena_test(trees_and_switches_move_less_or_take_fewer_hops),
        arena_test(small_messages_take_a_quick_protocol_and_few_channels),
        arena_test(a_barrier_is_latency_and_one_member_is_free),
        arena_test(host_work_draws_on_the_nodes_resources),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
