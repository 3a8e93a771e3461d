#include "analysis/cost/prices.h"

#include <math.h>
#include <string.h>

#include "sim/base/text.h"

double network_ports(const Job *job) {
    const Cluster *cluster = &job->cluster;
    const NetworkSpec *network = &cluster->network;
    double nics =
        job_nodes(job) > 1 ? (double)cluster->nodes * cluster_nics_in_use(cluster) + job->rl.cpu_nodes : 0;
    /* Half of a leaf's ports face its nodes. Two tiers of such switches reach radix² / 2 NICs. */
    double radix = 2.0 * network->nodes_per_leaf;
    bool one_switch = network->topology == TOPOLOGY_SINGLE_SWITCH || nics <= radix;
    int upper_tiers = one_switch ? 0 : nics <= radix * radix / 2 ? 1 : 2;
    return nics + ceil(2 * upper_tiers * nics / network->oversubscription);
}

double rent_on_basis(const Prices *prices, const EconomicsSpec *economics, CostBasis basis) {
    return prices->rent_usd_per_h * (1 - (basis == BASIS_RESERVED ? economics->reserved_discount
                                          : basis == BASIS_SPOT   ? economics->spot_discount
                                                                  : 0));
}

/* A sum of prices that says what it holds, or the first thing that it lacks. */
typedef struct {
    Arena *arena;
    Currency currency;
    double usd;
    TextBuilder items;
    const char *missing;
} Bill;

static void bill_add(Bill *bill, double count, Price each, const char *item, const char *key) {
    bill->usd += count * each.usd;
    if (!price_known(each) && !bill->missing) {
        bill->missing = arena_format(bill->arena, "none is known for %s; set economics.%s", item, key);
    }
    const char *date = each.date && strcmp(each.date, "undated") != 0 ? each.date : NULL;
    bool dateless = !date && each.basis && strcmp(each.basis, "estimate") == 0;
    text_append(bill->arena, &bill->items,
                arena_format(bill->arena, "%s%s for %s (%s%s%s)", bill->items.count ? ", " : "",
                             money_text(bill->arena, bill->currency, each.usd), item,
                             each.basis ? each.basis : "", each.basis && !dateless ? ", " : "",
                             date       ? date
                             : dateless ? ""
                                        : "undated"));
}

static const char *bill_source(const Bill *bill) {
    return bill->missing ? bill->missing : text_of(&bill->items);
}

static Price own_price(const EconomicsSpec *economics, double usd) {
    return (Price){usd, economics->price_date, "yours"};
}

/* `given_usd`, unless NAN, replaces the catalogue's figure for the cluster's main kind. */
static void bill_gpus(Bill *bill, const Scenario *scenario, bool rent, double given_usd) {
    const Cluster *cluster = &scenario->job.cluster;
    for (int kind = 0; kind < cluster_kinds(cluster); kind++) {
        const Device *device = cluster_kind_device(cluster, kind);
        Price each = kind == 0 && !isnan(given_usd) ? own_price(&scenario->economics, given_usd)
                     : rent                         ? device->rent
                                                    : device->price;
        const char *keys[2][2] = {{"gpu_price", "node_price"}, {"gpu_rent", "node_rent"}};
        bill_add(bill, cluster_kind_gpus(cluster, kind), each,
                 arena_format(bill->arena, "each %s", device->label),
                 keys[rent][kind > 0 || (!rent && !price_known(cluster->costs.rest_price))]);
    }
}

static const char *node_item(Arena *arena, const Scenario *scenario) {
    const Cluster *cluster = &scenario->job.cluster;
    return cluster->nodes > 1 ? arena_format(arena, "each node of %s", cluster->label) : cluster->label;
}

static void bill_rent(Bill *bill, const Scenario *scenario) {
    const Cluster *cluster = &scenario->job.cluster;
    const EconomicsSpec *economics = &scenario->economics;
    if (!isnan(economics->node_rent_usd_per_h)) {
        bill_add(bill, cluster->nodes, own_price(economics, economics->node_rent_usd_per_h),
                 node_item(bill->arena, scenario), "");
    } else if (isnan(economics->gpu_rent_usd_per_h) && price_known(cluster->costs.system_rent)) {
        bill_add(bill, cluster->nodes, cluster->costs.system_rent, node_item(bill->arena, scenario), "");
    } else {
        bill_gpus(bill, scenario, true, economics->gpu_rent_usd_per_h);
    }
}

static void bill_nodes(Bill *bill, const Scenario *scenario) {
    const Cluster *cluster = &scenario->job.cluster;
    const EconomicsSpec *economics = &scenario->economics;
    const NodeCosts *costs = &cluster->costs;
    if (!isnan(economics->node_price_usd)) {
        bill_add(bill, cluster->nodes, own_price(economics, economics->node_price_usd),
                 node_item(bill->arena, scenario), "");
        return;
    }
    /* A cloud's instance has a rent and no price, since it is not for sale. */
    if (isnan(economics->gpu_price_usd) &&
        (price_known(costs->system_price) || price_known(costs->system_rent))) {
        bill_add(bill, cluster->nodes, costs->system_price, node_item(bill->arena, scenario), "node_price");
    } else {
        bill_gpus(bill, scenario, false, economics->gpu_price_usd);
        bill_add(bill, cluster->nodes, costs->rest_price, "the rest of a node", "node_price");
    }
    int pairs = interconnect_bridged_cards(cluster->interconnect) ? cluster->gpus_per_node / 2 : 0;
    if (pairs > 0) {
        Price bridges = {economics->bridge_price_usd, NULL, "estimate"};
        bill_add(bill, (double)cluster->nodes * pairs,
                 GIVEN(economics, bridge_price_usd) ? own_price(economics, bridges.usd) : bridges,
                 "bridging a pair", "");
    }
}

/* The catalogue prices only some links, so a port of the same speed may stand in for one of another kind. */
static Price port_price(Arena *arena, const Cluster *cluster) {
    const LinkTypes *links = &cluster->link_catalog->links;
    Price price = price_unknown();
    for (int i = 0; i < links->count; i++) {
        const LinkType *link = &links->items[i];
        bool same_kind = strcmp(link->kind, network_type_names[cluster->network.type]) == 0;
        if (link->port_price_usd > 0 && fabs(link->bytes_per_s / cluster->network.bytes_per_s - 1) < 0.01 &&
            (same_kind || !price_known(price))) {
            price = (Price){link->port_price_usd, NULL, arena_format(arena, "as for %s", link->name)};
        }
    }
    return price;
}

Prices prices_of(Arena *arena, const Scenario *scenario) {
    Bill empty = {arena, .currency = scenario->economics.currency}, rent = empty, price = empty;
    bill_rent(&rent, scenario);
    bill_nodes(&price, scenario);
    const EconomicsSpec *economics = &scenario->economics;
    int cpu_nodes = scenario->job.rl.cpu_nodes;
    if (cpu_nodes > 0) {
        bill_add(&rent, cpu_nodes, own_price(economics, economics->cpu_node_rent_usd_per_h),
                 "each CPU-only node", "cpu_node_rent");
        bill_add(&price, cpu_nodes, own_price(economics, economics->cpu_node_price_usd), "each CPU-only node",
                 "cpu_node_price");
    }
    double ports = network_ports(&scenario->job);
    Price port = own_price(economics, economics->port_price_usd);
    if (ports > 0) {
        port = price_known(port) ? port : port_price(arena, &scenario->job.cluster);
        bill_add(&price, ports, port, arena_format(arena, "each of %.0f switch ports", ports), "port_price");
    }
    if (!isnan(economics->price_usd)) {
        price = empty;
        bill_add(&price, 1, own_price(economics, economics->price_usd), scenario->cluster_name, "");
    }
    if (!isnan(economics->rent_usd_per_h)) {
        rent = empty;
        bill_add(&rent, 1, own_price(economics, economics->rent_usd_per_h), scenario->cluster_name, "");
    }
    return (Prices){.price_usd = price.usd,
                    .network_price_usd = ports == 0                    ? 0
                                         : isnan(economics->price_usd) ? ports * port.usd
                                                                       : NAN,
                    .rent_usd_per_h = rent.usd,
                    .price_source = bill_source(&price),
                    .rent_source = bill_source(&rent)};
}
