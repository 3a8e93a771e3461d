/* The keys of `cluster`, and writing them back. */
#include "topologies/cluster_parts.h"

const char *const interconnect_names[] = {"nvswitch", "nvlink-mesh", "nvlink-cube", "nvlink-pairs", "pcie",
                                          "xgmi",     "roce-mesh",   "torus",       "nvlink-quads", NULL};
const char *const network_type_names[] = {"infiniband", "roce", "efa", "omnipath", "ethernet", NULL};
const char *const topology_names[] = {"rail", "fat-tree", "single-switch", NULL};
static const char *const routing_names[] = {"adaptive", "ecmp", NULL};
static const char *const placement_names[] = {"packed", "scattered", NULL};
static const char *const p2p_level_names[] = {"switch", "system", NULL};

#define LIMIT_SLOTS 16384

static const Key pcie_rows[] = {
    {KEY("generation", KEY_INT, PcieSpec, generation), .help = "PCIe generation of the slots.", .minimum = 3,
     .maximum = 6},
    {KEY("lanes", KEY_INTS, PcieSpec, lanes), .help = "Lanes of every slot, or a list by slot.", .minimum = 1,
     .maximum = 16},
    {KEY("p2p", KEY_BOOL, PcieSpec, p2p),
     .help = "Whether GPUs copy to each other directly, and not through host memory."},
    {KEY("p2p_level", KEY_CHOICE, PcieSpec, p2p_level), .choices = p2p_level_names,
     .help =
         "Where NCCL copies directly: beneath a PCIe switch (its default for over two GPUs), or anywhere."},
    {KEY("relay_bandwidth", KEY_NUMBER, PcieSpec, relay_bytes_per_s), .minimum = 1e8, .maximum = 1e14,
     .unit = UNIT_BYTES_PER_S,
     .help = "What the host relays between all its GPUs together; by default what its memory allows."},
    {KEY("gpus_per_switch", KEY_INT, PcieSpec, gpus_per_switch),
     .help = "Slots that share one uplink to the CPU.", .minimum = 1, .maximum = 32},
    {KEY("sockets", KEY_INT, PcieSpec, sockets), .help = "CPU sockets that the slots are spread over.",
     .minimum = 1, .maximum = LIMIT_SLOTS},
    {KEY("link", KEY_TEXT, PcieSpec, link),
     .help = "A link that replaces generation and lanes, such as thunderbolt5."},
};
const KeyTable pcie_keys = KEY_TABLE(PcieSpec, pcie_rows);

static const Key network_rows[] = {
    {KEY("type", KEY_CHOICE, NetworkSpec, type),
     .help = "The kind of network; ethernet is TCP through the host, the others are RDMA.",
     .choices = network_type_names},
    {KEY("speed", KEY_NUMBER, NetworkSpec, bytes_per_s), .help = "Nominal speed of one NIC.",
     .minimum = 1.25e5, .maximum = 1.25e13, .unit = UNIT_BYTES_PER_S},
    {KEY("nics_per_node", KEY_INT, NetworkSpec, nics_per_node), .help = "NICs that a whole node has.",
     .minimum = 1, .maximum = LIMIT_SLOTS},
    {KEY("topology", KEY_CHOICE, NetworkSpec, topology), .help = "How the NICs are joined by switches.",
     .choices = topology_names},
    {KEY("nodes_per_leaf", KEY_INT, NetworkSpec, nodes_per_leaf), .help = "Nodes that share a leaf switch.",
     .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS},
    {KEY("oversubscription", KEY_NUMBER, NetworkSpec, oversubscription),
     .help = "A leaf's bandwidth to its nodes over that to the spine.", .minimum = 1, .maximum = 1024},
    {KEY("routing", KEY_CHOICE, NetworkSpec, routing), .choices = routing_names,
     .help =
         "Whether traffic spreads over a leaf's uplinks (adaptive), or each flow is hashed to one (ecmp)."},
    {KEY("socket_threads", KEY_INT, NetworkSpec, socket_threads), .minimum = 1, .maximum = 16,
     .help =
         "Threads for each TCP connection, as NCCL_SOCKET_NTHREADS sets them; by default 1, or 2 at AWS."},
};
const KeyTable network_keys = KEY_TABLE(NetworkSpec, network_rows);

static const Key host_rows[] = {
    {KEY("cpu_cores", KEY_INT, HostSpec, cpu_cores), .help = "Physical CPU cores in a node.", .minimum = 1,
     .maximum = 1e6},
    {KEY("core_speed", KEY_NUMBER, HostSpec, core_speed), .minimum = 0.05, .maximum = 20,
     .help = "One core's speed over that of an EPYC 7742's, for reinforcement learning; 1.74 in a desktop."},
    {KEY("memory", KEY_NUMBER, HostSpec, memory_bytes), .help = "RAM in a node.", .minimum = 256 * MIB,
     .maximum = 1e16, .unit = UNIT_BYTES},
    {KEY("memory_bandwidth", KEY_NUMBER, HostSpec, memory_bytes_per_s),
     .help = "Peak bandwidth of a node's RAM, over all sockets.", .minimum = 1e9, .maximum = 1e16,
     .unit = UNIT_BYTES_PER_S},
    {KEY("storage", KEY_NUMBER, HostSpec, storage_bytes_per_s), .help = "How fast a node reads its storage.",
     .minimum = 1e5, .maximum = 1e14, .unit = UNIT_BYTES_PER_S},
};
const KeyTable host_keys = KEY_TABLE(HostSpec, host_rows);

static const Key other_rows[] = {
    {KEY("gpu", KEY_TREE, OtherGpusSpec, gpu), .help = "Their name, or a mapping as for cluster.gpu.",
     .section = &device_keys},
    {KEY("count", KEY_INT, OtherGpusSpec, count), .help = "How many there are; 1 by default.", .minimum = 1,
     .maximum = CLUSTER_LIMIT_GPUS},
    {KEY("first", KEY_INT, OtherGpusSpec, first),
     .help = "The number of the first one, from 0; by default they are the last GPUs.", .minimum = 0,
     .maximum = CLUSTER_LIMIT_GPUS},
};
static const KeyTable other_keys = KEY_TABLE(OtherGpusSpec, other_rows);

static const Key rows[] = {
    {KEY("system", KEY_TEXT, Cluster, system), .help = "A catalogue system, which the other keys change."},
    {KEY("gpu", KEY_TREE, Cluster, gpu_node), .help = "A catalogue name, or a mapping of figures.",
     .section = &device_keys},
    {KEY("gpus", KEY_INT, Cluster, gpus_asked), .help = "GPUs in all, filling their usual nodes.",
     .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS},
    {KEY("nodes", KEY_INT, Cluster, nodes), .help = "Machines in the cluster.", .minimum = 1,
     .maximum = CLUSTER_LIMIT_GPUS},
    {KEY("gpus_per_node", KEY_INT, Cluster, gpus_per_node),
     .help = "GPUs in each node; fewer than its board holds fill the first slots.", .minimum = 1,
     .maximum = LIMIT_SLOTS},
    {KEY("slots_per_node", KEY_INT, Cluster, slots_per_node), .help = "GPUs that a node's board could hold.",
     .minimum = 1, .maximum = LIMIT_SLOTS},
    {KEY("interconnect", KEY_CHOICE, Cluster, interconnect), .help = "What joins the GPUs of a node.",
     .choices = interconnect_names},
    {KEY("nvlinks", KEY_INT, Cluster, nvlinks), .minimum = 1, .maximum = 128,
     .help = "NVLinks between two GPUs, as in NV8 from nvidia-smi topo -m; by default all that they have."},
    {KEY("placement", KEY_CHOICE, Cluster, placement), .choices = placement_names,
     .help =
         "Whether nodes take their ranks leaf by leaf (packed), or in a seeded random order (scattered)."},
    {KEY("pcie", KEY_SECTION, Cluster, pcie), .help = "How GPUs reach their host.", .section = &pcie_keys},
    {KEY("network", KEY_SECTION, Cluster, network), .help = "What joins the nodes.",
     .section = &network_keys},
    {KEY("host", KEY_SECTION, Cluster, host), .help = "A node's CPUs, RAM and storage.",
     .section = &host_keys},
    {KEY("other_gpus", KEY_SECTIONS, Cluster, other_gpu_specs),
     .help = "GPUs of other kinds that replace some of the cluster's.", .section = &other_keys},
    {KEY("tuning", KEY_SECTION, Cluster, tuning), .help = "Corrections to the catalogue's links.",
     .section = &link_tuning_keys},
};
const KeyTable cluster_keys = {rows, COUNT_OF(rows), offsetof(Cluster, gpu)};

const Node *cluster_write(Arena *arena, const Cluster *cluster) {
    Cluster plain = *cluster;
    plain.gpu_node = device_write(arena, &cluster->gpu);
    plain.gpus_asked = 0;
    OtherGpusSpec *others = ARENA_NEW(arena, OtherGpusSpec, cluster->other_gpus.count);
    for (int i = 0; i < cluster->other_gpus.count; i++) {
        const OtherGpus *other = &cluster->other_gpus.items[i];
        others[i] = (OtherGpusSpec){
            .gpu = device_write(arena, &other->device), .count = other->count, .first = other->first};
    }
    plain.other_gpu_specs = (SpecList){others, cluster->other_gpus.count};
    const Node *written = keys_write(arena, &cluster_keys, &plain);

    /* Defaults that play no part are left out, or reading them back would remark on each. */
    if (cluster->nodes == 1 && !GIVEN(cluster, network)) {
        written = tree_set(arena, written, "network", NULL);
    }
    if (cluster->network.type != NETWORK_ETHERNET && !GIVEN(&cluster->network, socket_threads)) {
        written = tree_set(arena, written, "network.socket_threads", NULL);
    }
    if (!cluster->pcie.p2p && !GIVEN(&cluster->pcie, p2p_level)) {
        written = tree_set(arena, written, "pcie.p2p_level", NULL);
    }
    if (!GIVEN(&cluster->host, core_speed)) {
        written = tree_set(arena, written, "host.core_speed", NULL);
    }
    if (cluster->gpu.unified_memory && !GIVEN(cluster, pcie)) {
        written = tree_set(arena, written, "pcie", NULL);
    } else if (cluster->pcie.link) {
        written = tree_set(arena, tree_set(arena, written, "pcie.generation", NULL), "pcie.lanes", NULL);
    }
    return written;
}
