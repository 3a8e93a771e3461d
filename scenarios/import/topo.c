/* The node that a topology matrix shows, as cluster keys. */
#include <stdlib.h>
#include <string.h>

#include "scenarios/import/formats.h"
#include "scenarios/import/topo_matrix.h"

#define LIMIT_CPUS 65536
#define MOST_LINKS_TO_A_MESH_PEER 6 /* a switchless H100 board splits 18 links among three peers */
#define MOST_LINKS_IN_A_BRIDGE 12

/* The extremes over all GPUs. */
typedef struct {
    int fewest_peers, most_peers;
    int fewest_links, most_links; /* to one NVLink peer */
} Wiring;

static int peers(const TopoMatrix *matrix, int gpu, TopoPath path) {
    int count = 0;
    for (int other = 0; other < matrix->gpus; other++) {
        count += matrix->cells[gpu][other].path == path;
    }
    return count;
}

static void widen(int *least, int *most, int value) {
    *least = value < *least ? value : *least;
    *most = value > *most ? value : *most;
}

static Wiring survey(const TopoMatrix *matrix) {
    Wiring wiring = {.fewest_peers = matrix->gpus, .fewest_links = TOPO_LIMIT_DEVICES};
    for (int gpu = 0; gpu < matrix->gpus; gpu++) {
        widen(&wiring.fewest_peers, &wiring.most_peers, peers(matrix, gpu, TOPO_NVLINK));
        for (int other = 0; other < gpu; other++) {
            if (matrix->cells[gpu][other].nvlinks) {
                widen(&wiring.fewest_links, &wiring.most_links, matrix->cells[gpu][other].nvlinks);
            }
        }
    }
    return wiring;
}

static void note_pairs(Arena *arena, const TopoMatrix *matrix, Import *import) {
    bool neighbours = true;
    for (int gpu = 0; gpu < matrix->gpus; gpu++) {
        neighbours = neighbours && matrix->cells[gpu][gpu ^ 1].nvlinks;
    }
    if (!neighbours) {
        strings_add(arena, &import->remarks,
                    "The bridged GPUs are not numbered side by side. They are simulated so; "
                    "CUDA_VISIBLE_DEVICES gives a real job that order.");
    }
}

static void note_lost_links(Arena *arena, const TopoMatrix *matrix, Import *import) {
    int linked = 0;
    for (int gpu = 0; gpu < matrix->gpus; gpu++) {
        linked += peers(matrix, gpu, TOPO_NVLINK) > 0;
    }
    strings_add(
        arena, &import->unmodelled,
        "NVLink on %d of the %d GPUs, wired like no known board (the node is simulated on PCIe, since the "
        "slowest link paces a job; with every card bridged it would be nvlink-pairs)",
        linked, matrix->gpus);
}

static const char *interconnect(Arena *arena, const TopoMatrix *matrix, Wiring wiring, Import *import) {
    bool complete = wiring.fewest_peers == matrix->gpus - 1;
    if (!wiring.most_peers) {
        return "pcie";
    }
    if (matrix->gpus > 4 && wiring.fewest_peers == 3 && wiring.most_peers == 3) {
        return "nvlink-quads";
    }
    if (wiring.fewest_peers == 1 && wiring.most_peers == 1 &&
        (matrix->gpus > 2 || wiring.most_links <= MOST_LINKS_IN_A_BRIDGE)) {
        note_pairs(arena, matrix, import);
        return "nvlink-pairs";
    }
    if (complete && (wiring.fewest_links == wiring.most_links || wiring.fewest_links > 2)) {
        return matrix->gpus <= 4 && wiring.most_links <= MOST_LINKS_TO_A_MESH_PEER ? "nvlink-mesh"
                                                                                   : "nvswitch";
    }
    if (wiring.most_links <= 2 && (matrix->gpus == 8 ? wiring.fewest_peers == 4 && wiring.most_peers == 4
                                                     : complete && matrix->gpus <= 4)) {
        return "nvlink-cube";
    }
    note_lost_links(arena, matrix, import);
    return "pcie";
}

/* Two linked GPUs may be bridged cards or a part of a board. The GPU's name and the count settle which. */
static void put_links(Arena *arena, const TopoMatrix *matrix, Wiring wiring, const char *fabric,
                      Import *import) {
    bool counted = strcmp(fabric, "pcie") != 0 && strcmp(fabric, "nvlink-cube") != 0;
    if (!counted || matrix->gpus > 2) {
        import_put(arena, import, "cluster.interconnect", fabric);
    }
    if (counted) {
        import_put_count(arena, import, "cluster.nvlinks", wiring.fewest_links);
    }
    if (counted && wiring.fewest_links < wiring.most_links) {
        strings_add(arena, &import->unmodelled, "%d to %d NVLinks between GPUs (all are simulated with %d)",
                    wiring.fewest_links, wiring.most_links, wiring.fewest_links);
    }
}

static void ask_for_gpu(Arena *arena, const char *fabric, Wiring wiring, Import *import) {
    bool hopper = wiring.most_links == 18 || (strcmp(fabric, "nvlink-mesh") == 0 && wiring.most_links == 6);
    bool volta = wiring.most_links && (wiring.most_links <= 2 || wiring.most_links == 6);
    bool quads = strcmp(fabric, "nvlink-quads") == 0;
    bool board = strcmp(fabric, "pcie") != 0 && strcmp(fabric, "nvlink-pairs") != 0 && !quads;
    const char *card = quads || wiring.most_links > MOST_LINKS_IN_A_BRIDGE ? "h200-nvl"
                       : wiring.most_links == MOST_LINKS_IN_A_BRIDGE       ? "a100-pcie-80gb"
                       : wiring.most_links                                 ? "3090"
                                                                           : "4090";
    import_ask(arena, import, "cluster.gpu",
               !board                   ? card
               : wiring.most_links == 8 ? "h800"
               : hopper                 ? "h100"
               : volta                  ? "v100"
                                        : "a100",
               "the matrix does not name the GPU; nvidia-smi -L does");
    if (!board) {
        strings_add(arena, &import->remarks,
                    "The matrix does not show the PCIe generation, the lanes or whether "
                    "peer-to-peer works; cluster.pcie takes them.");
    }
}

/* NVLink hides the PCIe path, so a bridged neighbour counts as on the switch when other GPUs are. */
static void read_switches(Arena *arena, const TopoMatrix *matrix, Wiring wiring, Import *import) {
    int fewest = matrix->gpus;
    int most = 0;
    if (wiring.most_peers > 1) {
        return;
    }
    for (int gpu = 0; gpu < matrix->gpus; gpu++) {
        int beside = peers(matrix, gpu, TOPO_SWITCH);
        widen(&fewest, &most, 1 + beside + (beside ? peers(matrix, gpu, TOPO_NVLINK) : 0));
    }
    import_put_count(arena, import, "cluster.pcie.gpus_per_switch", most);
    if (fewest != most) {
        strings_add(arena, &import->unmodelled,
                    "PCIe switches with %d to %d GPUs (all are simulated with %d)", fewest, most, most);
    }
}

/* The cores in a list such as 0-11,24-35, where a second range of equal length holds the second threads. */
static long cores_in(const char *affinity) {
    long total = 0;
    long first_range = 0;
    int ranges = 0;
    for (char *end = NULL; *affinity; affinity = end + (*end == ','), ranges++) {
        long first = strtol(affinity, &end, 10);
        long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (end == affinity || first < 0 || last < first || last >= LIMIT_CPUS) {
            return 0;
        }
        first_range = ranges ? first_range : last - first + 1;
        total += last - first + 1;
    }
    return ranges == 2 && total == 2 * first_range ? first_range : total;
}

static void read_host(Arena *arena, const TopoMatrix *matrix, Import *import) {
    Strings domains = {0};
    bool far = false;
    for (int gpu = 0; gpu < matrix->gpus; gpu++) {
        far = far || peers(matrix, gpu, TOPO_SYSTEM);
        if (matrix->cpu_affinity[gpu]) {
            strings_add(arena, &domains, "%s", matrix->cpu_affinity[gpu]);
        }
    }
    if (far || domains.count) {
        import_put_count(arena, import, "cluster.pcie.sockets", far || domains.count > 1 ? 2 : 1);
    }
    if (domains.count > 2) {
        strings_add(
            arena, &import->remarks,
            "The GPUs sit in %d NUMA nodes, which are taken as two sockets; lscpu shows how many there are.",
            domains.count);
    }
    long cores = 0;
    for (int i = 0; i < domains.count; i++) {
        cores += cores_in(domains.items[i]);
    }
    if (cores) {
        import_put_count(arena, import, "cluster.host.cpu_cores", cores);
        strings_add(arena, &import->remarks,
                    "cpu_cores comes from the GPUs' CPU affinity, which may miss idle NUMA "
                    "nodes or count threads as cores; lscpu shows the true figure.");
    }
}

/* Where some NICs share a switch with a GPU, those carry the training traffic. */
static void read_nics(Arena *arena, const TopoMatrix *matrix, Import *import) {
    int listed = matrix->devices - matrix->gpus;
    int near = 0;
    for (int nic = matrix->gpus; nic < matrix->devices; nic++) {
        bool beside_gpu = false;
        for (int gpu = 0; gpu < matrix->gpus; gpu++) {
            beside_gpu = beside_gpu || matrix->cells[gpu][nic].path == TOPO_SWITCH;
        }
        near += beside_gpu;
    }
    if (!listed) {
        return;
    }
    import_put_count(arena, import, "cluster.network.nics_per_node", near ? near : listed);
    strings_add(arena, &import->remarks,
                "The matrix shows one node, and not the NICs' type or speed. For more nodes, "
                "set cluster.nodes, cluster.network.type and cluster.network.speed.");
    if (near < listed) {
        strings_add(arena, &import->unmodelled, "NICs that share no PCIe switch with a GPU: %d of %d (%s)",
                    listed - near, listed, near ? "they are left out" : "they are simulated beside the GPUs");
    }
}

bool topo_import(Arena *arena, const char *file, const char *text, Import *import, Error *error) {
    TopoMatrix matrix;
    if (!topo_matrix_parse(arena, file, text, &matrix, error)) {
        return false;
    }
    Wiring wiring = survey(&matrix);
    const char *fabric = interconnect(arena, &matrix, wiring, import);
    import->describes_node = true;
    import_put_count(arena, import, "cluster.nodes", import_count(import, "cluster.nodes", 1));
    import_put_count(arena, import, "cluster.gpus_per_node", matrix.gpus);
    if (matrix.gpus > 1) {
        put_links(arena, &matrix, wiring, fabric, import);
        read_switches(arena, &matrix, wiring, import);
    }
    ask_for_gpu(arena, fabric, wiring, import);
    read_host(arena, &matrix, import);
    read_nics(arena, &matrix, import);
    return true;
}
