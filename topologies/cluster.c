/* Reading a cluster: its GPUs, how many a node holds, and the board that they sit on. */
#include <math.h>
#include <string.h>

#include "sim/base/names.h"
#include "topologies/cluster_parts.h"

#define LIMIT_OTHER_GPU_ENTRIES 64

static const char *subpath(Arena *arena, const Origin *origin, const char *key) {
    return origin->path ? arena_format(arena, "%s.%s", origin->path, key) : key;
}

static bool read_system(Arena *arena, Cluster *cluster, System *system, Error *error) {
    const char *name = entries_resolve(arena, ENTRIES_SYSTEMS, cluster->system);
    if (!name) {
        Strings names = {0};
        entries_names(arena, ENTRIES_SYSTEMS, true, &names);
        return key_unknown(error, &cluster->origin, "system",
                           "unknown system '%s'; %s ('rigsim list systems' shows them all)", cluster->system,
                           names_suggest(arena, cluster->system, names.items, names.count));
    }
    cluster->system = name;
    return system_load(arena, name, system, error);
}

static bool read_gpu(Arena *arena, const System *system, Cluster *cluster, Error *error) {
    const Node *node = cluster->gpu_node;
    if (!node && !system) {
        return key_error(error, &cluster->origin, "gpu",
                         "missing; name a GPU (gpu: h100) or a system (system: dgx-h100)");
    }
    if (!node) {
        return device_load(arena, system->gpu, &cluster->gpu, error);
    }
    if (system && node->kind == NODE_MAP && !tree_get(node, "base") &&
        !(tree_get(node, "memory") && tree_get(node, "memory_bandwidth") && tree_get(node, "flops"))) {
        /* Too little for a new device, so it changes the system's own. */
        node = tree_set(arena, node, "base", tree_scalar(arena, system->gpu, true));
    }
    return device_read(arena, node, subpath(arena, &cluster->origin, "gpu"), &cluster->gpu, error);
}

/* Any two of gpus, nodes and gpus_per_node settle the third. Nodes are full unless something says not. */
static bool count_gpus(Arena *arena, const System *system, Cluster *cluster, Error *error) {
    const Origin *origin = &cluster->origin;
    int asked = cluster->gpus_asked;
    if (!cluster->gpus_per_node && asked && cluster->nodes) {
        cluster->gpus_per_node = (asked + cluster->nodes - 1) / cluster->nodes;
    } else if (!cluster->gpus_per_node && system) {
        cluster->gpus_per_node = asked && asked < system->gpus ? asked : system->gpus;
    } else if (!cluster->gpus_per_node) {
        bool wired = GIVEN(cluster, interconnect);
        int gpus = asked ? asked : cluster->nodes || wired ? 8 : 1;
        if (!board_usual_gpus(arena, &cluster->gpu, wired ? &cluster->interconnect : NULL, gpus,
                              &cluster->gpus_per_node, error)) {
            return false;
        }
    }
    if (!cluster->nodes) {
        cluster->nodes = 1;
        if (asked > cluster->gpus_per_node &&
            !cluster_count_nodes(tree_get(origin->node, "gpus"), subpath(arena, origin, "gpus"),
                                 &cluster->gpu, asked, cluster->gpus_per_node, &cluster->nodes, error)) {
            return false;
        }
    }
    double gpus = (double)cluster->nodes * cluster->gpus_per_node;
    if (gpus > CLUSTER_LIMIT_GPUS) {
        return key_error(error, origin, "nodes", "%d nodes of %d make %.0f GPUs; the limit is %d",
                         cluster->nodes, cluster->gpus_per_node, gpus, CLUSTER_LIMIT_GPUS);
    }
    if (asked && asked != (int)gpus) {
        return key_error(error, origin, "gpus", "is %d, but %d × %d GPUs a node is %.0f; change one of them",
                         asked, cluster->nodes, cluster->gpus_per_node, gpus);
    }
    return true;
}

static bool refuse_interconnect(Arena *arena, const Cluster *cluster, const Device *device, Error *error) {
    const char *choices = NULL;
    for (Interconnect other = 0; interconnect_names[other]; other++) {
        Board board;
        if (!board_choose(arena, device, &other, 1, &board, error)) {
            return false;
        }
        if (board.slots) {
            choices = choices ? arena_format(arena, "%s or %s", choices, interconnect_names[other])
                              : interconnect_names[other];
        }
    }
    const char *advice = "";
    if (device->custom && !device->peer_link) {
        advice = ", or give the GPU a peer_bandwidth";
    } else if (cluster->interconnect <= INTERCONNECT_NVLINK_CUBE &&
               (!device->peer_link || device_takes_bridge(device))) {
        advice = ", or choose an SXM part such as h100-sxm";
    }
    return key_error(error, &cluster->origin, "interconnect",
                     "the %s cannot be joined by %s; set interconnect to %s%s", device->label,
                     interconnect_names[cluster->interconnect], choices, advice);
}

static bool choose_board(Arena *arena, const System *system, Cluster *cluster, Board *board, Error *error) {
    bool wired = GIVEN(cluster, interconnect) || system;
    if (system && !GIVEN(cluster, interconnect)) {
        cluster->interconnect = system->board.interconnect;
    }
    /* A four-way bridge is a mesh, and nvidia-smi shows it as one. */
    if (cluster->interconnect == INTERCONNECT_NVLINK_MESH && cluster->gpu.bridged_cards > 2) {
        cluster->interconnect = INTERCONNECT_NVLINK_QUADS;
    }
    if (!wired && cluster->nvlinks > 0 && cluster->gpus_per_node > 1) {
        if (!cluster_wire_by_nvlinks(cluster, error)) {
            return false;
        }
        wired = true;
    }
    int slots = cluster->slots_per_node ? cluster->slots_per_node : cluster->gpus_per_node;
    if (!board_choose(arena, &cluster->gpu, wired ? &cluster->interconnect : NULL, slots, board, error)) {
        return false;
    }
    if (!board->slots) {
        return refuse_interconnect(arena, cluster, &cluster->gpu, error);
    }
    if (!wired) {
        cluster->interconnect = board->interconnect;
    }
    if (system) {
        /* A system that is given other links keeps its host and network, on the board that has them. */
        Board usual = *board;
        *board = system->board;
        if (cluster->interconnect != board->interconnect && cluster->interconnect == usual.interconnect &&
            usual.interconnect != INTERCONNECT_PCIE) {
            board->label = usual.label;
            board->interconnect = usual.interconnect;
            board->slots = usual.slots;
            board->largest = usual.largest;
        }
    }
    return true;
}

static bool count_slots(const Board *board, Cluster *cluster, Error *error) {
    const Origin *origin = &cluster->origin;
    bool sliced = board->interconnect == INTERCONNECT_TORUS;
    if (cluster->gpus_per_node > board->largest) {
        return key_error(
            error, origin, "gpus_per_node", "%d is more than the %s holds; use at most %d and add nodes%s",
            cluster->gpus_per_node, board->label, board->largest,
            board->interconnect == INTERCONNECT_NVLINK_MESH ? ", or change the interconnect" : "");
    }
    int least = sliced || cluster->gpus_per_node > board->slots ? cluster->gpus_per_node : board->slots;
    int most = board->largest;
    if (!cluster->slots_per_node) {
        cluster->slots_per_node = least;
    }
    if (board->interconnect == INTERCONNECT_PCIE || board->interconnect == INTERCONNECT_NVSWITCH) {
        least = cluster->gpus_per_node;
    }
    if (cluster->slots_per_node < least || cluster->slots_per_node > most) {
        return key_error(error, origin, "slots_per_node",
                         "with %d GPUs a node the %s has %d to %d slots, not %d; remove this key",
                         cluster->gpus_per_node, board->label, least, most, cluster->slots_per_node);
    }
    return true;
}

static bool check_other_gpus(Arena *arena, const Cluster *cluster, const OtherGpusSpec *spec,
                             const OtherGpus *other, Error *error) {
    if (other->first + other->count > cluster_gpus(cluster)) {
        return key_error(error, &spec->origin, "first", "GPUs %d to %d do not exist; the last is number %d",
                         other->first, other->first + other->count - 1, cluster_gpus(cluster) - 1);
    }
    for (int i = 0; i < cluster->other_gpus.count; i++) {
        const OtherGpus *earlier = &cluster->other_gpus.items[i];
        if (other->first < earlier->first + earlier->count && earlier->first < other->first + other->count) {
            return key_error(error, &spec->origin, "first",
                             "overlaps an earlier entry, which has GPUs %d to %d; give each its own 'first'",
                             earlier->first, earlier->first + earlier->count - 1);
        }
    }
    if (strcmp(other->device.vendor, cluster->gpu.vendor) != 0) {
        return key_error(error, &spec->origin, "gpu",
                         "the %s and the %s share no collective library; mix devices of one vendor",
                         other->device.label, cluster->gpu.label);
    }
    Board board;
    return board_choose(arena, &other->device, &cluster->interconnect, 1, &board, error) &&
           (board.slots || refuse_interconnect(arena, cluster, &other->device, error));
}

static bool read_other_gpus(Arena *arena, Cluster *cluster, Error *error) {
    OtherGpusSpec *specs = cluster->other_gpu_specs.items;
    int entries = cluster->other_gpu_specs.count;
    if (entries > LIMIT_OTHER_GPU_ENTRIES) {
        return key_error(error, &cluster->origin, "other_gpus", "has %d entries; the limit is %d", entries,
                         LIMIT_OTHER_GPU_ENTRIES);
    }
    int replaced = 0;
    int next = cluster_gpus(cluster);
    for (int i = 0; i < entries; i++) {
        specs[i].count = specs[i].count ? specs[i].count : 1;
        replaced += specs[i].count;
        next -= GIVEN(&specs[i], first) ? 0 : specs[i].count;
    }
    if (replaced >= cluster_gpus(cluster)) {
        return key_error(error, &cluster->origin, "other_gpus",
                         "replaces %d of %d GPUs and leaves no %s; count them in gpus_per_node too", replaced,
                         cluster_gpus(cluster), cluster->gpu.label);
    }
    for (int i = 0; i < entries; i++) {
        const OtherGpusSpec *spec = &specs[i];
        OtherGpus other = {.first = GIVEN(spec, first) ? spec->first : next, .count = spec->count};
        next += GIVEN(spec, first) ? 0 : spec->count;
        if (!spec->gpu) {
            return key_error(error, &spec->origin, "gpu", "missing; write {gpu: rtx-3090, count: 2}");
        }
        if (!device_read(arena, spec->gpu, subpath(arena, &spec->origin, "gpu"), &other.device, error) ||
            !check_other_gpus(arena, cluster, spec, &other, error)) {
            return false;
        }
        ARRAY_PUSH(arena, &cluster->other_gpus, other);
    }
    return true;
}

static NodeCosts node_costs(Arena *arena, const Board *board, const System *system, const Cluster *cluster) {
    double boards = ceil((double)cluster->slots_per_node / board->slots);
    NodeCosts costs = {.system_price = price_unknown(),
                       .system_rent = price_unknown(),
                       .rest_price = {board->rest_price_usd * boards, "undated", "estimate"},
                       .rest_power_w = board->rest_power_w * boards};
    if (system && strcmp(cluster->gpu.name, system->gpu) == 0 && cluster->gpus_per_node == system->gpus &&
        cluster->other_gpus.count == 0) {
        costs.system_price = device_price_as_changed(arena, &cluster->gpu, system->price);
        costs.system_rent = device_price_as_changed(arena, &cluster->gpu, system->rent);
        costs.system_power_w = system->power_w;
    }
    return costs;
}

bool cluster_read(Arena *arena, const Node *node, const char *path, Cluster *cluster, Notes *assumptions,
                  Notes *notes, Error *error) {
    LinkCatalog *links = ARENA_NEW(arena, LinkCatalog, 1);
    *cluster = (Cluster){
        .link_catalog = links,
        .tuning = {.local_bandwidth = 1, .local_latency = 1, .network_bandwidth = 1, .network_latency = 1}};
    const Node *mapping = NULL;
    System named;
    Board board;
    if (!link_catalog_load(arena, links, error) || !cluster_expand(arena, node, path, &mapping, error) ||
        !keys_read(arena, &cluster_keys, mapping, path, cluster, error) ||
        (cluster->system && !read_system(arena, cluster, &named, error))) {
        return false;
    }
    const System *system = cluster->system ? &named : NULL;
    if (!read_gpu(arena, system, cluster, error) || !count_gpus(arena, system, cluster, error) ||
        !choose_board(arena, system, cluster, &board, error) || !count_slots(&board, cluster, error) ||
        !read_other_gpus(arena, cluster, error) || !cluster_fill_node(arena, &board, cluster, notes, error)) {
        return false;
    }
    cluster_apply_nvlinks(arena, cluster, notes);
    cluster->costs = node_costs(arena, &board, system, cluster);
    cluster_describe(arena, &board, system, cluster, assumptions, notes);
    return true;
}

const Device *cluster_kind_device(const Cluster *cluster, int kind) {
    return kind == 0 ? &cluster->gpu : &cluster->other_gpus.items[kind - 1].device;
}

int cluster_kind_gpus(const Cluster *cluster, int kind) {
    int usual = cluster_gpus(cluster);
    for (int i = 0; i < cluster->other_gpus.count; i++) {
        usual -= cluster->other_gpus.items[i].count;
    }
    return kind == 0 ? usual : cluster->other_gpus.items[kind - 1].count;
}

int cluster_kind_of(const Cluster *cluster, int gpu) {
    for (int i = 0; i < cluster->other_gpus.count; i++) {
        const OtherGpus *other = &cluster->other_gpus.items[i];
        if (gpu >= other->first && gpu < other->first + other->count) {
            return i + 1;
        }
    }
    return 0;
}

const Device *cluster_device(const Cluster *cluster, int gpu) {
    return cluster_kind_device(cluster, cluster_kind_of(cluster, gpu));
}
