#include "topologies/links.h"

#include <math.h>
#include <string.h>

#include "sim/base/names.h"

extern const EmbeddedFiles topologies_files;

#define NUMBER(key, spec, field, its_unit, low, high)                                                        \
    KEY(key, KEY_NUMBER, spec, field), .unit = (its_unit), .minimum = (low), .maximum = (high)

static const Key tuning_rows[] = {
    {NUMBER("local_bandwidth", LinkTuning, local_bandwidth, UNIT_NONE, 0.01, 100),
     .help = "Multiplies the bandwidth between the GPUs of a node."},
    {NUMBER("local_latency", LinkTuning, local_latency, UNIT_NONE, 0.01, 100),
     .help = "Multiplies the latency of collectives inside a node."},
    {NUMBER("network_bandwidth", LinkTuning, network_bandwidth, UNIT_NONE, 0.01, 100),
     .help = "Multiplies the bandwidth between nodes."},
    {NUMBER("network_latency", LinkTuning, network_latency, UNIT_NONE, 0.01, 100),
     .help = "Multiplies the latency of each hop between nodes."},
};
const KeyTable link_tuning_keys = KEY_TABLE(LinkTuning, tuning_rows);

static const Key link_rows[] = {
    {KEY("kind", KEY_TEXT, LinkType, kind), .help = "The family of links."},
    {KEY("transport", KEY_TEXT, LinkType, transport), .help = "How collectives run on it."},
    {NUMBER("bandwidth", LinkType, bytes_per_s, UNIT_BYTES_PER_S, 1, 1e15), .help = "The nominal rate."},
    {NUMBER("achievable", LinkType, achievable_bytes_per_s, UNIT_BYTES_PER_S, 1, 1e15),
     .help = "A published rate for large messages."},
    {NUMBER("latency", LinkType, latency_s, UNIT_SECONDS, 1e-9, 1), .help = "A published latency."},
    {NUMBER("port_price", LinkType, port_price_usd, UNIT_NONE, 1, 1e6),
     .help = "US dollars for a switch port."},
    {KEY("nvlinks", KEY_INT, LinkType, nvlinks), .minimum = 1, .maximum = 64,
     .help = "NVLinks in one bridge."},
    {KEY("wraparound_chips", KEY_INT, LinkType, wraparound_chips), .minimum = 3, .maximum = 1024,
     .help = "The shortest torus axis that closes into a ring."},
    {KEY("sources", KEY_TEXT, LinkType, sources), .help = "Where the figures come from."},
    {KEY("unverified", KEY_TEXT, LinkType, unverified), .help = "The keys that no source confirms."},
    {KEY("notes", KEY_TEXT, LinkType, notes), .help = "How to read the figures."},
};
static const KeyTable link_keys = KEY_TABLE(LinkType, link_rows);

static const Key transport_rows[] = {
    {KEY("like", KEY_TEXT, Transport, like), .help = "An earlier transport that supplies the missing keys."},
    {KEY("sources", KEY_TEXT, Transport, sources), .help = "The measurements behind the figures."},
    {KEY("fitted", KEY_BOOL, Transport, fitted), .help = "Whether the fit rewrites this entry's numbers."},
    {KEY("ll128", KEY_BOOL, Transport, ll128), .help = "Whether the LL128 protocol is safe on it."},
    {KEY("channels", KEY_INT, Transport, channels), .minimum = 0, .maximum = 256,
     .help = "Thread blocks that drive all of a GPU's peer links, or one NIC; 0 for copy engines."},
    {NUMBER("efficiency", Transport, efficiency, UNIT_NONE, 0.2, 0.98),
     .help = "A large ring's share of the nominal rate; on PCIe, of the rate of a plain copy."},
    {NUMBER("direct_efficiency", Transport, direct_efficiency, UNIT_NONE, 0.4, 1.25),
     .help = "The rate of all-to-all, and of sends between nodes, over that of a ring."},
    {NUMBER("ll_efficiency", Transport, ll_efficiency, UNIT_NONE, 0.01, 0.6),
     .help = "The rate of the LL protocol over that of the Simple one."},
    {NUMBER("switch_efficiency", Transport, switch_efficiency, UNIT_NONE, 0.4, 1),
     .help = "The link rate during in-switch reduction over that of a ring; absent without it."},
    {NUMBER("start", Transport, start_s, UNIT_SECONDS, 1e-6, 1e-4),
     .help = "The time to start and end a collective's kernel."},
    {NUMBER("step", Transport, step_s, UNIT_SECONDS, 1e-7, 1e-3), .help = "One hop with the LL protocol."},
    {NUMBER("bulk_step", Transport, bulk_step_s, UNIT_SECONDS, 1e-7, 1e-3),
     .help = "What the Simple protocol adds to a hop."},
    {NUMBER("post", Transport, post_s, UNIT_SECONDS, 1e-7, 1e-4),
     .help = "The host's time to post one LL message to a NIC, which paces every step of a ring."},
    {NUMBER("switch_latency", Transport, switch_s, UNIT_SECONDS, 1e-6, 1e-3),
     .help = "One reduction and multicast through the switch."},
    {NUMBER("ramp_slowdown", Transport, ramp_slowdown, UNIT_NONE, 0.01, 10),
     .help = "Extra time, over the time on the wire, while a message is too small to fill the pipeline."},
    {NUMBER("ramp_latencies", Transport, ramp_latencies, UNIT_NONE, 0.05, 30),
     .help = "The most that filling the pipeline costs, in multiples of the collective's latency."},
    {NUMBER("thread_rate", Transport, thread_bytes_per_s, UNIT_BYTES_PER_S, 1e8, 1e11),
     .help = "What one host thread moves through its sockets, both ways together; absent with RDMA."},
    {NUMBER("thread_serial_share", Transport, thread_serial_share, UNIT_NONE, 0.01, 1),
     .help = "The share of that thread's work which helper threads cannot take over."},
    {NUMBER("tree_rate", Transport, tree_bytes_per_s, UNIT_BYTES_PER_S, 1e9, 1e12),
     .help = "The most that a tree's channels to one NIC sum and pass on; absent when unknown."},
};
const KeyTable transport_keys = KEY_TABLE(Transport, transport_rows);

static const Key collective_rows[] = {
    {KEY("sources", KEY_TEXT, CollectiveConstants, sources), .help = "The measurements behind the figures."},
    {NUMBER("ll128_efficiency", CollectiveConstants, ll128_efficiency, UNIT_NONE, 0.4, 0.9375),
     .help = "The rate of the LL128 protocol over that of the Simple one."},
    {NUMBER("ll128_start", CollectiveConstants, ll128_start_s, UNIT_SECONDS, 1e-7, 5e-5),
     .help = "What LL128 adds to the start of a collective."},
    {NUMBER("ll128_step_share", CollectiveConstants, ll128_step_share, UNIT_NONE, 0.02, 1),
     .help = "Where an LL128 hop lies between an LL hop (0) and a Simple one (1)."},
    {NUMBER("bulk_start", CollectiveConstants, bulk_start_s, UNIT_SECONDS, 1e-7, 5e-5),
     .help = "What the Simple protocol adds to the start of a ring or tree."},
    {NUMBER("bulk_post_factor", CollectiveConstants, bulk_post_factor, UNIT_NONE, 1, 10),
     .help = "The time to post a Simple message over that for an LL one."},
    {NUMBER("tree_local_efficiency", CollectiveConstants, tree_local_efficiency, UNIT_NONE, 0.3, 1),
     .help = "A tree's rate inside a node over that of a ring."},
    {NUMBER("tree_network_efficiency", CollectiveConstants, tree_network_efficiency, UNIT_NONE, 0.3, 1),
     .help = "A tree's rate between nodes over that of a ring."},
    {NUMBER("tree_ramp_factor", CollectiveConstants, tree_ramp_factor, UNIT_NONE, 0.5, 20),
     .help = "The time to fill a tree's pipeline over that for a ring of the same latency."},
    {NUMBER("send_ramp_factor", CollectiveConstants, send_ramp_factor, UNIT_NONE, 0.02, 2),
     .help = "The same for a send, which has a single hop to fill."},
    {NUMBER("mixed_ring_efficiency", CollectiveConstants, mixed_ring_efficiency, UNIT_NONE, 0.5, 1),
     .help = "The share of its peer-link rate that a ring keeps when it also crosses the network."},
    {NUMBER("ring_slice", CollectiveConstants, ring_slice_bytes, UNIT_BYTES, 32 * KIB, 4 * MIB),
     .help = "What a channel of a ring between nodes passes on at a time."},
    {NUMBER("copy_memory_share", CollectiveConstants, copy_memory_share, UNIT_NONE, 0.02, 1),
     .help = "The rate at which a ring copies a GPU's own part, over the memory bandwidth."},
    {NUMBER("pcie_ring_rate", CollectiveConstants, pcie_ring_bytes_per_s, UNIT_BYTES_PER_S, 1e10, 2e11),
     .help = "The most that the few channels of one PCIe ring carry."},
    {NUMBER("socket_ring_rate", CollectiveConstants, socket_ring_bytes_per_s, UNIT_BYTES_PER_S, 5e9, 1e11),
     .help = "The same when the ring passes between two CPUs."},
    {NUMBER("staged_socket_efficiency", CollectiveConstants, staged_socket_efficiency, UNIT_NONE, 0.3, 1),
     .help = "The rate of a staged ring that passes between two CPUs, over that of one on a single CPU."},
};
const KeyTable collective_keys = KEY_TABLE(CollectiveConstants, collective_rows);

const LinkType *link_catalog_link(const LinkCatalog *catalog, const char *name) {
    for (int i = 0; name && i < catalog->links.count; i++) {
        if (names_equal(catalog->links.items[i].name, name)) {
            return &catalog->links.items[i];
        }
    }
    return NULL;
}

const Transport *link_catalog_transport(const LinkCatalog *catalog, const char *name) {
    for (int i = 0; name && i < catalog->transports.count; i++) {
        if (strcmp(catalog->transports.items[i].name, name) == 0) {
            return &catalog->transports.items[i];
        }
    }
    return NULL;
}

void link_catalog_inherit(LinkCatalog *catalog) {
    for (int i = 0; i < catalog->transports.count; i++) {
        Transport *transport = &catalog->transports.items[i];
        const Transport *model = link_catalog_transport(catalog, transport->like);
        if (!model) {
            continue;
        }
        transport->ll128 = GIVEN(transport, ll128) ? transport->ll128 : model->ll128;
        transport->channels = GIVEN(transport, channels) ? transport->channels : model->channels;
        for (int k = 0; k < transport_keys.count; k++) {
            size_t offset = transport_keys.keys[k].offset;
            if (transport_keys.keys[k].type == KEY_NUMBER && !origin_given(&transport->origin, offset)) {
                memcpy((char *)transport + offset, (const char *)model + offset, sizeof(double));
            }
        }
    }
}

static bool read_transport(Arena *arena, const Node *entry, LinkCatalog *catalog, Error *error) {
    Transport transport = {.name = entry->key};
    if (!keys_read(arena, &transport_keys, entry, entry->key, &transport, error)) {
        return false;
    }
    if (transport.like && !link_catalog_transport(catalog, transport.like)) {
        return key_error(error, &transport.origin, "like", "expected the name of an earlier transport");
    }
    ARRAY_PUSH(arena, &catalog->transports, transport);
    return true;
}

bool link_catalog_read(Arena *arena, const Node *root, LinkCatalog *catalog, Error *error) {
    *catalog = (LinkCatalog){0};
    const Node *collectives = tree_get(root, "collectives");
    const Node *transports = tree_get(root, "transports");
    const Node *links = tree_get(root, "links");
    if (!collectives || !transports || !links) {
        return tree_error(error, root, NULL, "expected the sections collectives, transports and links");
    }
    if (!keys_read(arena, &collective_keys, collectives, "collectives", &catalog->collectives, error)) {
        return false;
    }
    for (int i = 0; i < transports->children.count; i++) {
        if (!read_transport(arena, transports->children.items[i], catalog, error)) {
            return false;
        }
    }
    link_catalog_inherit(catalog);
    catalog->links.items = ARENA_NEW(arena, LinkType, links->children.count);
    catalog->links.count = catalog->links.capacity = links->children.count;
    for (int i = 0; i < links->children.count; i++) {
        const Node *entry = links->children.items[i];
        LinkType *link = &catalog->links.items[i];
        link->name = entry->key;
        if (!keys_read(arena, &link_keys, entry, entry->key, link, error)) {
            return false;
        }
        if (!link->kind || link->bytes_per_s <= 0) {
            return tree_error(error, entry, entry->key, "a link needs a kind and a bandwidth");
        }
        if (link->transport && !link_catalog_transport(catalog, link->transport)) {
            return key_error(error, &link->origin, "transport", "no transport is named '%s'",
                             link->transport);
        }
    }
    return true;
}

bool link_catalog_load(Arena *arena, LinkCatalog *catalog, Error *error) {
    const Node *root = NULL;
    return tree_load_embedded(arena, &topologies_files, "topologies/catalog/links.yaml", &root, error) &&
           link_catalog_read(arena, root, catalog, error);
}

bool links_list(Arena *arena, LinkTypes *links, Error *error) {
    LinkCatalog catalog;
    if (!link_catalog_load(arena, &catalog, error)) {
        return false;
    }
    *links = catalog.links;
    return true;
}

bool link_load(Arena *arena, const char *name, LinkType *link, Error *error) {
    LinkCatalog catalog;
    if (!link_catalog_load(arena, &catalog, error)) {
        return false;
    }
    const LinkType *found = link_catalog_link(&catalog, name);
    if (found) {
        *link = *found;
        return true;
    }
    const char **names = ARENA_NEW(arena, const char *, catalog.links.count);
    for (int i = 0; i < catalog.links.count; i++) {
        names[i] = catalog.links.items[i].name;
    }
    return error_unknown(error, "unknown link '%s'; %s", name,
                         names_suggest(arena, name, names, catalog.links.count));
}
