/* For tests of links and collectives: a fabric with round constants, and loads by link name. */
#ifndef TESTS_SUPPORT_NETWORK_H
#define TESTS_SUPPORT_NETWORK_H

#include "models/collectives/transfer.h"
#include "tests/support/check.h"

#define GB 1e9
#define US 1e-6

/* `cluster` is YAML, as under a scenario's `cluster` key. */
Cluster cluster_of(Arena *arena, const char *cluster);
/* With the catalogue's constants. */
Fabric *real_fabric(Arena *arena, const char *cluster);
/* With every link at its nominal rate and the Simple protocol alone worth using: 10 us to start, 1 us
 * for a hop inside a node, 5 us between nodes, and no other cost. PCIe 4 x16 copies 24 GB/s. */
Fabric *ideal_fabric(Arena *arena, const char *cluster);

/* Over `count` GPUs, `stride` apart from `first` on. */
Footprint footprint_of(Arena *arena, Fabric *fabric, TransferOp op, int first, int stride, int count);
/* Fails when there is no such link. */
int link_named(Arena *arena, const Fabric *fabric, const char *name);
/* local + network; 0 when the footprint leaves that link out. */
double load_on(Arena *arena, const Fabric *fabric, const Footprint *footprint, const char *name);

#endif
