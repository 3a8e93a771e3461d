/* One accelerator: its datasheet figures from catalog/devices.yaml, and what it achieves of them. */
#ifndef TOPOLOGIES_DEVICE_H
#define TOPOLOGIES_DEVICE_H

#include "topologies/efficiency.h"

typedef enum {
    PRECISION_FP32,
    PRECISION_TF32,
    PRECISION_FP16,
    PRECISION_BF16,
    PRECISION_FP8,
    PRECISION_COUNT
} Precision;

extern const char *const precision_names[];

typedef struct {
    Origin origin;
    double per_s[PRECISION_COUNT]; /* dense, with fp32 accumulation; 0 when the device lacks the type */
} DeviceFlops;

typedef struct {
    Origin origin;
    const char *name;  /* in the catalogue: h100-sxm */
    const char *label; /* for people: H100 SXM */
    const char *vendor;
    const char *architecture;
    double memory_bytes; /* the total that nvidia-smi prints */
    double memory_bytes_per_s;
    double cache_bytes;
    int compute_units;
    DeviceFlops flops;
    bool unified_memory;   /* the host's memory is the device's */
    const char *host_link; /* names in catalog/links.yaml; NULL when there is none */
    const char *peer_link;
    int peer_links;
    double peer_bytes_per_s; /* over all peer links, nominal, in one direction */
    bool pcie_p2p;
    double rated_power_w; /* 0 when unknown */
    double power_limit_w; /* the rated power unless capped */
    const char *profile;  /* in catalog/efficiency.yaml; another device's when this one was never measured */
    Efficiency efficiency;
} Device;

/* `node` is a catalogue name or a mapping; `path` is its dotted key, for messages. */
bool device_read(Arena *arena, const Node *node, const char *path, Device *device, Error *error);
bool device_load(Arena *arena, const char *name, Device *device, Error *error);

#endif
