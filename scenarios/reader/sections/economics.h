/* The `economics` section: prices that replace the catalogue's, electricity, and the terms of owning. */
#ifndef SCENARIOS_READER_SECTIONS_ECONOMICS_H
#define SCENARIOS_READER_SECTIONS_ECONOMICS_H

#include "models/spec/job.h"
#include "sim/base/figures.h"

typedef enum {
    BASIS_ON_DEMAND,
    BASIS_RESERVED,
    BASIS_SPOT,
    BASIS_OWNED,    /* the job's share of the machine's life, and its electricity */
    BASIS_PURCHASE, /* the whole price, and the job's electricity */
    BASIS_COUNT
} CostBasis;

extern const char *const basis_names[];

static inline bool basis_is_rent(CostBasis basis) {
    return basis < BASIS_OWNED;
}

/* In US dollars, whatever currency they were given in. Those down to `host_power_w` are NAN unless they were
 * given. */
typedef struct {
    Origin origin;
    double price_usd, rent_usd_per_h; /* of the whole cluster */
    double gpu_price_usd, node_price_usd, port_price_usd;
    double gpu_rent_usd_per_h, node_rent_usd_per_h;
    double cpu_node_price_usd, cpu_node_rent_usd_per_h;
    double host_power_w;
    const char *price_date;
    Currency currency;
    CostBasis basis;
    double reserved_discount, spot_discount;
    double bridge_price_usd;
    double electricity_usd_per_kwh, pue, voltage_v;
    double lifetime_s, utilisation, maintenance_per_year, resale;
} EconomicsSpec;

extern const KeyTable economics_keys;

/* Reads `node`, which may be NULL, over the defaults. */
bool economics_read(Arena *arena, const Node *node, EconomicsSpec *economics, Error *error);
/* Like the catalogue's other prices, that of a bridge is left out unless it was given. */
const Node *economics_write(Arena *arena, const EconomicsSpec *economics);
/* Adds a note for each price that was given for something that the job's cluster lacks. */
void economics_note_idle_keys(Arena *arena, const EconomicsSpec *economics, const Job *job, Notes *notes);
/* Whether the user gave a price to buy the machines at; and one to rent them at. */
bool economics_quotes_price(const EconomicsSpec *economics);
bool economics_quotes_rent(const EconomicsSpec *economics);

#endif
