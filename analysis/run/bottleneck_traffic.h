/* One kind of traffic alone: how much there is, and which link it loads most. The busiest link of all may be
 * busy with other traffic, which nothing waits for. */
#ifndef ANALYSIS_RUN_BOTTLENECK_TRAFFIC_H
#define ANALYSIS_RUN_BOTTLENECK_TRAFFIC_H

#include "models/simulation/simulation.h"

/* Equal links differ by this much through rounding, which must not decide the one that is named. */
#define LINK_ROUNDING 1e-5

/* Of one step. */
typedef struct {
    LinkKind link;        /* only when `link_busy_s` is above 0 */
    double link_bytes;    /* in one direction */
    double link_busy_s;   /* that those bytes need at its full capacity */
    bool crosses_nodes;   /* most of its time goes to transfers between nodes */
    double transfers;     /* from here on, for the rank that spends longest on it */
    double latency_share; /* of their time */
    double weight_bytes, gradient_bytes;
} BottleneckTraffic;

BottleneckTraffic bottleneck_traffic(Arena *arena, const Simulation *simulation, Account account);

#endif
