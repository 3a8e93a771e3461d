/* Link types from catalog/links.yaml: their rates, latencies and what collectives achieve on them. */
#ifndef TOPOLOGIES_LINKS_H
#define TOPOLOGIES_LINKS_H

#include "sim/base/keys.h"

/* `cluster.tuning`: a user's corrections to the catalogue's links, as `rigsim calibrate` writes them.
 * Each multiplies the catalogue's figure and is 1 by default. */
typedef struct {
    Origin origin;
    double local_bandwidth; /* between the GPUs of a node */
    double local_latency;
    double network_bandwidth;
    double network_latency;
} LinkTuning;

#endif
