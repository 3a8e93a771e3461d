/* Link types from catalog/links.yaml: their rates, latencies and what collectives achieve on them. */
#ifndef TOPOLOGIES_LINKS_H
#define TOPOLOGIES_LINKS_H

#include "sim/document/keys.h"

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
    int nvlinks;                   /* in a bridge; 0 for anything else */
    int wraparound_chips;          /* a torus axis this long closes into a ring */
    const char *sources;
    const char *unverified; /* the keys that no source confirms, or NULL */
    const char *notes;      /* or NULL */
} LinkType;

typedef ARRAY(LinkType) LinkTypes;

bool links_list(Arena *arena, LinkTypes *links, Error *error);
/* An unknown name is an input error that suggests the nearest. */
bool link_load(Arena *arena, const char *name, LinkType *link, Error *error);

/* How collectives run over one family of links, inside a node or between nodes. */
typedef struct {
    Origin origin;
    const char *name;
    const char *like; /* an earlier transport that supplies the keys left out here, or NULL */
    const char *sources;
    bool fitted; /* the numbers given in its entry are refitted from measurements */
    bool ll128;
    int channels;
    double efficiency;
    double direct_efficiency;
    double ll_efficiency;
    double switch_efficiency;
    double start_s;
    double step_s;
    double bulk_step_s;
    double post_s;
    double switch_s;
    double ramp_slowdown;
    double ramp_latencies;
    double thread_bytes_per_s;
    double thread_serial_share;
    double tree_bytes_per_s;
} Transport;

/* What belongs to the collective library, whatever the link. */
typedef struct {
    Origin origin;
    const char *sources;
    double ll128_efficiency;
    double ll128_start_s;
    double ll128_step_share;
    double bulk_start_s;
    double bulk_post_factor;
    double tree_local_efficiency;
    double tree_network_efficiency;
    double tree_ramp_factor;
    double send_ramp_factor;
    double mixed_ring_efficiency;
    double ring_slice_bytes;
    double copy_memory_share;
    double pcie_ring_bytes_per_s;
    double socket_ring_bytes_per_s;
    double staged_socket_efficiency;
} CollectiveConstants;

/* The help texts of these two tables say what each constant means. */
extern const KeyTable transport_keys, collective_keys;

typedef struct {
    LinkTypes links;
    ARRAY(Transport) transports;
    CollectiveConstants collectives;
} LinkCatalog;

bool link_catalog_load(Arena *arena, LinkCatalog *catalog, Error *error);
/* From a document laid out like catalog/links.yaml. */
bool link_catalog_read(Arena *arena, const Node *root, LinkCatalog *catalog, Error *error);
/* Copies into each transport the keys that it takes from another. Needed only after changing constants. */
void link_catalog_inherit(LinkCatalog *catalog);
/* Both are NULL when `name` is NULL or unknown. */
const LinkType *link_catalog_link(const LinkCatalog *catalog, const char *name);
const Transport *link_catalog_transport(const LinkCatalog *catalog, const char *name);

#endif
