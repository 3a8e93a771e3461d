/* The cards of devices, systems and links. */
#include <math.h>

#include "cli/catalogue/catalogue.h"
#include "topologies/system.h"

static const char *grouped(Arena *arena, long whole) {
    return whole < 1000 ? arena_format(arena, "%ld", whole)
                        : arena_format(arena, "%s,%03ld", grouped(arena, whole / 1000), whole % 1000);
}

static const char *gigabytes_per_s(Arena *arena, double bytes_per_s) {
    return arena_format(arena, "%g GB/s", bytes_per_s / 1e9);
}

static void card_price(Arena *arena, Card *card, Price price, bool hourly) {
    const char *name = hourly ? "rent" : "price";
    const char *text = !price_known(price) ? NULL
                       : hourly            ? arena_format(arena, "$%.2f/h", price.usd)
                                           : arena_format(arena, "$%s", grouped(arena, lround(price.usd)));
    card_number(arena, card, hourly ? "rent_usd_per_h" : "price_usd", name, price.usd,
                text ? arena_format(arena, "%s (%s)", text, price.date) : NULL);
    if (!text) {
        card->facts.items[card->facts.count - 1].text = "unknown";
    }
    card_text(arena, card, arena_format(arena, "%s_date", name), NULL, price.date);
    card_text(arena, card, arena_format(arena, "%s_basis", name), arena_format(arena, "%s basis", name),
              price.basis);
}

static bool card_provenance(Arena *arena, Card *card, const Provenance *provenance, Error *error) {
    card_text(arena, card, "aliases", "also called", card_list_text(arena, provenance->aliases));
    card_text(arena, card, "unverified", "unverified", card_list_text(arena, provenance->unverified));
    if (provenance->remark) {
        notes_add(arena, &card->notes, NOTE_REMARK, "", "%s", provenance->remark);
    }
    return provenance_sources(arena, provenance, &card->sources, error);
}

static bool device_names(Arena *arena, Strings *names, Error *error) {
    (void)error;
    entries_names(arena, ENTRIES_DEVICES, false, names);
    return true;
}

static bool card_boards(Arena *arena, Card *card, const Device *device, Error *error) {
    Strings labels = {0};
    for (int i = 0; i < device->boards->children.count; i++) {
        Board board;
        if (!board_load(arena, device->boards->children.items[i]->text, NULL, &board, error)) {
            return false;
        }
        strings_add(arena, &labels, "%s", board.label);
    }
    card_text(arena, card, "usual_nodes", "usual nodes", card_join(arena, &labels));
    return true;
}

static bool find_device(Arena *arena, const char *typed, Card *card, Error *error) {
    Device device;
    card->name = entries_resolve(arena, ENTRIES_DEVICES, typed);
    if (!card->name) {
        return true;
    }
    if (!device_load(arena, card->name, &device, error)) {
        return false;
    }
    card->title = device.label;
    card_text(arena, card, "vendor", "vendor", device.vendor);
    card_text(arena, card, "architecture", "architecture", device.architecture);
    card_number(arena, card, "memory_bytes", "memory", device.memory_bytes,
                units_format_memory(arena, device.memory_bytes));
    card_text(arena, card, "memory_type", "memory type", device.memory_type);
    card_number(arena, card, "memory_bytes_per_s", "memory bandwidth", device.memory_bytes_per_s,
                gigabytes_per_s(arena, device.memory_bytes_per_s));
    card_number(arena, card, "cache_bytes", "cache", device.cache_bytes,
                units_format_memory(arena, device.cache_bytes));
    card_count(arena, card, "compute_units", "compute units", device.compute_units);
    for (int i = 0; i < PRECISION_COUNT; i++) {
        double rate = device.flops.per_s[i];
        card_number(arena, card, arena_format(arena, "%s_flops_per_s", precision_name((Precision)i)),
                    precision_name((Precision)i), rate, arena_format(arena, "%g TFLOP/s", rate / 1e12));
    }
    double rate = device_training_flops(&device);
    card_number(arena, card, "training_flops_per_s", NULL, rate, arena_format(arena, "%.0f", rate / 1e12));
    card_text(arena, card, "host_link", "host link", device.host_link);
    card_flag(arena, card, "pcie_p2p", device.unified_memory ? NULL : "PCIe peer-to-peer", device.pcie_p2p);
    card_text(arena, card, "peer_link", NULL, device.peer_link);
    card_count(arena, card, "peer_links", NULL, device.peer_links);
    card_number(arena, card, "peer_bytes_per_s", "peer links", device.peer_bytes_per_s,
                arena_format(arena, "%d × %s, %g GB/s each way in all", device.peer_links,
                             device.peer_link ? device.peer_link : "", device.peer_bytes_per_s / 1e9));
    card_number(arena, card, "power_w", "rated power", device.rated_power_w,
                arena_format(arena, "%g W", device.rated_power_w));
    card_price(arena, card, device.price, false);
    card_price(arena, card, device.rent, true);
    card_text(arena, card, "profile", "efficiency profile", device.profile);
    card_flag(arena, card, "borrowed", NULL, device.borrowed);
    device_notes(arena, &device, &card->notes);
    return card_boards(arena, card, &device, error) &&
           card_provenance(arena, card, &device.provenance, error);
}

static const ShelfColumn device_columns[] = {
    {"memory_bytes", "memory", true},
    {"memory_bytes_per_s", "bandwidth", true},
    {"training_flops_per_s", "TFLOP/s", true},
    {"power_w", "power", true},
    {"price_usd", "price", true},
    {"rent_usd_per_h", "rent", true},
    {0},
};
const Shelf device_shelf = {"devices",
                            "device",
                            device_columns,
                            "TFLOP/s is the dense 16-bit peak. Prices are indicative, and rents come from "
                            "different clouds.",
                            device_names,
                            find_device};

static bool system_names(Arena *arena, Strings *names, Error *error) {
    (void)error;
    entries_names(arena, ENTRIES_SYSTEMS, false, names);
    return true;
}

static bool find_system(Arena *arena, const char *typed, Card *card, Error *error) {
    card->name = entries_resolve(arena, ENTRIES_SYSTEMS, typed);
    if (!card->name) {
        return true;
    }
    System system;
    Cluster cluster;
    Notes assumptions = {0};
    if (!system_load(arena, card->name, &system, error) ||
        !cluster_read(arena, tree_scalar(arena, card->name, true), "cluster", &cluster, &assumptions,
                      &card->notes, error)) {
        return false;
    }
    card->title = system.label;
    card_text(arena, card, "gpu", NULL, cluster.gpu.name);
    card_number(arena, card, "gpus", "GPUs", system.gpus,
                arena_format(arena, "%d× %s", system.gpus, cluster.gpu.label));
    card_text(arena, card, "board", "built as", system.board.label);
    card_text(arena, card, "interconnect", "interconnect", interconnect_names[cluster.interconnect]);
    card_text(arena, card, "host_link", "host link", cluster_host_link_text(arena, &cluster));
    card_count(arena, card, "cpu_cores", "CPU cores", cluster.host.cpu_cores);
    card_number(arena, card, "host_memory_bytes", "RAM", cluster.host.memory_bytes,
                arena_format(arena, "%.0f GiB", cluster.host.memory_bytes / GIB));
    card_text(arena, card, "network", NULL, network_type_names[cluster.network.type]);
    card_count(arena, card, "nics", NULL, cluster.network.nics_per_node);
    card_number(arena, card, "nic_bytes_per_s", "network", cluster.network.bytes_per_s,
                cluster_network_text(arena, &cluster));
    card_number(arena, card, "power_w", "rated power", system.power_w,
                arena_format(arena, "%g kW", system.power_w / 1e3));
    card_price(arena, card, system.price, false);
    card_price(arena, card, system.rent, true);
    return card_provenance(arena, card, &system.provenance, error);
}

static const ShelfColumn system_columns[] = {
    {"gpus", "GPUs", false},      {"interconnect", "joined by", false}, {"power_w", "power", true},
    {"price_usd", "price", true}, {"rent_usd_per_h", "rent", true},     {0},
};
const Shelf system_shelf = {"systems",    "system",   system_columns, "Prices and rents are for one machine.",
                            system_names, find_system};

static bool link_names(Arena *arena, Strings *names, Error *error) {
    LinkTypes links = {0};
    if (!links_list(arena, &links, error)) {
        return false;
    }
    for (int i = 0; i < links.count; i++) {
        ARRAY_PUSH(arena, names, links.items[i].name);
    }
    return true;
}

static bool find_link(Arena *arena, const char *typed, Card *card, Error *error) {
    LinkType link;
    if (!link_load(arena, typed, &link, error)) {
        return error_is_users(error);
    }
    card->name = link.name;
    card->title = arena_format(arena, "One %s link", link.name);
    card_text(arena, card, "kind", "kind", link.kind);
    card_number(arena, card, "bytes_per_s", "nominal", link.bytes_per_s,
                gigabytes_per_s(arena, link.bytes_per_s));
    card_number(arena, card, "achievable_bytes_per_s", "achievable", link.achievable_bytes_per_s,
                gigabytes_per_s(arena, link.achievable_bytes_per_s));
    card_number(arena, card, "latency_s", "latency", link.latency_s,
                arena_format(arena, "%g us", link.latency_s * 1e6));
    card_number(arena, card, "port_price_usd", "switch port", link.port_price_usd,
                arena_format(arena, "$%s", grouped(arena, lround(link.port_price_usd))));
    card_text(arena, card, "unverified", "unverified", link.unverified);
    if (link.notes) {
        notes_add(arena, &card->notes, NOTE_REMARK, "", "%s", link.notes);
    }
    if (link.sources) {
        strings_add(arena, &card->sources, "%s", link.sources);
    }
    return true;
}

static const ShelfColumn link_columns[] = {
    {"kind", "kind", false},
    {"bytes_per_s", "nominal", true},
    {"achievable_bytes_per_s", "achievable", true},
    {"latency_s", "latency", true},
    {"port_price_usd", "switch port", true},
    {0},
};
const Shelf link_shelf = {"links",    "link",   link_columns, "Rates are for one link in one direction.",
                          link_names, find_link};
