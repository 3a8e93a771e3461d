/* Questions about a built fabric's links, and faults in them. */
#include "topologies/fabric.h"

#include <assert.h>

#include "topologies/wiring.h"

const char *const degraded_part_names[] = {"peer", "pcie", "nic", NULL};

int fabric_link_count(const Fabric *fabric) {
    return fabric->first[LINK_CLASS_COUNT];
}

double fabric_link_capacity(const Fabric *fabric, int link) {
    return fabric->capacity[link];
}

static LinkClass class_of(const Fabric *fabric, int link) {
    assert(link >= 0 && link < fabric_link_count(fabric));
    LinkClass link_class = LINK_PEER_OUT;
    while (link >= fabric->first[link_class + 1]) {
        link_class++;
    }
    return link_class;
}

bool fabric_link_carries_bytes(const Fabric *fabric, int link) {
    return class_of(fabric, link) != LINK_CORES;
}

const char *const link_kind_names[] = {
    [LINK_KIND_INFINIBAND] = "InfiniBand NIC",
    [LINK_KIND_ROCE] = "RoCE NIC",
    [LINK_KIND_EFA] = "EFA NIC",
    [LINK_KIND_OMNI_PATH] = "Omni-Path NIC",
    [LINK_KIND_ETHERNET] = "Ethernet NIC",
    [LINK_KIND_NVLINK] = "NVLink",
    [LINK_KIND_XGMI] = "xGMI",
    [LINK_KIND_ROCE_MESH] = "RoCE mesh",
    [LINK_KIND_TORUS] = "torus link",
    [LINK_KIND_PCIE] = "PCIe",
    [LINK_KIND_PCIE_UPLINK] = "PCIe switch uplink",
    [LINK_KIND_SOCKET] = "CPU socket link",
    [LINK_KIND_LEAF_UPLINK] = "leaf uplink",
    [LINK_KIND_HOST_MEMORY] = "host memory",
    [LINK_KIND_CORES] = "CPU cores",
    [LINK_KIND_STORAGE] = "storage",
    [LINK_KIND_NONE] = "",
};

LinkKind fabric_kind_of(const Fabric *fabric, int link) {
    static const LinkKind kinds[LINK_CLASS_COUNT] = {
        [LINK_PEER_OUT] = LINK_KIND_NVLINK,
        [LINK_PEER_IN] = LINK_KIND_NVLINK,
        [LINK_MESH] = LINK_KIND_NVLINK,
        [LINK_TORUS] = LINK_KIND_TORUS,
        [LINK_PCIE_OUT] = LINK_KIND_PCIE,
        [LINK_PCIE_IN] = LINK_KIND_PCIE,
        [LINK_UPLINK_OUT] = LINK_KIND_PCIE_UPLINK,
        [LINK_UPLINK_IN] = LINK_KIND_PCIE_UPLINK,
        [LINK_SOCKET] = LINK_KIND_SOCKET,
        [LINK_LEAF_OUT] = LINK_KIND_LEAF_UPLINK,
        [LINK_LEAF_IN] = LINK_KIND_LEAF_UPLINK,
        [LINK_RELAY] = LINK_KIND_HOST_MEMORY,
        [LINK_HOST_MEMORY] = LINK_KIND_HOST_MEMORY,
        [LINK_CORES] = LINK_KIND_CORES,
        [LINK_STORAGE] = LINK_KIND_STORAGE,
    };
    LinkClass link_class = class_of(fabric, link);
    if (link_class == LINK_NIC_OUT || link_class == LINK_NIC_IN) {
        return (LinkKind)fabric->network_type;
    }
    if (link_class == LINK_MESH && fabric->interconnect == INTERCONNECT_XGMI) {
        return LINK_KIND_XGMI;
    }
    if (link_class == LINK_MESH && fabric->interconnect == INTERCONNECT_ROCE_MESH) {
        return LINK_KIND_ROCE_MESH;
    }
    return kinds[link_class];
}

const char *fabric_link_kind(const Fabric *fabric, int link) {
    return link_kind_names[fabric_kind_of(fabric, link)];
}

static const char *mesh_link_name(Arena *arena, const Fabric *fabric, int node, int index, const char *kind) {
    int pair = 0;
    while (fabric->mesh[pair].width == 0 || fabric->mesh[pair].link != index) {
        pair++;
    }
    return arena_format(arena, "node %d %s GPU %d to %d", node, kind, pair / fabric->gpus_per_node,
                        pair % fabric->gpus_per_node);
}

const char *fabric_link_name(Arena *arena, const Fabric *fabric, int link) {
    LinkClass link_class = class_of(fabric, link);
    int owner = (link - fabric->first[link_class]) / fabric->per_node[link_class];
    int index = (link - fabric->first[link_class]) % fabric->per_node[link_class];
    const char *kind = fabric_link_kind(fabric, link);
    bool inward = link_class == LINK_PEER_IN || link_class == LINK_PCIE_IN || link_class == LINK_UPLINK_IN ||
                  link_class == LINK_NIC_IN || link_class == LINK_LEAF_IN;
    const char *way = inward ? "in" : "out";
    switch (link_class) {
    case LINK_PEER_OUT:
    case LINK_PEER_IN:
    case LINK_PCIE_OUT:
    case LINK_PCIE_IN:
        return arena_format(arena, "node %d GPU %d %s %s", owner, index, kind, way);
    case LINK_MESH:
        return mesh_link_name(arena, fabric, owner, index, kind);
    case LINK_TORUS:
        return arena_format(arena, "node %d chip %d axis %c", owner, index / fabric->torus.axes,
                            "xyz"[index % fabric->torus.axes]);
    case LINK_UPLINK_OUT:
    case LINK_UPLINK_IN:
        return arena_format(arena, "node %d PCIe switch %d %s", owner, index, way);
    case LINK_RELAY:
        return arena_format(arena, "node %d host relay", owner);
    case LINK_SOCKET:
        return arena_format(arena, "node %d socket %d out", owner, index);
    case LINK_NIC_OUT:
    case LINK_NIC_IN:
        return arena_format(arena, "node %d NIC %d %s", owner, index, way);
    case LINK_LEAF_OUT:
    case LINK_LEAF_IN:
        return arena_format(arena, "leaf %d uplink %s", owner * fabric->per_node[link_class] + index, way);
    default:
        return arena_format(arena, "node %d %s", owner, kind);
    }
}

void fabric_note_unmeasured(Arena *arena, const Fabric *fabric, Notes *notes) {
    const char *sentence = "The cost of collectives over %s is an estimate, not fitted to measurements.";
    if (fabric->gpus_per_node > 1 && !fabric->peer.fitted) {
        notes_add(arena, notes, NOTE_UNCHECKED, "cluster.interconnect", sentence,
                  interconnect_names[fabric->interconnect]);
    }
    if (fabric->nodes > 1 && !fabric->network.fitted) {
        notes_add(arena, notes, NOTE_UNCHECKED, "cluster.network.type", sentence,
                  network_type_names[fabric->network_type]);
    }
    double thread_rate = wiring_socket_rate(fabric, false);
    if (fabric->nodes > 1 && thread_rate > 0 &&
        thread_rate <
            fabric->capacity[wiring_link(fabric, LINK_NIC_OUT, 0, 0)] * fabric->per_node[LINK_NIC_OUT]) {
        notes_add(
            arena, notes, NOTE_REMARK, "cluster.network.type",
            "The host's threads hold a TCP ring to %.0f Gb/s, so faster NICs add little. More of them help "
            "(cluster.network.socket_threads), and RDMA needs none (cluster.network.type: roce).",
            thread_rate * 8 / 1e9);
    }
}

double wiring_socket_rate(const Fabric *fabric, bool both_ways) {
    const Transport *tcp = &fabric->network;
    double one_way = tcp->thread_bytes_per_s * fabric->tuning.network_bandwidth;
    double helped = tcp->thread_serial_share + (1 - tcp->thread_serial_share) / fabric->socket_threads;
    return one_way / helped / (both_ways ? 2 : 1);
}

static void degrade_link(Fabric *fabric, int link, double factor) {
    double before = fabric->degraded_to[link] > 0 ? fabric->degraded_to[link] : 1;
    if (factor < before) {
        fabric->capacity[link] *= factor / before;
        fabric->degraded_to[link] = factor;
    }
}

static bool degrade_both_ways(Fabric *fabric, LinkClass out, int node, int index, double factor) {
    if (fabric->per_node[out] == 0) {
        return false;
    }
    degrade_link(fabric, wiring_link(fabric, out, node, index), factor);
    degrade_link(fabric, wiring_link(fabric, out + 1, node, index), factor);
    return true;
}

bool fabric_degrade(Fabric *fabric, int gpu, DegradedPart which, double factor) {
    assert(factor > 0 && gpu >= 0 && gpu < fabric->nodes * fabric->gpus_per_node);
    int node = gpu / fabric->gpus_per_node;
    int slot = gpu % fabric->gpus_per_node;
    if (which == DEGRADE_NIC) {
        return degrade_both_ways(fabric, LINK_NIC_OUT, node, fabric->slots[slot].rail, factor);
    }
    if (which == DEGRADE_PCIE || fabric->interconnect == INTERCONNECT_PCIE) {
        return degrade_both_ways(fabric, LINK_PCIE_OUT, node, slot, factor);
    }
    for (int axis = 0; axis < fabric->torus.axes; axis++) {
        degrade_link(fabric, wiring_link(fabric, LINK_TORUS, node, slot * fabric->torus.axes + axis), factor);
    }
    for (int peer = 0; fabric->mesh && peer < fabric->gpus_per_node; peer++) {
        if (wiring_edge(fabric, slot, peer).width > 0) {
            degrade_link(fabric, wiring_link(fabric, LINK_MESH, node, wiring_edge(fabric, slot, peer).link),
                         factor);
            degrade_link(fabric, wiring_link(fabric, LINK_MESH, node, wiring_edge(fabric, peer, slot).link),
                         factor);
        }
    }
    degrade_both_ways(fabric, LINK_PEER_OUT, node, slot, factor);
    return fabric->gpus_per_node > 1;
}
