/* Lays out a cluster's links and gives each its capacity. */
#include <gsl/gsl_randist.h>
#include <math.h>

#include "sim/engine/random.h"
#include "topologies/wiring.h"

#define MESH_LIMIT_GPUS 64
#define CUBE_GPUS 8
#define FULL_LANES 16
#define PLACEMENT_STREAM UINT64_MAX /* apart from those of the ranks */
/* For a host link with no published copy rate: about what PCIe 4 and 5 reach. */
#define COPY_EFFICIENCY 0.85

/* Cables between the GPUs of a DGX-1 with V100s, as nvidia-smi numbers them. P100s have the same
 * neighbours with one cable each. */
static const int cube_cables[CUBE_GPUS][CUBE_GPUS] = {
    {0, 1, 1, 2, 2, 0, 0, 0}, {1, 0, 2, 1, 0, 2, 0, 0}, {1, 2, 0, 2, 0, 0, 1, 0}, {2, 1, 2, 0, 0, 0, 0, 1},
    {2, 0, 0, 0, 0, 1, 1, 2}, {0, 2, 0, 0, 1, 0, 2, 1}, {0, 0, 1, 0, 1, 2, 0, 2}, {0, 0, 0, 1, 2, 1, 2, 0},
};

static int at_least(int value, int least) {
    return value > least ? value : least;
}

static int board_slots(const Cluster *cluster) {
    return at_least(cluster->slots_per_node, cluster->gpus_per_node);
}

static int board_rails(const Cluster *cluster) {
    int nics = at_least(cluster->network.nics_per_node, 1);
    return nics < board_slots(cluster) ? nics : board_slots(cluster);
}

static double or_one(double factor) {
    return factor > 0 ? factor : 1;
}

static const char *peer_transport_name(const Cluster *cluster, const LinkType *peer_link) {
    if (cluster->interconnect == INTERCONNECT_PCIE) {
        return "pcie";
    }
    if (cluster->interconnect == INTERCONNECT_ROCE_MESH) {
        return "roce-mesh";
    }
    if (peer_link && peer_link->transport) {
        return peer_link->transport;
    }
    if (cluster->interconnect == INTERCONNECT_XGMI) {
        return "xgmi";
    }
    return cluster->interconnect == INTERCONNECT_TORUS ? "ici" : "nvlink3";
}

static bool copy_transport(const LinkCatalog *catalog, const char *name, Transport *transport, Error *error) {
    const Transport *found = link_catalog_transport(catalog, name);
    if (!found) {
        return error_system(error, "the link catalogue has no transport named '%s'", name);
    }
    *transport = *found;
    return true;
}

static bool choose_transports(const Cluster *cluster, const LinkCatalog *catalog, Fabric *fabric,
                              Error *error) {
    static const char *const networks[] = {"infiniband", "roce", "efa", "omnipath", "ethernet"};
    const LinkType *peer_link = link_catalog_link(catalog, cluster->gpu.peer_link);
    /* The first EFA, with twice the latency of later ones, came with the hosts before PCIe 5. */
    bool first_efa = cluster->network.type == NETWORK_EFA && cluster->pcie.generation < 5;
    fabric->collectives = catalog->collectives;
    return copy_transport(catalog, peer_transport_name(cluster, peer_link), &fabric->peer, error) &&
           copy_transport(catalog, "pcie", &fabric->pcie, error) &&
           copy_transport(catalog, "pcie-staged", &fabric->staged, error) &&
           copy_transport(catalog, first_efa ? "efa-v1" : networks[cluster->network.type], &fabric->network,
                          error);
}

static void place_slots(Arena *arena, const Cluster *cluster, Fabric *fabric) {
    int64_t slots = board_slots(cluster);
    int gpus = cluster->gpus_per_node;
    fabric->slots = ARENA_NEW(arena, Slot, gpus);
    for (int slot = 0; slot < gpus; slot++) {
        fabric->slots[slot] = (Slot){
            .pcie_switch = slot / at_least(cluster->pcie.gpus_per_switch, 1),
            .socket = (int)((int64_t)slot * at_least(cluster->pcie.sockets, 1) / slots),
            .rail = (int)((int64_t)slot * board_rails(cluster) / slots),
        };
    }
    Slot last = fabric->slots[gpus - 1];
    int *per_node = fabric->per_node;
    per_node[LINK_PCIE_OUT] = per_node[LINK_PCIE_IN] = cluster->gpu.unified_memory && gpus == 1 ? 0 : gpus;
    per_node[LINK_UPLINK_OUT] = per_node[LINK_UPLINK_IN] =
        cluster->pcie.gpus_per_switch > 1 ? last.pcie_switch + 1 : 0;
    per_node[LINK_SOCKET] = last.socket > 0 ? last.socket + 1 : 0;
    per_node[LINK_NIC_OUT] = per_node[LINK_NIC_IN] = cluster->nodes > 1 ? last.rail + 1 : 0;
    per_node[LINK_HOST_MEMORY] = per_node[LINK_CORES] = per_node[LINK_STORAGE] = 1;
    per_node[LINK_RELAY] = cluster->pcie.relay_bytes_per_s > 0;
}

static void place_nodes(Arena *arena, const Cluster *cluster, Fabric *fabric) {
    const NetworkSpec *network = &cluster->network;
    fabric->nodes_per_leaf = at_least(network->nodes_per_leaf, 1);
    fabric->leaves = (fabric->nodes - 1) / fabric->nodes_per_leaf + 1;
    if (!cluster_uplinks_limit(cluster)) {
        return;
    }
    fabric->per_node[LINK_LEAF_OUT] = fabric->per_node[LINK_LEAF_IN] =
        network->topology == TOPOLOGY_RAIL ? fabric->per_node[LINK_NIC_OUT] : 1;
    if (cluster->placement == NODES_SCATTERED && fabric->leaves > 1) {
        fabric->leaf_counts = ARENA_NEW(arena, int, 2 * fabric->leaves);
        fabric->drawn_leaf = ARENA_NEW(arena, int, fabric->nodes);
        for (int node = 0; node < fabric->nodes; node++) {
            fabric->drawn_leaf[node] = node / fabric->nodes_per_leaf;
        }
        gsl_ran_shuffle(random_stream(arena, (uint64_t)cluster->placement_seed, PLACEMENT_STREAM),
                        fabric->drawn_leaf, (size_t)fabric->nodes, sizeof(int));
    }
}

static void wire_mesh(Arena *arena, const Cluster *cluster, Fabric *fabric) {
    int gpus = cluster->gpus_per_node;
    bool cube = cluster->interconnect == INTERCONNECT_NVLINK_CUBE;
    bool single_cables = cluster->gpu.peer_links == 4;
    fabric->mesh_cables = !cube ? board_slots(cluster) - 1 : single_cables ? 4 : 6;
    fabric->mesh = ARENA_NEW(arena, MeshEdge, gpus * gpus);
    for (int from = 0; from < gpus; from++) {
        for (int to = 0; to < gpus; to++) {
            int width = cube ? cube_cables[from][to] : from != to;
            if (width > 0) {
                fabric->mesh[from * gpus + to] =
                    (MeshEdge){fabric->per_node[LINK_MESH]++, single_cables ? 1 : width};
            }
        }
    }
}

/* The slice is as near to a square or a cube as its chip count allows. */
static void wire_torus(const Cluster *cluster, const LinkType *link, Fabric *fabric) {
    Torus *torus = &fabric->torus;
    int links = cluster->gpu.peer_links > 0 ? cluster->gpu.peer_links : 4;
    torus->axes = links >= 2 * TORUS_AXES ? TORUS_AXES : at_least(links / 2, 1);
    int wraparound = link && link->wraparound_chips > 0 ? link->wraparound_chips : 3;
    int left = cluster->gpus_per_node;
    bool whole_cubes = true;
    for (int axis = 0; axis < torus->axes; axis++) {
        int length = (int)(pow(left, 1.0 / (torus->axes - axis)) + 1e-6);
        while (left % length != 0) {
            length--;
        }
        left /= length;
        torus->length[axis] = length;
        whole_cubes = whole_cubes && length % wraparound == 0;
    }
    for (int axis = 0; axis < torus->axes; axis++) {
        torus->wraps[axis] = torus->axes == TORUS_AXES ? whole_cubes : torus->length[axis] >= wraparound;
    }
    fabric->per_node[LINK_TORUS] = cluster->gpus_per_node * torus->axes;
}

static bool wire_peers(Arena *arena, const Cluster *cluster, const LinkCatalog *catalog, Fabric *fabric,
                       Error *error) {
    int gpus = cluster->gpus_per_node;
    if (gpus == 1 || cluster->interconnect == INTERCONNECT_PCIE) {
        return true;
    }
    if (cluster->gpu.peer_bytes_per_s <= 0) {
        return key_error(error, &cluster->origin, "interconnect",
                         "this GPU has no links to its peers; use pcie, or give cluster.gpu.peer_bandwidth");
    }
    if (cluster->interconnect == INTERCONNECT_NVSWITCH || fabric->bridged_cards > 0) {
        fabric->per_node[LINK_PEER_OUT] = fabric->per_node[LINK_PEER_IN] = gpus;
    } else if (cluster->interconnect == INTERCONNECT_TORUS) {
        wire_torus(cluster, link_catalog_link(catalog, cluster->gpu.peer_link), fabric);
    } else {
        int limit = cluster->interconnect == INTERCONNECT_NVLINK_CUBE ? CUBE_GPUS : MESH_LIMIT_GPUS;
        if (gpus > limit) {
            return key_error(error, &cluster->origin, "gpus_per_node",
                             "this mesh joins at most %d GPUs, not %d; use more nodes", limit, gpus);
        }
        wire_mesh(arena, cluster, fabric);
    }
    return true;
}

static void number_links(Arena *arena, Fabric *fabric) {
    for (int link_class = 0; link_class < LINK_CLASS_COUNT; link_class++) {
        int owners =
            link_class == LINK_LEAF_OUT || link_class == LINK_LEAF_IN ? fabric->leaves : fabric->nodes;
        fabric->first[link_class + 1] = fabric->first[link_class] + owners * fabric->per_node[link_class];
    }
    fabric->capacity = ARENA_NEW(arena, double, fabric->first[LINK_CLASS_COUNT]);
    fabric->degraded_to = ARENA_NEW(arena, double, fabric->first[LINK_CLASS_COUNT]);
    fabric->load_index = ARENA_NEW(arena, int, fabric->first[LINK_CLASS_COUNT]);
    fabric->sorted_gpus = ARENA_NEW(arena, int, fabric->nodes * fabric->gpus_per_node);
}

/* Gives one capacity to every link of the classes `from` to `to`. */
static void fill(Fabric *fabric, LinkClass from, LinkClass to, double capacity) {
    for (int link = fabric->first[from]; link < fabric->first[to + 1]; link++) {
        fabric->capacity[link] = capacity;
    }
}

/* Repeats the first node's capacities on the other nodes. */
static void repeat_first_node(Fabric *fabric, LinkClass link_class) {
    int per_node = fabric->per_node[link_class];
    for (int link = fabric->first[link_class] + per_node; link < fabric->first[link_class + 1]; link++) {
        fabric->capacity[link] = fabric->capacity[link - per_node];
    }
}

static void size_peer_links(const Cluster *cluster, Fabric *fabric) {
    double rate = cluster->gpu.peer_bytes_per_s * fabric->peer.efficiency * fabric->tuning.local_bandwidth;
    fill(fabric, LINK_PEER_OUT, LINK_PEER_IN, rate);
    fill(fabric, LINK_TORUS, LINK_TORUS, rate / at_least(fabric->torus.axes, 1));
    for (int i = 0; fabric->mesh && i < fabric->gpus_per_node * fabric->gpus_per_node; i++) {
        MeshEdge edge = fabric->mesh[i];
        if (edge.width > 0) {
            fabric->capacity[wiring_link(fabric, LINK_MESH, 0, edge.link)] =
                rate * edge.width / fabric->mesh_cables;
        }
    }
    repeat_first_node(fabric, LINK_MESH);
    for (int i = 0; cluster->interconnect != INTERCONNECT_PCIE && i < cluster->other_gpus.count; i++) {
        const OtherGpus *other = &cluster->other_gpus.items[i];
        double factor = other->device.peer_bytes_per_s / cluster->gpu.peer_bytes_per_s;
        /* A faster GPU gains nothing from slower peers. */
        for (int gpu = other->first; factor > 0 && factor < 1 && gpu < other->first + other->count; gpu++) {
            fabric_degrade(fabric, gpu, DEGRADE_PEER_LINKS, factor);
        }
    }
}

static double copy_rate(const LinkType *link) {
    return link->achievable_bytes_per_s > 0 ? link->achievable_bytes_per_s
                                            : link->bytes_per_s * COPY_EFFICIENCY;
}

/* The rate of the catalogue's link for this generation, doubled or halved for each generation beyond
 * those that it lists. */
static bool generation_rate(Arena *arena, const LinkCatalog *catalog, bool socket, int generation,
                            double *rate, Error *error) {
    int newest = socket ? 5 : 6;
    int listed = generation > newest ? newest : at_least(generation, 3);
    const char *name =
        socket ? arena_format(arena, "socket-gen%d", listed) : arena_format(arena, "pcie%d-x16", listed);
    const LinkType *link = link_catalog_link(catalog, name);
    if (!link) {
        return error_system(error, "the link catalogue has no '%s'", name);
    }
    *rate = ldexp(socket ? link->bytes_per_s : copy_rate(link), generation - listed);
    return true;
}

/* `slot_rate` receives what a full slot carries, which also bounds a NIC. */
static bool size_host_links(Arena *arena, const Cluster *cluster, const LinkCatalog *catalog, Fabric *fabric,
                            double *slot_rate, Error *error) {
    const PcieSpec *pcie = &cluster->pcie;
    int generation = pcie->generation > 0 ? pcie->generation : 5;
    double socket_rate = 0;
    if (!generation_rate(arena, catalog, false, generation, slot_rate, error) ||
        !generation_rate(arena, catalog, true, generation, &socket_rate, error)) {
        return false;
    }
    const LinkType *named = link_catalog_link(catalog, pcie->link);
    if (pcie->link && !named && !cluster->gpu.unified_memory) {
        return key_unknown(error, &pcie->origin, "link", "unknown link '%s'; `rigsim list links` names them",
                           pcie->link);
    }
    bool joins_gpus = cluster->interconnect == INTERCONNECT_PCIE || fabric->bridged_cards > 0;
    double tuning = joins_gpus ? fabric->tuning.local_bandwidth : 1;
    for (int slot = 0; slot < fabric->per_node[LINK_PCIE_OUT]; slot++) {
        int lanes =
            pcie->lanes.count > 0 ? pcie->lanes.items[slot < pcie->lanes.count ? slot : 0] : FULL_LANES;
        double rate = named ? copy_rate(named) : *slot_rate * lanes / FULL_LANES;
        rate = cluster->gpu.unified_memory ? cluster->gpu.memory_bytes_per_s : rate;
        fabric->capacity[wiring_link(fabric, LINK_PCIE_OUT, 0, slot)] = rate * tuning;
        fabric->capacity[wiring_link(fabric, LINK_PCIE_IN, 0, slot)] = rate * tuning;
    }
    repeat_first_node(fabric, LINK_PCIE_OUT);
    repeat_first_node(fabric, LINK_PCIE_IN);
    fill(fabric, LINK_UPLINK_OUT, LINK_UPLINK_IN, (named ? copy_rate(named) : *slot_rate) * tuning);
    fill(fabric, LINK_SOCKET, LINK_SOCKET, socket_rate * tuning);
    fill(fabric, LINK_RELAY, LINK_RELAY, pcie->relay_bytes_per_s * tuning);
    fill(fabric, LINK_HOST_MEMORY, LINK_HOST_MEMORY, cluster->host.memory_bytes_per_s);
    fill(fabric, LINK_CORES, LINK_CORES, cluster->host.cpu_cores);
    fill(fabric, LINK_STORAGE, LINK_STORAGE, cluster->host.storage_bytes_per_s);
    if (named && copy_rate(named) > *slot_rate) {
        *slot_rate = copy_rate(named);
    }
    return true;
}

static void size_network_links(const Cluster *cluster, double slot_rate, Fabric *fabric) {
    const NetworkSpec *network = &cluster->network;
    double nic_rate = network->bytes_per_s * fabric->network.efficiency * fabric->tuning.network_bandwidth;
    double fed_rate = fabric->nics_on_device ? nic_rate : fmin(nic_rate, slot_rate);
    fill(fabric, LINK_NIC_OUT, LINK_NIC_IN, fed_rate * fabric->nics_per_rail);
    if (fabric->per_node[LINK_LEAF_OUT] > 0) {
        int rails = network->topology == TOPOLOGY_RAIL ? 1 : fabric->per_node[LINK_NIC_OUT];
        double uplinks = fabric->nics_per_rail * rails * fabric->nodes_per_leaf / network->oversubscription;
        fill(fabric, LINK_LEAF_OUT, LINK_LEAF_IN, uplinks * nic_rate);
        fabric->hashed_uplinks = network->routing == ROUTING_ECMP ? uplinks : 0;
    }
}

/* GPUDirect RDMA, which NCCL by default uses only beneath a PCIe switch. GPU boards have those for their
 * NICs. */
static bool reaches_nics_directly(const Cluster *cluster) {
    const PcieSpec *pcie = &cluster->pcie;
    bool cards =
        cluster->interconnect == INTERCONNECT_PCIE || interconnect_bridged_cards(cluster->interconnect) > 0;
    return pcie->p2p && (!cards || pcie->gpus_per_switch > 1 || pcie->p2p_level == P2P_SYSTEM);
}

bool fabric_build_from(Arena *arena, const Cluster *cluster, const LinkCatalog *catalog, Fabric **fabric,
                       Error *error) {
    Fabric *built = ARENA_NEW(arena, Fabric, 1);
    bool tcp = cluster->network.type == NETWORK_ETHERNET;
    *built = (Fabric){
        .interconnect = cluster->interconnect,
        .network_type = cluster->network.type,
        .nodes = cluster->nodes,
        .gpus_per_node = cluster->gpus_per_node,
        .bridged_cards = interconnect_bridged_cards(cluster->interconnect),
        .p2p = cluster->pcie.p2p,
        .p2p_across_host = cluster->pcie.p2p && cluster->pcie.p2p_level == P2P_SYSTEM,
        .socket_threads = at_least(cluster->network.socket_threads, 1),
        .unified_memory = cluster->gpu.unified_memory,
        .nics_on_device = cluster->interconnect == INTERCONNECT_ROCE_MESH && !tcp,
        .nics_per_rail = (double)at_least(cluster->network.nics_per_node, 1) / board_rails(cluster),
        .compute_units = cluster->gpu.compute_units,
        .memory_bytes_per_s = cluster->gpu.memory_bytes_per_s,
        .tuning = {.local_bandwidth = or_one(cluster->tuning.local_bandwidth),
                   .local_latency = or_one(cluster->tuning.local_latency),
                   .network_bandwidth = or_one(cluster->tuning.network_bandwidth),
                   .network_latency = or_one(cluster->tuning.network_latency)},
    };
    built->network_staged = tcp || (!reaches_nics_directly(cluster) && !built->nics_on_device);
    if (!choose_transports(cluster, catalog, built, error) ||
        !wire_peers(arena, cluster, catalog, built, error)) {
        return false;
    }
    if (cluster->interconnect == INTERCONNECT_TORUS) {
        /* Slices talk through their own runtime, which opens enough streams to fill the NICs. */
        built->network.thread_bytes_per_s = 0;
    }
    place_slots(arena, cluster, built);
    place_nodes(arena, cluster, built);
    number_links(arena, built);
    double slot_rate = 0;
    if (!size_host_links(arena, cluster, catalog, built, &slot_rate, error)) {
        return false;
    }
    size_peer_links(cluster, built);
    size_network_links(cluster, slot_rate, built);
    *fabric = built;
    return true;
}

bool fabric_build(Arena *arena, const Cluster *cluster, Fabric **fabric, Error *error) {
    return fabric_build_from(arena, cluster, cluster->link_catalog, fabric, error);
}
