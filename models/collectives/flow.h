/* Hands a transfer to the engine, whose resources are then the fabric's links. */
#ifndef MODELS_COLLECTIVES_FLOW_H
#define MODELS_COLLECTIVES_FLOW_H

#include "models/collectives/transfer.h"
#include "sim/engine/engine.h"

/* The share of a link's capacity that a transfer holds while it runs alone; 0 when it takes no time. */
double transfer_demand(const Fabric *fabric, LinkLoad load, const TransferCost *cost);
/* The same of each member's memory bandwidth. */
double transfer_memory_share(const Fabric *fabric, const TransferCost *cost);
/* Everything but the label. Links that carry nothing are left out of the demands. */
Flow transfer_flow(Arena *arena, const Fabric *fabric, const Footprint *footprint, const TransferCost *cost);

#endif
