/* What a whole cluster costs to buy and to rent: the catalogue's prices, under the scenario's own. */
#ifndef ANALYSIS_COST_PRICES_H
#define ANALYSIS_COST_PRICES_H

#include "scenarios/reader/scenario.h"
#include "sim/base/figures.h"

/* An unknown figure is NAN. */
typedef struct {
    double price_usd;                       /* nodes, bridges and network */
    double network_price_usd;               /* the part for switch ports */
    double rent_usd_per_h;                  /* on demand */
    const char *price_source, *rent_source; /* each with its date; or what is missing, and the key for it */
} Prices;

Prices prices_of(Arena *arena, const Scenario *scenario);
/* The ports of the switches that join the nodes, with those between the switches. */
double network_ports(const Job *job);
/* The hourly rent on a basis of rent. */
double rent_on_basis(const Prices *prices, const EconomicsSpec *economics, CostBasis basis);

#endif
