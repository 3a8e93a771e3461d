/* A cluster as numbered, shared resources: each direction of each link, and each host's cores, memory
 * and storage. Routes are computed, never tabulated for each pair. GPUs are numbered node by node. */
#ifndef TOPOLOGIES_FABRIC_H
#define TOPOLOGIES_FABRIC_H

#include "topologies/cluster.h"
#include "topologies/link_kind.h"

typedef struct Fabric Fabric;

bool fabric_build(Arena *arena, const Cluster *cluster, Fabric **fabric, Error *error);
/* The same with a catalogue whose constants are being fitted. */
bool fabric_build_from(Arena *arena, const Cluster *cluster, const LinkCatalog *catalog, Fabric **fabric,
                       Error *error);
int fabric_link_count(const Fabric *fabric);
/* What large transfers achieve, in bytes a second; for a host's cores, their number. */
double fabric_link_capacity(const Fabric *fabric, int link);
/* False for a host's cores. */
bool fabric_link_carries_bytes(const Fabric *fabric, int link);
/* "node 3 NIC 2 out" */
const char *fabric_link_name(Arena *arena, const Fabric *fabric, int link);
/* What a buyer would call it: "NVLink", "PCIe", "InfiniBand NIC", "leaf uplink", "CPU cores". */
const char *fabric_link_kind(const Fabric *fabric, int link);
LinkKind fabric_kind_of(const Fabric *fabric, int link);
/* Adds a sentence for each kind of link between GPUs whose constants are estimates, and one when TCP cannot
 * fill its NICs. */
void fabric_note_unmeasured(Arena *arena, const Fabric *fabric, Notes *notes);

typedef enum {
    DEGRADE_PEER_LINKS, /* NVLink, xGMI or torus links; the PCIe link of a GPU that has none */
    DEGRADE_PCIE,
    DEGRADE_NIC, /* those next to the GPU, which its neighbours may share */
} DegradedPart;

extern const char *const degraded_part_names[]; /* "peer", "pcie", "nic", NULL */

/* Leaves that part `factor` (above 0) of its healthy capacity, in both directions. A link that several GPUs
 * share keeps the lowest. False, with nothing changed, when the GPU has no such part. */
bool fabric_degrade(Fabric *fabric, int gpu, DegradedPart which, double factor);

#endif
