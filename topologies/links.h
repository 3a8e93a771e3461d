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

extern const KeyTable link_tuning_keys;

/* One link or port, in one direction. */
typedef struct {
    Origin origin;
    const char *name;
    const char *kind;              /* pcie, egpu, host, nvlink, nvlink-bridge, xgmi, infiniband, storage... */
    const char *transport;         /* the entry under `transports` that says how collectives run on it */
    double bytes_per_s;            /* nominal */
    double achievable_bytes_per_s; /* published, for large messages; 0 when unknown */
    double latency_s;              /* published; 0 when unknown */
    double port_price_usd;         /* of a switch port; 0 when unknown */
    const char *sources;
    const char *unverified; /* the keys that no source confirms, or NULL */
    const char *notes;      /* or NULL */
} LinkType;

typedef ARRAY(LinkType) LinkTypes;

bool links_list(Arena *arena, LinkTypes *links, Error *error);
/* An unknown name is an input error that suggests the nearest. */
bool link_load(Arena *arena, const char *name, LinkType *link, Error *error);
/* The link of this kind ("infiniband", "roce"...) whose nominal rate is nearest, or NULL. */
const LinkType *links_nearest(const LinkTypes *links, const char *kind, double bytes_per_s);

#endif
