/* What the files that read a cluster share. */
#ifndef TOPOLOGIES_CLUSTER_PARTS_H
#define TOPOLOGIES_CLUSTER_PARTS_H

#include "topologies/system.h"

/* An entry of `other_gpus`. */
typedef struct {
    Origin origin;
    const Node *gpu;
    int count;
    int first;
} OtherGpusSpec;

/* The nodes of a cluster of `gpus`, or an error at `node` that gives the counts that work. */
bool cluster_count_nodes(const Node *node, const char *path, const Device *device, int gpus,
                         int gpus_per_node, int *nodes, Error *error);
/* Fills in `pcie`, `network` and `host` from the board, under the keys that were given. */
bool cluster_fill_node(Arena *arena, const Board *board, Cluster *cluster, Notes *notes, Error *error);
/* Sets the interconnect on which these GPUs would show `nvlinks` links to a peer. */
bool cluster_wire_by_nvlinks(Cluster *cluster, Error *error);
/* Leaves the GPU that share of its peer bandwidth. */
void cluster_apply_nvlinks(Arena *arena, Cluster *cluster, Notes *notes);
/* Sets the label, and says what was assumed and which keys have no effect. `system` may be NULL. */
void cluster_describe(Arena *arena, const Board *board, const System *system, Cluster *cluster,
                      Notes *assumptions, Notes *notes);

#endif
