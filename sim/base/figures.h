/* Numbers for people. */
#ifndef SIM_BASE_FIGURES_H
#define SIM_BASE_FIGURES_H

#include "sim/base/arena.h"

/* Three figures, with commas between thousands: "0.437", "28,100". */
const char *figures_text(Arena *arena, double value);

/* Starts as {0}, which is the US dollar. */
typedef struct {
    const char *code; /* "EUR" */
    double per_usd;
} Currency;

static inline double currency_per_usd(Currency currency) {
    return currency.per_usd > 0 ? currency.per_usd : 1;
}

/* "$", "€", or the code and a space. */
const char *currency_sign(Arena *arena, Currency currency);
/* Dollars in that currency: "$0.34", "€1,430", "CHF 2.15M"; "unknown" for NAN. */
const char *money_text(Arena *arena, Currency currency, double usd);

#endif
