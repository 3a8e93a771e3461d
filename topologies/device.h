/* One accelerator: its datasheet figures from catalog/devices.yaml, and what it achieves of them. */
#ifndef TOPOLOGIES_DEVICE_H
#define TOPOLOGIES_DEVICE_H

#include "topologies/efficiency.h"
#include "topologies/entries.h"

typedef enum {
    PRECISION_FP32,
    PRECISION_TF32,
    PRECISION_FP16,
    PRECISION_BF16,
    PRECISION_FP8,
    PRECISION_FP4,
    PRECISION_INT8,
    PRECISION_COUNT
} Precision;

/* The types that a job trains in, which int8 is not; the list ends in NULL. */
extern const char *const precision_names[];
const char *precision_name(Precision precision);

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
    int bridged_cards;       /* the most that NVLink bridges join; 0 when it takes none */
    bool pcie_p2p;
    bool halves_fp32_accumulation; /* its 16-bit rate doubles when sums are kept in fp16 */
    bool cudnn_attention; /* it runs the cuDNN kernel that flash3 also stands for, if no faster than flash2 */
    double rated_power_w; /* 0 when unknown */
    double power_limit_w; /* the rated power unless capped */
    const char *profile;  /* in catalog/efficiency.yaml; another device's when this one was never measured */
    bool borrowed;        /* the profile is a relative's or an estimate */
    bool custom;          /* described by the user without `base`; `name` is then "custom" */
    bool yardstick;       /* custom devices take their efficiencies from between those marked so */
    const char *memory_type;
    const char *caveat; /* what every answer about this device should add, or NULL */
    const Node *boards; /* names in catalog/boards.yaml, smallest first */
    Price price;
    Price rent; /* of one device for an hour */
    Provenance provenance;
    const char *base;
    const Node *efficiency_overrides;
    Efficiency efficiency; /* last, so that the keys above stay within SPEC_LIMIT_BYTES */
} Device;

/* The keys of `cluster.gpu` as a mapping. */
extern const KeyTable device_keys;

/* `node` is a catalogue name or a mapping; `path` is its dotted key, for messages. */
bool device_read(Arena *arena, const Node *node, const char *path, Device *device, Error *error);
bool device_load(Arena *arena, const char *name, Device *device, Error *error);
/* A catalogue name, or a mapping, that device_read turns into an equal device. */
const Node *device_write(Arena *arena, const Device *device);
/* What a user should know before trusting figures for it: borrowed efficiencies, keys without effect. */
void device_notes(Arena *arena, const Device *device, Notes *notes);
/* `price`, marked as that of the catalogue's part if the scenario changed the device's datasheet. */
Price device_price_as_changed(Arena *arena, const Device *device, Price price);
/* Sets each share of a datasheet figure to what the yardsticks reach at such a figure. The other constants
 * stay, since a change in them could make a better datasheet slower. */
void device_blend_shares(Arena *arena, const Device *yardsticks, int count, Device *device);
/* The rate of its fastest 16-bit type, or else of its fastest type. */
double device_training_flops(const Device *device);
/* Whether two such cards can be joined by NVLink bridges. */
bool device_takes_bridge(const Device *device);

#endif
