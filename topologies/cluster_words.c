/* A cluster in words: its label, what was assumed about it, and the keys that have no effect on it. */
#include <string.h>

#include "topologies/cluster_parts.h"

static const char *const network_labels[] = {"InfiniBand", "RoCE", "EFA", "Omni-Path", "Ethernet (TCP)"};

const char *cluster_network_text(Arena *arena, const Cluster *cluster) {
    const NetworkSpec *network = &cluster->network;
    const char *kind = network_labels[network->type];
    double gbit = network->bytes_per_s * 8 / 1e9;
    int nics = network->nics_per_node;
    int used = cluster_nics_in_use(cluster);
    if (nics == 1) {
        return arena_format(arena, "one %g Gb/s %s NIC a node", gbit, kind);
    }
    if (used < nics) {
        return arena_format(arena, "%d × %g Gb/s %s (of %d NICs, those next to the GPUs), %g Gb/s a node",
                            used, gbit, kind, nics, gbit * used);
    }
    return arena_format(arena, "%d × %g Gb/s %s NICs, %g Gb/s a node", nics, gbit, kind, gbit * nics);
}

static const char *gpus_text(Arena *arena, const Cluster *cluster) {
    int own = cluster_gpus(cluster);
    const char *others = "";
    for (int i = 0; i < cluster->other_gpus.count; i++) {
        const OtherGpus *other = &cluster->other_gpus.items[i];
        own -= other->count;
        others = arena_format(arena, "%s + %d× %s", others, other->count, other->device.label);
    }
    return arena_format(arena, "%d× %s%s", own, cluster->gpu.label, others);
}

const char *cluster_host_link_text(Arena *arena, const Cluster *cluster) {
    const PcieSpec *pcie = &cluster->pcie;
    if (pcie->link) {
        return pcie->link;
    }
    const char *text = arena_format(arena, "PCIe Gen%d x%d", pcie->generation, pcie->lanes.items[0]);
    for (int slot = 1; slot < pcie->lanes.count && slot < cluster->gpus_per_node; slot++) {
        text = arena_format(arena, "%s/x%d", text, pcie->lanes.items[slot]);
    }
    return text;
}

static const char *wiring_text(Arena *arena, const Board *board, const Cluster *cluster) {
    int gpus = cluster->gpus_per_node;
    if (cluster->gpu.unified_memory) {
        return arena_format(arena, "a %s whose memory the device shares", board->label);
    }
    if (gpus == 1) {
        return arena_format(arena, "one GPU on %s", cluster_host_link_text(arena, cluster));
    }
    bool bridged = cluster->interconnect == INTERCONNECT_NVLINK_PAIRS;
    if (bridged || cluster->interconnect == INTERCONNECT_PCIE) {
        const char *bridges = bridged                              ? ", bridged in pairs by NVLink"
                              : device_takes_bridge(&cluster->gpu) ? ", no NVLink bridge"
                                                                   : "";
        int sharing = cluster->pcie.gpus_per_switch;
        return arena_format(arena, "%d GPUs on %s%s%s%s", gpus, cluster_host_link_text(arena, cluster),
                            sharing > 1 ? arena_format(arena, ", %d to an uplink", sharing) : "",
                            cluster->pcie.p2p ? ", peer-to-peer" : ", no peer-to-peer", bridges);
    }
    if (cluster->interconnect == INTERCONNECT_TORUS) {
        return arena_format(arena, "a %s of %d chips", board->label, gpus);
    }
    if (cluster->slots_per_node != board->slots) {
        return arena_format(arena, "%d GPUs on NVSwitch", gpus);
    }
    return gpus < board->slots ? arena_format(arena, "the first %d slots of the %s", gpus, board->label)
                               : arena_format(arena, "the %s", board->label);
}

static void note_network(Arena *arena, const Cluster *cluster, const char *path, Notes *notes) {
    const NetworkSpec *network = &cluster->network;
    if (cluster->nodes == 1) {
        if (GIVEN(cluster, network)) {
            notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.network",
                      "%s.network has no effect on one node.", path);
        }
        if (cluster->tuning.network_bandwidth != 1 || cluster->tuning.network_latency != 1) {
            notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.network",
                      "The network's keys under %s.tuning have no effect on one node.", path);
        }
    } else if (network->oversubscription != 1 && network->topology == TOPOLOGY_SINGLE_SWITCH) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.network.oversubscription",
                  "%s.network.oversubscription has no effect on a single switch.", path);
    } else if (network->oversubscription != 1 && cluster->nodes <= network->nodes_per_leaf) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.network.oversubscription",
                  "%s.network.oversubscription has %s: all %d nodes share a leaf (nodes_per_leaf is %d).",
                  path, network->topology == TOPOLOGY_RAIL ? "no effect within a rail" : "no effect",
                  cluster->nodes, network->nodes_per_leaf);
    }
}

static void note_node(Arena *arena, const Board *board, const Cluster *cluster, const char *path,
                      Notes *notes) {
    const Device *gpu = &cluster->gpu;
    bool alone = cluster->gpus_per_node == 1;
    if (alone && GIVEN(cluster, interconnect) && !GIVEN(cluster, slots_per_node)) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.interconnect",
                  "%s.interconnect joins nothing with one GPU a node.", path);
    }
    if (GIVEN(gpu, peer_bytes_per_s) && (alone || cluster->interconnect == INTERCONNECT_PCIE)) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.gpu.peer_bandwidth",
                  "%s.gpu.peer_bandwidth has no effect %s.", path,
                  alone ? "with one GPU a node" : "while the interconnect is pcie");
    }
    if (gpu->unified_memory && GIVEN(cluster, pcie)) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.pcie",
                  "%s.pcie has no effect: the %s shares its host's memory.", path, gpu->label);
    } else if (!alone && cluster->pcie.p2p && !gpu->pcie_p2p) {
        notes_add(arena, notes, NOTE_WARNING, "cluster.pcie",
                  "The stock driver gives the %s no peer-to-peer copies; this needs a patched one.",
                  gpu->label);
    }
    if (cluster->interconnect == INTERCONNECT_NVSWITCH && cluster->slots_per_node > board->slots) {
        notes_add(arena, notes, NOTE_UNCHECKED, "cluster",
                  "No catalogue machine joins %d× %s by NVSwitch; the host and NICs of the %s are scaled up.",
                  cluster->slots_per_node, gpu->label, board->label);
    }
}

void cluster_describe(Arena *arena, const Board *board, const System *system, Cluster *cluster,
                      Notes *assumptions, Notes *notes) {
    const char *gpus = gpus_text(arena, cluster);
    bool as_sold = system && strcmp(cluster->gpu.name, system->gpu) == 0 && !GIVEN(&cluster->gpu, label) &&
                   cluster->gpus_per_node == system->gpus && cluster->other_gpus.count == 0;
    cluster->label = !as_sold             ? gpus
                     : cluster->nodes > 1 ? arena_format(arena, "%d× %s", cluster->nodes, system->label)
                                          : system->label;

    const char *subject = as_sold ? arena_format(arena, "%s (%s)", cluster->label, gpus) : gpus;
    const char *nodes =
        cluster->nodes > 1 ? arena_format(arena, "%d nodes, each", cluster->nodes) : "one node,";
    notes_add(arena, assumptions, NOTE_ASSUMED, "cluster.host",
              "%s: %s %s, with %d CPU cores and %.0f GiB of RAM.", subject, nodes,
              wiring_text(arena, board, cluster), cluster->host.cpu_cores, cluster->host.memory_bytes / GIB);
    if (cluster->nodes > 1) {
        const NetworkSpec *network = &cluster->network;
        static const char *const shapes[] = {"wired in rails", "in a fat tree", "on one switch"};
        bool thinned = network->oversubscription != 1 && network->topology != TOPOLOGY_SINGLE_SWITCH;
        notes_add(arena, assumptions, NOTE_ASSUMED, "cluster.network", "Network of %s: %s, %s%s.",
                  cluster->label, cluster_network_text(arena, cluster), shapes[network->topology],
                  thinned ? arena_format(arena, ", oversubscribed %g:1", network->oversubscription) : "");
    }

    const char *path = cluster->origin.path ? cluster->origin.path : "cluster";
    device_notes(arena, &cluster->gpu, notes);
    for (int i = 0; i < cluster->other_gpus.count; i++) {
        device_notes(arena, &cluster->other_gpus.items[i].device, notes);
    }
    if (cluster->other_gpus.count > 0) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "cluster.other_gpus",
                  "Unlike cards get equal shares of the work. The faster wait for the slower, and that wait "
                  "counts as communication.");
    }
    note_node(arena, board, cluster, path, notes);
    note_network(arena, cluster, path, notes);
}
