/* A node's PCIe tree, NVLinks, network and host: the board's, under the keys that a scenario gives. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/names.h"
#include "topologies/cluster_parts.h"

#define DEFAULT(spec, field, value) ((spec)->field = GIVEN(spec, field) ? (spec)->field : (value))

#define GBIT_PER_S (1e9 / 8)
#define NODES_PER_LEAF 32

static int smaller(int a, int b) {
    return a < b ? a : b;
}

/* Reads pcie4-x16. A device on another kind of link is taken to sit in a Gen5 machine. */
static bool device_pcie(const Device *device, int *generation, int *lanes) {
    bool is_pcie = device->host_link && strncmp(device->host_link, "pcie", strlen("pcie")) == 0;
    *generation = is_pcie ? device->host_link[strlen("pcie")] - '0' : 5;
    *lanes = is_pcie ? (int)strtol(strchr(device->host_link, 'x') + 1, NULL, 10) : 16;
    return is_pcie;
}

static bool check_pcie(Arena *arena, Cluster *cluster, Error *error) {
    static const char *const links[] = {"thunderbolt3-4", "usb4", "thunderbolt5", "nvlink-c2c"};
    PcieSpec *pcie = &cluster->pcie;
    int listed = pcie->lanes.count;
    if (listed > 1 && listed != cluster->gpus_per_node && listed != cluster->slots_per_node) {
        return key_error(error, &pcie->origin, "lanes",
                         "lists %d slots for %d GPUs a node; give one number, or one for each GPU", listed,
                         cluster->gpus_per_node);
    }
    for (int i = 0; i < listed; i++) {
        if (pcie->lanes.items[i] & (pcie->lanes.items[i] - 1)) {
            return key_error(error, &pcie->origin, "lanes", "a slot has 1, 2, 4, 8 or 16 lanes, not %d",
                             pcie->lanes.items[i]);
        }
    }
    if (!pcie->link) {
        return true;
    }
    int index = names_find(pcie->link, links, COUNT_OF(links));
    if (index < 0) {
        return key_unknown(error, &pcie->origin, "link", "unknown link '%s'; %s", pcie->link,
                           names_suggest(arena, pcie->link, links, COUNT_OF(links)));
    }
    pcie->link = links[index];
    if (GIVEN(pcie, generation) || GIVEN(pcie, lanes)) {
        return key_error(error, &pcie->origin, "link", "replaces generation and lanes; give it or them");
    }
    return true;
}

/* A slot runs at the narrower of its own width and its card's. */
static void fill_lanes(Arena *arena, const Board *board, Cluster *cluster, Notes *notes) {
    IntList asked = cluster->pcie.lanes;
    int usual = board->shared_lanes ? board->shared_lanes / cluster->gpus_per_node : 16;
    IntList lanes = {0};
    bool alike = true;
    for (int slot = 0; slot < cluster->slots_per_node; slot++) {
        int filled = smaller(slot, cluster->gpus_per_node - 1);
        const Device *device = cluster->nodes == 1 ? cluster_device(cluster, filled) : &cluster->gpu;
        int generation = 0;
        int most = 0;
        device_pcie(device, &generation, &most);
        int wanted = asked.count ? asked.items[smaller(slot, asked.count - 1)] : usual;
        if (asked.count && wanted > most) {
            notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.pcie",
                      "The %s has only %d PCIe lanes, so a wider slot gains nothing.", device->label, most);
        }
        ARRAY_PUSH(arena, &lanes, smaller(wanted, most));
        alike = alike && lanes.items[slot] == lanes.items[0];
    }
    lanes.count = alike ? 1 : lanes.count;
    cluster->pcie.lanes = lanes;
}

static void fill_pcie(Arena *arena, const Board *board, Cluster *cluster, Notes *notes) {
    PcieSpec *pcie = &cluster->pcie;
    const Device *gpu = &cluster->gpu;
    int newest = 0;
    int lanes = 0;
    bool is_pcie = device_pcie(gpu, &newest, &lanes);
    if (!GIVEN(pcie, generation) && !GIVEN(pcie, lanes)) {
        DEFAULT(pcie, link, is_pcie ? board->pcie.link : gpu->host_link);
    }
    DEFAULT(pcie, generation, newest);
    if (pcie->generation > newest) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.pcie",
                  "The %s is a PCIe Gen%d device, so a Gen%d slot gains nothing.", gpu->label, newest,
                  pcie->generation);
        pcie->generation = newest;
    }
    fill_lanes(arena, board, cluster, notes);
    bool p2p = gpu->pcie_p2p;
    for (int i = 0; i < cluster->other_gpus.count; i++) {
        p2p = p2p && cluster->other_gpus.items[i].device.pcie_p2p;
    }
    DEFAULT(pcie, p2p, p2p || board->pcie.p2p);
    /* NCCL also copies between two GPUs across their host, and whoever asks for peer-to-peer means it. */
    bool anywhere = GIVEN(pcie, p2p) || board->pcie.p2p || cluster->gpus_per_node <= 2;
    DEFAULT(pcie, p2p_level, anywhere ? P2P_SYSTEM : P2P_SWITCH);
    DEFAULT(pcie, gpus_per_switch, smaller(board->pcie.gpus_per_switch, cluster->slots_per_node));
    DEFAULT(pcie, sockets, smaller(board->pcie.sockets, cluster->slots_per_node));
}

static void fill_network(const NetworkSpec *usual, int hosts, NetworkSpec *network) {
    DEFAULT(network, type, usual->type);
    double speed = usual->bytes_per_s;
    int nics = usual->nics_per_node * hosts;
    if (network->type != usual->type && usual->type == NETWORK_ETHERNET) {
        speed = fmax(speed, 100 * GBIT_PER_S);
    }
    if (network->type != usual->type && network->type == NETWORK_ETHERNET) {
        nics = 1;
    }
    if (network->type != usual->type &&
        (network->type == NETWORK_ETHERNET || network->type == NETWORK_OMNIPATH)) {
        speed = 100 * GBIT_PER_S;
    }
    DEFAULT(network, bytes_per_s, speed);
    DEFAULT(network, nics_per_node, nics);
    DEFAULT(network, topology, TOPOLOGY_RAIL);
    DEFAULT(network, nodes_per_leaf, NODES_PER_LEAF);
    DEFAULT(network, oversubscription, 1);
    DEFAULT(network, socket_threads, usual->socket_threads > 0 ? usual->socket_threads : 1);
}

bool cluster_fill_node(Arena *arena, const Board *board, Cluster *cluster, Notes *notes, Error *error) {
    if (!check_pcie(arena, cluster, error)) {
        return false;
    }
    fill_pcie(arena, board, cluster, notes);

    /* A slice, or a switched domain larger than one board, brings a host with each board's worth. */
    bool one_host = board->interconnect == INTERCONNECT_PCIE;
    int hosts = one_host ? 1 : (cluster->slots_per_node + board->slots - 1) / board->slots;
    fill_network(&board->network, hosts, &cluster->network);
    HostSpec *host = &cluster->host;
    DEFAULT(host, cpu_cores, board->host.cpu_cores * hosts);
    DEFAULT(host, core_speed, board->host.core_speed > 0 ? board->host.core_speed : 1);
    DEFAULT(host, memory_bytes, board->host.memory_bytes * hosts);
    DEFAULT(host, memory_bytes_per_s, board->host.memory_bytes_per_s * hosts);
    DEFAULT(host, storage_bytes_per_s, board->host.storage_bytes_per_s * hosts);
    return true;
}

int cluster_nics_in_use(const Cluster *cluster) {
    int slots = cluster->slots_per_node;
    return (cluster->gpus_per_node * cluster->network.nics_per_node + slots - 1) / slots;
}

bool cluster_uplinks_limit(const Cluster *cluster) {
    const NetworkSpec *network = &cluster->network;
    bool has_spine = network->topology == TOPOLOGY_RAIL ||
                     (network->topology == TOPOLOGY_FAT_TREE && cluster->nodes > network->nodes_per_leaf);
    return cluster->nodes > 1 && has_spine &&
           (network->oversubscription > 1 || network->routing == ROUTING_ECMP);
}

/* Of one GPU in all; 0 when its peer links are of another family. */
static int device_nvlinks(const Cluster *cluster) {
    const LinkType *link = link_catalog_link(cluster->link_catalog, cluster->gpu.peer_link);
    if (!link || (link->nvlinks == 0 && strcmp(link->kind, "nvlink") != 0)) {
        return 0;
    }
    return cluster->gpu.peer_links * (link->nvlinks > 0 ? link->nvlinks : 1);
}

/* A switch or a two-way bridge gives one peer all the links. A mesh of four gives it a third. */
static int links_to_a_peer(const Cluster *cluster, Interconnect interconnect) {
    const int mesh_peers = 3;
    if (interconnect == INTERCONNECT_NVLINK_MESH || interconnect == INTERCONNECT_NVLINK_QUADS) {
        return device_nvlinks(cluster) / mesh_peers;
    }
    bool whole = interconnect == INTERCONNECT_NVSWITCH || interconnect == INTERCONNECT_NVLINK_PAIRS;
    return whole ? device_nvlinks(cluster) : 0;
}

bool cluster_wire_by_nvlinks(Cluster *cluster, Error *error) {
    if (device_nvlinks(cluster) == 0) {
        return key_error(error, &cluster->origin, "nvlinks", "the %s has no NVLinks; is it the right GPU?",
                         cluster->gpu.label);
    }
    bool meshed = cluster->nvlinks <= links_to_a_peer(cluster, INTERCONNECT_NVLINK_MESH);
    if (device_takes_bridge(&cluster->gpu)) {
        cluster->interconnect =
            meshed && cluster->gpu.bridged_cards > 2 ? INTERCONNECT_NVLINK_QUADS : INTERCONNECT_NVLINK_PAIRS;
    } else {
        cluster->interconnect =
            meshed && cluster->gpus_per_node <= 4 ? INTERCONNECT_NVLINK_MESH : INTERCONNECT_NVSWITCH;
    }
    return true;
}

void cluster_apply_nvlinks(Arena *arena, Cluster *cluster, Notes *notes) {
    if (cluster->nvlinks == 0) {
        return;
    }
    Device *gpu = &cluster->gpu;
    int usual = links_to_a_peer(cluster, cluster->interconnect);
    if (usual == 0 || cluster->gpus_per_node == 1 || GIVEN(gpu, peer_bytes_per_s)) {
        const char *reason = cluster->gpus_per_node == 1 ? "one GPU a node"
                             : usual == 0                ? interconnect_names[cluster->interconnect]
                                                         : "gpu.peer_bandwidth";
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.nvlinks", "cluster.nvlinks has no effect with %s.",
                  reason);
    } else if (cluster->nvlinks > usual) {
        notes_add(arena, notes, NOTE_WARNING, "cluster.nvlinks",
                  "cluster.nvlinks is %d, but with %s the %s has %d to a peer, which is what is simulated. "
                  "Is it the right GPU?",
                  cluster->nvlinks, interconnect_names[cluster->interconnect], gpu->label, usual);
    } else if (cluster->nvlinks < usual) {
        gpu->peer_bytes_per_s *= (double)cluster->nvlinks / usual;
        notes_add(arena, notes, NOTE_REMARK, "cluster.nvlinks",
                  "With %d of its usual %d NVLinks to a peer, the %s has %g GB/s each way in all.",
                  cluster->nvlinks, usual, gpu->label, gpu->peer_bytes_per_s / 1e9);
    }
}
