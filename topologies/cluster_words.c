/* A cluster in words: its label, what was assumed about it, and the keys that have no effect on it. */
#include <string.h>

#include "topologies/cluster_parts.h"

/* From here on, published servers differ tenfold in what they relay. */
#define MANY_RELAYED_CARDS 4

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

static const char *p2p_text(const PcieSpec *pcie) {
    if (!pcie->p2p) {
        return "no peer-to-peer";
    }
    if (pcie->p2p_level == P2P_SYSTEM) {
        return "peer-to-peer";
    }
    return pcie->gpus_per_switch > 1 ? "peer-to-peer beneath a switch"
                                     : "through the host as NCCL does by default";
}

static const char *wiring_text(Arena *arena, const Board *board, const Cluster *cluster) {
    int gpus = cluster->gpus_per_node;
    if (cluster->gpu.unified_memory) {
        return arena_format(arena, "a %s whose memory the device shares", board->label);
    }
    if (gpus == 1) {
        return arena_format(arena, "one GPU on %s", cluster_host_link_text(arena, cluster));
    }
    int bridged = interconnect_bridged_cards(cluster->interconnect);
    if (bridged || cluster->interconnect == INTERCONNECT_PCIE) {
        const char *bridges =
            bridged ? arena_format(arena, ", bridged in %s by NVLink", bridged == 2 ? "pairs" : "fours")
            : device_takes_bridge(&cluster->gpu) ? ", no NVLink bridge"
                                                 : "";
        int sharing = cluster->pcie.gpus_per_switch;
        return arena_format(arena, "%d GPUs on %s%s, %s%s", gpus, cluster_host_link_text(arena, cluster),
                            sharing > 1 ? arena_format(arena, ", %d to an uplink", sharing) : "",
                            p2p_text(&cluster->pcie), bridges);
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

/* Only where it matters. */
static const char *uplinks_text(const Cluster *cluster) {
    static const char *const texts[][2] = {
        [NODES_PACKED] = {", with packed nodes and adaptive routing", ", with packed nodes and ECMP"},
        [NODES_SCATTERED] = {", with scattered nodes and adaptive routing",
                             ", with scattered nodes and ECMP"},
    };
    return cluster_uplinks_limit(cluster) ? texts[cluster->placement][cluster->network.routing] : "";
}

static void note_uplinks(Arena *arena, const Cluster *cluster, const char *path, Notes *notes) {
    const NetworkSpec *network = &cluster->network;
    bool limited = cluster_uplinks_limit(cluster);
    bool one_leaf = cluster->nodes <= network->nodes_per_leaf || network->topology == TOPOLOGY_SINGLE_SWITCH;
    if (cluster->placement == NODES_SCATTERED && (one_leaf || !limited)) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.placement", "%s.placement has no effect %s.", path,
                  one_leaf ? "while all nodes share a leaf" : "without oversubscription or ECMP");
    }
    if (network->routing == ROUTING_ECMP && one_leaf && cluster->nodes > 1) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.network.routing",
                  "%s.network.routing has no effect%s while all nodes share a leaf.", path,
                  limited ? " within a rail" : "");
    }
}

static void note_network(Arena *arena, const Cluster *cluster, const char *path, Notes *notes) {
    const NetworkSpec *network = &cluster->network;
    if (GIVEN(network, socket_threads) && network->type != NETWORK_ETHERNET && cluster->nodes > 1) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.network.socket_threads",
                  "%s.network.socket_threads has no effect on RDMA, which uses no sockets.", path);
    }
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

static void note_relay(Arena *arena, const Cluster *cluster, const char *path, Notes *notes) {
    const PcieSpec *pcie = &cluster->pcie;
    int bridged = interconnect_bridged_cards(cluster->interconnect);
    bool over_pcie = cluster->interconnect == INTERCONNECT_PCIE ? cluster->gpus_per_node > 1
                                                                : bridged && cluster->gpus_per_node > bridged;
    bool relays =
        over_pcie &&
        (!pcie->p2p || (pcie->p2p_level == P2P_SWITCH && cluster->gpus_per_node > pcie->gpus_per_switch));
    if (GIVEN(pcie, p2p_level) && !pcie->p2p) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.pcie.p2p_level",
                  "%s.pcie.p2p_level has no effect while p2p is false.", path);
    }
    if (GIVEN(pcie, relay_bytes_per_s) && !relays) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.pcie.relay_bandwidth",
                  "%s.pcie.relay_bandwidth has no effect: these GPUs do not copy through their host.", path);
    } else if (!GIVEN(pcie, relay_bytes_per_s) && relays && !pcie->p2p &&
               cluster->gpus_per_node >= MANY_RELAYED_CARDS) {
        notes_add(arena, notes, NOTE_UNCHECKED, "cluster.pcie.relay_bandwidth",
                  "%d cards copy through their host, which is taken to keep up. Some servers relay only 7 "
                  "GB/s in all: "
                  "try %s.pcie.relay_bandwidth=7GB/s, and ask the vendor for an nccl-tests log.",
                  cluster->gpus_per_node, path);
    }
}

/* A short form such as 8xv100 stands for a count of nodes and a count for each. A later layer that sets
 * the second leaves the first, and so changes the total. */
static void note_kept_nodes(Arena *arena, const Cluster *cluster, const char *path, Notes *notes) {
    const Node *nodes = tree_get(cluster->origin.node, "nodes");
    const Node *each = tree_get(cluster->origin.node, "gpus_per_node");
    const Node *gpu = cluster->gpu_node;
    bool short_form =
        nodes && gpu && !cluster->system && nodes->file == gpu->file && nodes->line == gpu->line;
    if (short_form && each && each->file != nodes->file) {
        notes_add(arena, notes, NOTE_REMARK, "cluster.gpus_per_node",
                  "%s.gpus_per_node leaves the number of nodes at %d, so this is %d GPU%s in all; %s.nodes "
                  "changes that.",
                  path, cluster->nodes, cluster_gpus(cluster), cluster_gpus(cluster) == 1 ? "" : "s", path);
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
        notes_add(arena, assumptions, NOTE_ASSUMED, "cluster.network", "Network of %s: %s, %s%s%s.",
                  cluster->label, cluster_network_text(arena, cluster), shapes[network->topology],
                  thinned ? arena_format(arena, ", oversubscribed %g:1", network->oversubscription) : "",
                  uplinks_text(cluster));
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
    note_relay(arena, cluster, path, notes);
    note_kept_nodes(arena, cluster, path, notes);
    note_network(arena, cluster, path, notes);
    note_uplinks(arena, cluster, path, notes);
}
