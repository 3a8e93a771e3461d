#include "tests/support/network.h"

#include <string.h>

Cluster cluster_of(Arena *arena, const char *cluster) {
    Error error = {0};
    const Node *node = NULL;
    Cluster read = {0};
    Notes remarks = {0};
    assert_ok(tree_parse(arena, "test", cluster, strlen(cluster), &node, &error), &error);
    assert_ok(cluster_read(arena, node, "cluster", &read, &remarks, &remarks, &error), &error);
    return read;
}

Fabric *real_fabric(Arena *arena, const char *cluster) {
    Error error = {0};
    Cluster read = cluster_of(arena, cluster);
    Fabric *fabric = NULL;
    assert_ok(fabric_build(arena, &read, &fabric, &error), &error);
    return fabric;
}

Fabric *ideal_fabric(Arena *arena, const char *cluster) {
    Error error = {0};
    LinkCatalog catalog;
    assert_ok(link_catalog_load(arena, &catalog, &error), &error);
    catalog.collectives = (CollectiveConstants){.ll128_efficiency = 0.1,
                                                .bulk_post_factor = 1,
                                                .tree_local_efficiency = 1,
                                                .tree_network_efficiency = 1,
                                                .mixed_ring_efficiency = 1,
                                                .ring_slice_bytes = 1e18,
                                                .copy_memory_share = 1e9,
                                                .pcie_ring_bytes_per_s = 1e15,
                                                .socket_ring_bytes_per_s = 1e15,
                                                .staged_socket_efficiency = 1};
    for (int i = 0; i < catalog.transports.count; i++) {
        Transport *transport = &catalog.transports.items[i];
        transport->efficiency = transport->direct_efficiency = 1;
        transport->switch_efficiency = transport->switch_efficiency > 0;
        transport->ll_efficiency = 0.1;
        transport->tree_bytes_per_s = 0;
        transport->start_s = 10 * US;
        transport->step_s = transport->post_s > 0 ? 5 * US : 1 * US;
        transport->bulk_step_s = transport->post_s = transport->switch_s = transport->ramp_slowdown = 0;
        transport->thread_bytes_per_s = transport->thread_bytes_per_s > 0 ? 2 * GB : 0;
    }
    for (int i = 0; i < catalog.links.count; i++) {
        if (strcmp(catalog.links.items[i].name, "pcie4-x16") == 0) {
            catalog.links.items[i].achievable_bytes_per_s = 24 * GB;
        }
    }
    Cluster read = cluster_of(arena, cluster);
    Fabric *fabric = NULL;
    assert_ok(fabric_build_from(arena, &read, &catalog, &fabric, &error), &error);
    return fabric;
}

Footprint footprint_of(Arena *arena, Fabric *fabric, TransferOp op, int first, int stride, int count) {
    int *gpus = ARENA_NEW(arena, int, count);
    for (int i = 0; i < count; i++) {
        gpus[i] = first + i * stride;
    }
    Footprint footprint = {0};
    transfer_footprint(arena, fabric, op, gpus, count, &footprint);
    return footprint;
}

int link_named(Arena *arena, const Fabric *fabric, const char *name) {
    for (int link = 0; link < fabric_link_count(fabric); link++) {
        if (strcmp(fabric_link_name(arena, fabric, link), name) == 0) {
            return link;
        }
    }
    fail_msg("no link is named '%s'", name);
    return 0;
}

double load_on(Arena *arena, const Fabric *fabric, const Footprint *footprint, const char *name) {
    int link = link_named(arena, fabric, name);
    for (int i = 0; i < footprint->loads.count; i++) {
        if (footprint->loads.items[i].link == link) {
            return (double)footprint->loads.items[i].local + footprint->loads.items[i].network;
        }
    }
    return 0;
}
