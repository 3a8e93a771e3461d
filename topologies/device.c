#include "topologies/device.h"

#include <math.h>
#include <string.h>

#include "sim/base/names.h"

const char *const precision_names[] = {"fp32", "tf32", "fp16", "bf16", "fp8", "fp4", NULL};

const char *precision_name(Precision precision) {
    return precision == PRECISION_INT8 ? "int8" : precision_names[precision];
}

#define FLOPS_KEY(name, precision)                                                                           \
    {                                                                                                        \
        KEY(name, KEY_NUMBER, DeviceFlops, per_s[precision]),                                                \
            .help = "Peak rate of dense " name " matrix products, without sparsity.", .minimum = 1e9,        \
            .maximum = 1e19, .unit = UNIT_FLOPS_PER_S                                                        \
    }

static const Key flops_rows[] = {
    FLOPS_KEY("fp32", PRECISION_FP32), FLOPS_KEY("tf32", PRECISION_TF32), FLOPS_KEY("fp16", PRECISION_FP16),
    FLOPS_KEY("bf16", PRECISION_BF16), FLOPS_KEY("fp8", PRECISION_FP8),   FLOPS_KEY("fp4", PRECISION_FP4),
    FLOPS_KEY("int8", PRECISION_INT8),
};
static const KeyTable flops_keys = KEY_TABLE(DeviceFlops, flops_rows);

/* A scenario may set the first SCENARIO_ROWS; the others belong to the catalogue. */
#define SCENARIO_ROWS 12
static const Key rows[] = {
    {KEY("base", KEY_TEXT, Device, base), .help = "The catalogue device that the other keys change."},
    {KEY("name", KEY_TEXT, Device, label), .help = "What the output calls the device."},
    {KEY("memory", KEY_NUMBER, Device, memory_bytes), .help = "Device memory, as nvidia-smi totals it.",
     .minimum = 256 * MIB, .maximum = 1e15, .unit = UNIT_BYTES},
    {KEY("memory_bandwidth", KEY_NUMBER, Device, memory_bytes_per_s),
     .help = "Peak bandwidth of the device's memory.", .minimum = 1e9, .maximum = 1e16,
     .unit = UNIT_BYTES_PER_S},
    {KEY("cache", KEY_NUMBER, Device, cache_bytes), .help = "Size of the L2 cache.", .minimum = KIB,
     .maximum = 1e12, .unit = UNIT_BYTES},
    {KEY("compute_units", KEY_INT, Device, compute_units), .help = "Streaming multiprocessors, CUs or cores.",
     .minimum = 1, .maximum = 65536},
    {KEY("flops", KEY_SECTION, Device, flops), .help = "Peak rates by precision.", .section = &flops_keys},
    {KEY("peer_bandwidth", KEY_NUMBER, Device, peer_bytes_per_s),
     .help = "Bandwidth of all the device's NVLink or like links together, in one direction.", .minimum = 1e8,
     .maximum = 1e15, .unit = UNIT_BYTES_PER_S},
    {KEY("power", KEY_NUMBER, Device, rated_power_w), .help = "Rated power.", .minimum = 1, .maximum = 1e5,
     .unit = UNIT_WATTS},
    {KEY("power_limit", KEY_NUMBER, Device, power_limit_w),
     .help = "A cap below the rated power, or the power that cooling allows.", .minimum = 1, .maximum = 1e5,
     .unit = UNIT_WATTS},
    {KEY("host_link", KEY_TEXT, Device, host_link),
     .help = "The device's own PCIe interface, such as pcie5-x16."},
    {KEY("efficiency", KEY_TREE, Device, efficiency_overrides),
     .help = "Corrections to what the device achieves of its peaks.", .section = &efficiency_keys},
    {KEY("vendor", KEY_TEXT, Device, vendor)},
    {KEY("architecture", KEY_TEXT, Device, architecture)},
    {KEY("memory_type", KEY_TEXT, Device, memory_type)},
    {KEY("unified_memory", KEY_BOOL, Device, unified_memory)},
    {KEY("peer_link", KEY_TEXT, Device, peer_link)},
    {KEY("peer_links", KEY_INT, Device, peer_links), .minimum = 1, .maximum = 256},
    {KEY("bridged_cards", KEY_INT, Device, bridged_cards), .minimum = 2, .maximum = 4},
    {KEY("halves_fp32_accumulation", KEY_BOOL, Device, halves_fp32_accumulation)},
    {KEY("yardstick", KEY_BOOL, Device, yardstick)},
    {KEY("cudnn_attention", KEY_BOOL, Device, cudnn_attention)},
    {KEY("pcie_p2p", KEY_BOOL, Device, pcie_p2p)},
    {KEY("profile", KEY_TEXT, Device, profile)},
    {KEY("borrowed", KEY_BOOL, Device, borrowed)},
    {KEY("boards", KEY_TREE, Device, boards)},
    {KEY("caveat", KEY_TEXT, Device, caveat)},
    ENTRY_KEYS(Device),
};
const KeyTable device_keys = {rows, SCENARIO_ROWS, offsetof(Device, efficiency)};
static const KeyTable catalogue_keys = {rows, COUNT_OF(rows), offsetof(Device, efficiency)};

double device_training_flops(const Device *device) {
    const double *rates = device->flops.per_s;
    double half = fmax(rates[PRECISION_BF16], rates[PRECISION_FP16]);
    return half > 0 ? half : fmax(rates[PRECISION_FP8], fmax(rates[PRECISION_TF32], rates[PRECISION_FP32]));
}

bool device_takes_bridge(const Device *device) {
    return device->bridged_cards > 0;
}

/* Leaves no field marked as given, so that GIVEN tells what the user wrote. */
static bool load_figures(Arena *arena, const char *name, Device *device, Error *error) {
    *device = (Device){.name = name, .price = price_unknown(), .rent = price_unknown()};
    const Node *entry = NULL;
    if (!entries_load(arena, ENTRIES_DEVICES, name, &entry, error) ||
        !keys_read(arena, &catalogue_keys, entry, name, device, error)) {
        return false;
    }
    device->origin = device->flops.origin = (Origin){0};
    device->power_limit_w = device->rated_power_w;
    return true;
}

static bool load_named(Arena *arena, const char *typed, const Node *node, const char *path, Device *device,
                       Error *error) {
    const char *name = entries_resolve(arena, ENTRIES_DEVICES, typed);
    if (name) {
        return load_figures(arena, name, device, error);
    }
    Strings names = {0};
    entries_names(arena, ENTRIES_DEVICES, true, &names);
    return tree_unknown(error, node, path, "unknown GPU '%s'; %s ('rigsim list devices' shows them all)",
                        typed, names_suggest(arena, typed, names.items, names.count));
}

/* Fills `device` with what a datasheet does not say. It is built like an H100, and wired like the SXM part
 * when it has peer links, and otherwise like the card without its bridges. */
static bool start_custom(Arena *arena, const Device *written, Device *device, Error *error) {
    const char *missing = !GIVEN(written, memory_bytes)         ? "memory"
                          : !GIVEN(written, memory_bytes_per_s) ? "memory_bandwidth"
                          : device_training_flops(written) == 0 ? "flops"
                                                                : NULL;
    if (missing) {
        return key_error(error, &written->origin, missing,
                         "missing; a new device needs memory, memory_bandwidth and flops, such as "
                         "{memory: 80 GiB, memory_bandwidth: 2 TB/s, flops: {bf16: 312 TFLOP/s}}. "
                         "To change a catalogue device, add base: NAME");
    }
    bool linked = GIVEN(written, peer_bytes_per_s);
    Device relative;
    Device wiring;
    if (!load_figures(arena, "h100-sxm", &relative, error) ||
        !load_figures(arena, linked ? "h100-sxm" : "h100-pcie", &wiring, error)) {
        return false;
    }
    *device = (Device){.name = "custom",
                       .label = "custom GPU",
                       .vendor = relative.vendor,
                       .architecture = relative.architecture,
                       .cudnn_attention = relative.cudnn_attention,
                       .cache_bytes = relative.cache_bytes,
                       .compute_units = relative.compute_units,
                       .host_link = wiring.host_link,
                       .peer_link = linked ? wiring.peer_link : NULL,
                       .peer_links = linked ? wiring.peer_links : 0,
                       .pcie_p2p = true,
                       .profile = relative.profile,
                       .borrowed = true,
                       .custom = true,
                       .boards = wiring.boards,
                       .price = price_unknown(),
                       .rent = price_unknown()};
    return true;
}

static bool check_host_link(Arena *arena, Device *device, Error *error) {
    static const char *const links[] = {"pcie3-x4",  "pcie3-x8", "pcie3-x16", "pcie4-x4",  "pcie4-x8",
                                        "pcie4-x16", "pcie5-x4", "pcie5-x8",  "pcie5-x16", "pcie6-x16"};
    if (!GIVEN(device, host_link)) {
        return true;
    }
    if (device->unified_memory) {
        return key_error(error, &device->origin, "host_link",
                         "the %s shares its host's memory and has no such link; remove this key",
                         device->label);
    }
    int index = names_find(device->host_link, links, COUNT_OF(links));
    if (index < 0) {
        return key_unknown(error, &device->origin, "host_link", "unknown link '%s'; %s", device->host_link,
                           names_suggest(arena, device->host_link, links, COUNT_OF(links)));
    }
    device->host_link = links[index];
    return true;
}

static bool is_changed_part(const Device *device) {
    return device->base &&
           (GIVEN(device, memory_bytes) || GIVEN(device, memory_bytes_per_s) || GIVEN(device, flops) ||
            GIVEN(device, cache_bytes) || GIVEN(device, compute_units) || GIVEN(device, peer_bytes_per_s));
}

Price device_price_as_changed(Arena *arena, const Device *device, Price price) {
    if (is_changed_part(device)) {
        price.basis = arena_format(arena, "%s%sfor the unchanged %s", price.basis ? price.basis : "",
                                   price.basis ? ", " : "", device->base);
    }
    return price;
}

static bool read_mapping(Arena *arena, const Node *node, const char *path, Device *device, Error *error) {
    Device written = {0};
    if (!keys_read(arena, &device_keys, node, path, &written, error)) {
        return false;
    }
    bool started = written.base ? load_named(arena, written.base, tree_get(node, "base"),
                                             arena_format(arena, "%s.base", path), device, error)
                                : start_custom(arena, &written, device, error);
    if (!started || !keys_read(arena, &device_keys, node, path, device, error)) {
        return false;
    }
    device->base = device->custom ? NULL : device->name;
    device->price = device_price_as_changed(arena, device, device->price);
    device->rent = device_price_as_changed(arena, device, device->rent);
    if (!GIVEN(device, power_limit_w)) {
        device->power_limit_w = device->rated_power_w;
    } else if (device->rated_power_w == 0) {
        device->rated_power_w = device->power_limit_w;
    }
    if (device->peer_bytes_per_s > 0 && !device->peer_link) {
        return key_error(error, &device->origin, "peer_bandwidth",
                         "the %s has no NVLink or other peer link; change cluster.pcie instead, or describe "
                         "a new device without 'base'",
                         device->label);
    }
    return check_host_link(arena, device, error);
}

static bool blend_yardsticks(Arena *arena, Device *device, Error *error) {
    Strings names = {0};
    entries_names(arena, ENTRIES_DEVICES, false, &names);
    ARRAY(Device) yardsticks = {0};
    for (int i = 0; i < names.count; i++) {
        Device other;
        if (!load_figures(arena, names.items[i], &other, error) ||
            (other.yardstick && !efficiency_load(arena, other.profile, &other.efficiency, error))) {
            return false;
        }
        if (other.yardstick) {
            ARRAY_PUSH(arena, &yardsticks, other);
        }
    }
    device_blend_shares(arena, yardsticks.items, yardsticks.count, device);
    return true;
}

bool device_read(Arena *arena, const Node *node, const char *path, Device *device, Error *error) {
    if (!node || (node->kind != NODE_SCALAR && node->kind != NODE_MAP)) {
        return tree_error(error, node, path,
                          "expected a GPU's name, such as h100, or a mapping, such as "
                          "{base: h100, power_limit: 500 W}");
    }
    bool read = node->kind == NODE_MAP ? read_mapping(arena, node, path, device, error)
                                       : load_named(arena, node->text, node, path, device, error);
    if (!read || !efficiency_load(arena, device->profile, &device->efficiency, error) ||
        (device->custom && !blend_yardsticks(arena, device, error))) {
        return false;
    }
    return keys_read(arena, &efficiency_keys, device->efficiency_overrides, "efficiency", &device->efficiency,
                     error);
}

bool device_load(Arena *arena, const char *name, Device *device, Error *error) {
    return device_read(arena, tree_scalar(arena, name, true), NULL, device, error);
}

/* The parts of the map `all` that `wanted` has too. */
static const Node *only_written(Arena *arena, const Node *all, const Node *wanted) {
    if (all->kind != NODE_MAP) {
        return all;
    }
    Node *kept = tree_new(arena, NODE_MAP);
    for (int i = 0; i < all->children.count; i++) {
        const Node *child = all->children.items[i];
        for (int j = 0; j < wanted->children.count; j++) {
            if (names_equal(child->key, wanted->children.items[j]->key)) {
                tree_add(arena, kept, child->key, only_written(arena, child, wanted->children.items[j]));
            }
        }
    }
    return kept;
}

const Node *device_write(Arena *arena, const Device *device) {
    if (!device->origin.node) {
        return tree_scalar(arena, device->name, true);
    }
    const Node *all = keys_write(arena, &device_keys, device);
    if (device->efficiency_overrides) {
        all = tree_set(arena, all, "efficiency", keys_write(arena, &efficiency_keys, &device->efficiency));
    }
    return only_written(arena, all, device->origin.node);
}

static void note_borrowed(Arena *arena, const Device *device, Notes *notes) {
    Device owner;
    Error ignored = {0};
    const char *name = entries_resolve(arena, ENTRIES_DEVICES, device->profile);
    if (!name || strcmp(name, device->name) == 0 || !load_figures(arena, name, &owner, &ignored)) {
        notes_add(arena, notes, NOTE_UNCHECKED, "cluster.gpu",
                  "No kernel timings stand behind the %s: its efficiencies are estimates.", device->label);
        return;
    }
    notes_add(arena, notes, NOTE_UNCHECKED, "cluster.gpu",
              "No kernel timings stand behind the %s: it borrows the %sefficiencies of the %s.",
              device->label, owner.borrowed ? "estimated " : "", owner.label);
}

void device_notes(Arena *arena, const Device *device, Notes *notes) {
    if (device->custom) {
        notes_add(arena, notes, NOTE_UNCHECKED, "cluster.gpu",
                  "The %s takes its efficiencies from between measured GPUs of lower and higher rates, and "
                  "the figures not given from the H100.",
                  device->label);
    } else if (device->borrowed) {
        note_borrowed(arena, device, notes);
    }
    if (device->caveat && !GIVEN(device, memory_bytes) && !GIVEN(device, power_limit_w)) {
        notes_add(arena, notes, NOTE_WARNING, "cluster.gpu", "%s", device->caveat);
    }
    if (is_changed_part(device)) {
        notes_add(arena, notes, NOTE_REMARK, "cluster.gpu.base",
                  "The catalogue's price, rent, sources and efficiencies are those of the unchanged %s.",
                  device->base);
    }
    if (GIVEN(device, rated_power_w) && !GIVEN(device, power_limit_w) && !device->custom) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "cluster.gpu.power",
                  "%s.power changes the electricity but not the speed; for a cap, set %s.power_limit.",
                  device->origin.path, device->origin.path);
    }
    if (GIVEN(device, power_limit_w) && device->power_limit_w >= device->rated_power_w) {
        notes_add(
            arena, notes, NOTE_NO_EFFECT, "cluster.gpu.power_limit",
            "%s.power_limit does not change the speed: it is not below the rated power (%s.power, %g W).",
            device->origin.path, device->origin.path, device->rated_power_w);
    }
}
