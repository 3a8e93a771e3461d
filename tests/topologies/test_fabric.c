#include <string.h>

#include "tests/support/network.h"

#define EXACT 1e-9

static double capacity(Arena *arena, const Fabric *fabric, const char *name) {
    return fabric_link_capacity(fabric, link_named(arena, fabric, name));
}

static void the_catalogue_gives_rates_prices_and_sources(void **state) {
    Error error = {0};
    LinkTypes links;
    assert_ok(links_list(*state, &links, &error), &error);
    for (int i = 0; i < links.count; i++) {
        assert_non_null(links.items[i].sources);
        assert_true(links.items[i].achievable_bytes_per_s <= links.items[i].bytes_per_s);
    }
    LinkType link;
    assert_ok(link_load(*state, "RoCE_400", &link, &error), &error);
    assert_near(link.bytes_per_s, 400e9 / 8, EXACT);
    assert_true(link.port_price_usd > 0);
    assert_false(link_load(*state, "nvlnk4", &link, &error));
    assert_contains(error.message, "nvlink4");
}

static void a_transport_inherits_only_the_keys_it_leaves_out(void **state) {
    const char *text = "collectives: {}\nlinks: {}\ntransports:\n"
                       "  a: {efficiency: 0.9, step: 2 us, channels: 4}\n  b: {like: a, efficiency: 0.5}\n";
    Error error = {0};
    const Node *root = NULL;
    LinkCatalog catalog;
    assert_ok(tree_parse(*state, "test", text, strlen(text), &root, &error), &error);
    assert_ok(link_catalog_read(*state, root, &catalog, &error), &error);
    const Transport *b = link_catalog_transport(&catalog, "b");
    assert_near(b->efficiency, 0.5, EXACT);
    assert_near(b->step_s, 2 * US, EXACT);
    assert_int_equal(b->channels, 4);
}

static void meshes_divide_a_gpus_links_among_its_neighbours(void **state) {
    /* 450 GB/s over three peers, whether or not their slots are filled. */
    Fabric *fabric = ideal_fabric(*state, "{gpu: h100-sxm, gpus_per_node: 2, interconnect: nvlink-mesh}");
    assert_near(capacity(*state, fabric, "node 0 NVLink GPU 0 to 1"), 150 * GB, EXACT);
    fabric = ideal_fabric(*state, "{gpu: v100-sxm-32gb, gpus_per_node: 8, interconnect: nvlink-cube}");
    assert_near(capacity(*state, fabric, "node 0 NVLink GPU 0 to 1"), 25 * GB, EXACT);
    assert_near(capacity(*state, fabric, "node 0 NVLink GPU 0 to 4"), 50 * GB, EXACT);
    fabric = ideal_fabric(*state, "8xgaudi2");
    assert_near(capacity(*state, fabric, "node 0 RoCE mesh GPU 7 to 2"), 3 * 12.5 * GB, EXACT);
}

static void slots_follow_their_lanes_or_cable(void **state) {
    Fabric *fabric = ideal_fabric(*state, "{gpu: l40s, nodes: 2, gpus_per_node: 2, pcie: {lanes: [16, 4]}}");
    assert_near(capacity(*state, fabric, "node 1 GPU 0 PCIe in"), 24 * GB, EXACT);
    assert_near(capacity(*state, fabric, "node 1 GPU 1 PCIe in"), 6 * GB, EXACT);
    fabric = ideal_fabric(*state, "{gpu: rtx-4090, gpus_per_node: 1, pcie: {link: thunderbolt3-4}}");
    assert_near(capacity(*state, fabric, "node 0 GPU 0 PCIe out"), 2.6 * GB, EXACT);
}

static void nics_beside_one_slot_are_pooled_and_fed_by_pcie(void **state) {
    /* 32 NICs of 12.5 GB/s over 8 slots. */
    Fabric *fabric = ideal_fabric(*state, "{gpu: h100-sxm, nodes: 2, gpus_per_node: 8,"
                                          " network: {type: efa, speed: 100 Gb/s, nics_per_node: 32}}");
    assert_near(capacity(*state, fabric, "node 1 NIC 7 in"), 50 * GB, EXACT);
    assert_string_equal(fabric_link_kind(fabric, link_named(*state, fabric, "node 1 NIC 7 in")), "EFA NIC");
    /* A 50 GB/s NIC in a PCIe 4 slot. */
    fabric = ideal_fabric(*state, "{gpu: a100, nodes: 2, gpus_per_node: 8, network: {speed: 400 Gb/s}}");
    assert_near(capacity(*state, fabric, "node 0 NIC 0 out"), 24 * GB, EXACT);
}

static void degrading_touches_one_gpus_links(void **state) {
    Fabric *fabric = ideal_fabric(*state, "16xh100");
    assert_true(fabric_degrade(fabric, 9, DEGRADE_PEER_LINKS, 0.5));
    assert_true(fabric_degrade(fabric, 9, DEGRADE_NIC, 0.25));
    assert_near(capacity(*state, fabric, "node 1 GPU 1 NVLink in"), 225 * GB, EXACT);
    assert_near(capacity(*state, fabric, "node 1 GPU 2 NVLink in"), 450 * GB, EXACT);
    assert_near(capacity(*state, fabric, "node 1 NIC 1 out"), 12.5 * GB, EXACT);
    assert_near(capacity(*state, fabric, "node 0 NIC 1 out"), 50 * GB, EXACT);

    fabric = ideal_fabric(*state, "{gpu: a100, gpus_per_node: 4, interconnect: nvlink-mesh}");
    assert_false(fabric_degrade(fabric, 0, DEGRADE_NIC, 0.5));
    assert_true(fabric_degrade(fabric, 0, DEGRADE_PEER_LINKS, 0.5));
    assert_true(fabric_degrade(fabric, 0, DEGRADE_PCIE, 0.5));
    assert_near(capacity(*state, fabric, "node 0 NVLink GPU 3 to 0"), 50 * GB, EXACT);
    assert_near(capacity(*state, fabric, "node 0 NVLink GPU 3 to 1"), 100 * GB, EXACT);
    assert_near(capacity(*state, fabric, "node 0 GPU 0 PCIe in"), 12 * GB, EXACT);

    /* A link between two degraded GPUs is as slow as the slower, not their product. */
    assert_true(fabric_degrade(fabric, 3, DEGRADE_PEER_LINKS, 0.25));
    assert_true(fabric_degrade(fabric, 1, DEGRADE_PEER_LINKS, 0.5));
    assert_near(capacity(*state, fabric, "node 0 NVLink GPU 3 to 0"), 25 * GB, EXACT);
    assert_near(capacity(*state, fabric, "node 0 NVLink GPU 3 to 1"), 25 * GB, EXACT);
    assert_near(capacity(*state, fabric, "node 0 NVLink GPU 1 to 0"), 50 * GB, EXACT);
}

static void tuning_scales_its_own_side(void **state) {
    Fabric *fabric = ideal_fabric(*state, "{gpu: h100-sxm, nodes: 2, gpus_per_node: 8,"
                                          " tuning: {local_bandwidth: 0.5, network_bandwidth: 0.8}}");
    assert_near(capacity(*state, fabric, "node 0 GPU 0 NVLink out"), 225 * GB, EXACT);
    assert_near(capacity(*state, fabric, "node 0 NIC 0 out"), 40 * GB, EXACT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(the_catalogue_gives_rates_prices_and_sources),
        arena_test(a_transport_inherits_only_the_keys_it_leaves_out),
        arena_test(meshes_divide_a_gpus_links_among_its_neighbours),
        arena_test(slots_follow_their_lanes_or_cable),
        arena_test(nics_beside_one_slot_are_pooled_and_fed_by_pcie),
        arena_test(degrading_touches_one_gpus_links),
        arena_test(tuning_scales_its_own_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
