/* The kinds of link that results tell apart. */
#ifndef TOPOLOGIES_LINK_KIND_H
#define TOPOLOGIES_LINK_KIND_H

#include <stdbool.h>

typedef enum {
    LINK_KIND_INFINIBAND, /* the NICs come first, in the order of NetworkType */
    LINK_KIND_ROCE,
    LINK_KIND_EFA,
    LINK_KIND_OMNI_PATH,
    LINK_KIND_ETHERNET,
    LINK_KIND_NVLINK,
    LINK_KIND_XGMI,
    LINK_KIND_ROCE_MESH,
    LINK_KIND_TORUS,
    LINK_KIND_PCIE,
    LINK_KIND_PCIE_UPLINK,
    LINK_KIND_SOCKET,
    LINK_KIND_LEAF_UPLINK,
    LINK_KIND_HOST_MEMORY,
    LINK_KIND_CORES,
    LINK_KIND_STORAGE,
    LINK_KIND_NONE,
} LinkKind;

extern const char *const link_kind_names[]; /* as in the JSON */

static inline bool link_is_nic(LinkKind kind) {
    return kind <= LINK_KIND_ETHERNET;
}

#endif
