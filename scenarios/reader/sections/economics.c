#include "scenarios/reader/sections/economics.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "scenarios/reader/sections/section.h"
#include "topologies/operation.h"

const char *const basis_names[] = {"on-demand", "reserved", "spot", "owned", "purchase", NULL};

#define NUMBER(name, field, least, most, sentence)                                                           \
    KEY(name, KEY_NUMBER, EconomicsSpec, field), .minimum = (least), .maximum = (most), .help = (sentence)

static const Key rows[] = {
    {KEY("basis", KEY_CHOICE, EconomicsSpec, basis), .choices = basis_names,
     .help = "What the job's cost means: rent (on-demand, reserved, spot), its share of a machine that is "
             "owned, or the purchase of one."},
    {KEY("currency", KEY_TEXT, EconomicsSpec, currency.code),
     .help = "The three-letter code of the money given here and shown on screens; by default USD."},
    {NUMBER("exchange_rate", currency.per_usd, 1e-6, 1e6,
            "What one US dollar is in that currency, for the catalogue's prices.")},
    {NUMBER("price", price_usd, 0, 1e16, "The price of the whole cluster, with its network.")},
    {NUMBER("rent", rent_usd_per_h, 0, 1e13, "The hourly rent of the whole cluster, on demand.")},
    {NUMBER("gpu_price", gpu_price_usd, 0, 1e13, "The price of one GPU; the rest of the node is added.")},
    {NUMBER("node_price", node_price_usd, 0, 1e14, "The price of one whole node, GPUs included.")},
    {NUMBER("port_price", port_price_usd, 0, 1e10, "The price of one switch port with its optics.")},
    {NUMBER("bridge_price", bridge_price_usd, 0, 1e10,
            "The price of the NVLink bridges of a pair of cards.")},
    {NUMBER("gpu_rent", gpu_rent_usd_per_h, 0, 1e10, "The hourly rent of one GPU, on demand.")},
    {NUMBER("node_rent", node_rent_usd_per_h, 0, 1e11, "The hourly rent of one whole node, on demand.")},
    {NUMBER("cpu_node_price", cpu_node_price_usd, 0, 1e13, "The price of one of rl.cpu_nodes.")},
    {NUMBER("cpu_node_rent", cpu_node_rent_usd_per_h, 0, 1e10, "The hourly rent of one of them.")},
    {KEY("price_date", KEY_TEXT, EconomicsSpec, price_date),
     .help = "When the prices given here were quoted."},
    {NUMBER("reserved_discount", reserved_discount, 0, 0.99,
            "What a reservation takes off the on-demand rent.")},
    {NUMBER("spot_discount", spot_discount, 0, 0.99, "What an interruptible machine takes off it.")},
    {NUMBER("electricity_price", electricity_usd_per_kwh, 0, 1e5, "The price of a kWh.")},
    {NUMBER("pue", pue, 1, 5, "The building's power over the machines' own; 1 for a room without cooling.")},
    {NUMBER("host_power", host_power_w, 0, 1e7, "The most that a node draws besides its GPUs."),
     .unit = UNIT_WATTS},
    {NUMBER("voltage", voltage_v, 90, 1000, "Of the single-phase circuit that feeds a node, in volts.")},
    {NUMBER("lifetime", lifetime_s, 86400, 50 * 365.25 * 86400, "How long a bought machine is kept."),
     .unit = UNIT_SECONDS},
    {NUMBER("utilisation", utilisation, 0.001, 1, "The share of that time in which it works.")},
    {NUMBER("maintenance", maintenance_per_year, 0, 1,
            "Support and repairs each year, as a share of the price.")},
    {NUMBER("resale", resale, 0, 1, "What it sells for in the end, as a share of the price.")},
};
const KeyTable economics_keys = KEY_TABLE(EconomicsSpec, rows);

/* The keys that are money. A quote gives at most one of the first three, and one of the next three. */
static const char *const money_keys[] = {
    "price",      "node_price",   "gpu_price",      "rent",          "node_rent",        "gpu_rent",
    "port_price", "bridge_price", "cpu_node_price", "cpu_node_rent", "electricity_price"};
#define FORMS_OF_QUOTE 3
#define MOST_USD_PER_KWH 5

static double *money_of(EconomicsSpec *economics, const char *key) {
    return (double *)((char *)economics + keys_find(&economics_keys, key, NULL)->offset);
}

static bool gives(const EconomicsSpec *economics, const char *key) {
    return tree_stated(economics->origin.node, key) != NULL;
}

bool economics_quotes_price(const EconomicsSpec *economics) {
    return !isnan(economics->price_usd) || !isnan(economics->node_price_usd) ||
           !isnan(economics->gpu_price_usd);
}

bool economics_quotes_rent(const EconomicsSpec *economics) {
    return !isnan(economics->rent_usd_per_h) || !isnan(economics->node_rent_usd_per_h) ||
           !isnan(economics->gpu_rent_usd_per_h);
}

/* In much of the world 180.000 is how one writes 180000. */
static void note_thousands_points(Arena *arena, const EconomicsSpec *economics, Notes *notes) {
    for (int i = 0; i < FORMS_OF_QUOTE; i++) {
        const Node *node = tree_stated(economics->origin.node, money_keys[i]);
        const char *point = node && node->text ? strchr(node->text, '.') : NULL;
        if (point && point - node->text <= 3 && strlen(point) == 4 && strspn(point + 1, "0123456789") == 3) {
            notes_add(arena, notes, NOTE_WARNING, keys_path(arena, "economics", money_keys[i]),
                      "economics.%s is read as about %.*s, with a decimal point; for thousands write %.*s%s.",
                      money_keys[i], (int)(point - node->text), node->text, (int)(point - node->text),
                      node->text, point + 1);
        }
    }
}

void economics_note_idle_keys(Arena *arena, const EconomicsSpec *economics, const Job *job, Notes *notes) {
    bool cpu_priced = GIVEN(economics, cpu_node_price_usd) || GIVEN(economics, cpu_node_rent_usd_per_h);
    bool priced = cpu_priced || economics_quotes_price(economics) || economics_quotes_rent(economics) ||
                  GIVEN(economics, port_price_usd) || GIVEN(economics, bridge_price_usd);
    note_thousands_points(arena, economics, notes);
    if ((GIVEN(economics, price_usd) &&
         (GIVEN(economics, port_price_usd) || GIVEN(economics, bridge_price_usd) ||
          GIVEN(economics, cpu_node_price_usd))) ||
        (GIVEN(economics, rent_usd_per_h) && GIVEN(economics, cpu_node_rent_usd_per_h))) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "economics",
                  "The prices of ports, bridges and CPU-only nodes have no effect beside one for the whole "
                  "cluster.");
    }
    if (GIVEN(economics, port_price_usd) && job_nodes(job) == 1) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "economics.port_price",
                  "economics.port_price has no effect on one node.");
    }
    if (GIVEN(economics, bridge_price_usd) &&
        (!interconnect_bridged_cards(job->cluster.interconnect) || GIVEN(economics, node_price_usd))) {
        notes_add(
            arena, notes, NOTE_NO_EFFECT, "economics.bridge_price",
            "economics.bridge_price has no effect without NVLink bridges, or with economics.node_price.");
    }
    if (cpu_priced && job->rl.cpu_nodes == 0) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "economics.cpu_node_price",
                  "economics.cpu_node_price and cpu_node_rent have no effect without rl.cpu_nodes.");
    }
    if (economics->price_date && !priced) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "economics.price_date",
                  "economics.price_date has no effect unless a price or a rent is given too.");
    }
}

const Node *economics_write(Arena *arena, const EconomicsSpec *economics) {
    EconomicsSpec written = *economics;
    written.bridge_price_usd = GIVEN(economics, bridge_price_usd) ? economics->bridge_price_usd : NAN;
    for (int i = 0; i < COUNT_OF(money_keys) && economics->currency.per_usd > 0; i++) {
        double *money = money_of(&written, money_keys[i]);
        *money = strtod(arena_format(arena, "%.12g", *money * economics->currency.per_usd), NULL);
    }
    return keys_write(arena, &economics_keys, &written);
}

static bool convert_to_dollars(Arena *arena, EconomicsSpec *economics, Error *error) {
    Currency *currency = &economics->currency;
    char *code = arena_format(arena, "%s", currency->code ? currency->code : "USD");
    for (char *c = code; *c; c++) {
        *c = (char)toupper((unsigned char)*c);
    }
    if (strlen(code) != 3 || strspn(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != 3) {
        return key_error(error, &economics->origin, "currency",
                         "expected a code of three letters, such as EUR, not '%.20s'", currency->code);
    }
    bool is_usd = strcmp(code, "USD") == 0;
    if (is_usd ? currency_per_usd(*currency) != 1 : currency->per_usd == 0) {
        return is_usd ? key_error(error, &economics->origin, "exchange_rate",
                                  "it needs economics.currency, such as EUR")
                      : key_error(error, &economics->origin, "currency",
                                  "add economics.exchange_rate, the %s that one US dollar buys; the "
                                  "catalogue's prices are in dollars",
                                  code);
    }
    currency->code = currency->code ? code : NULL;
    for (int i = 0; i < COUNT_OF(money_keys); i++) {
        *money_of(economics, money_keys[i]) /=
            gives(economics, money_keys[i]) ? currency_per_usd(*currency) : 1;
    }
    return economics->electricity_usd_per_kwh <= MOST_USD_PER_KWH ||
           key_error(error, &economics->origin, "electricity_price",
                     "that is over the limit of %s a kWh; it is not in cents",
                     money_text(arena, *currency, MOST_USD_PER_KWH));
}

bool economics_read(Arena *arena, const Node *node, EconomicsSpec *economics, Error *error) {
    *economics = (EconomicsSpec){.price_usd = NAN,
                                 .rent_usd_per_h = NAN,
                                 .gpu_price_usd = NAN,
                                 .node_price_usd = NAN,
                                 .port_price_usd = NAN,
                                 .gpu_rent_usd_per_h = NAN,
                                 .node_rent_usd_per_h = NAN,
                                 .cpu_node_price_usd = NAN,
                                 .cpu_node_rent_usd_per_h = NAN,
                                 .host_power_w = NAN};
    if (!operation_load(arena, "economics", &economics_keys, economics, error) ||
        !keys_read(arena, &economics_keys, node, "economics", economics, error)) {
        return false;
    }
    for (int whole = 0; whole < 2 * FORMS_OF_QUOTE; whole++) {
        for (int part = whole + 1; part % FORMS_OF_QUOTE; part++) {
            if (gives(economics, money_keys[whole]) && gives(economics, money_keys[part])) {
                return key_error(error, &economics->origin, money_keys[whole],
                                 "it includes the GPUs; give it or %s", money_keys[part]);
            }
        }
    }
    return convert_to_dollars(arena, economics, error);
}

static bool read_economics(Arena *arena, const Node *node, Scenario *scenario, Error *error) {
    return economics_read(arena, node, &scenario->economics, error);
}

static bool resolve_economics(Arena *arena, Scenario *scenario, Error *error) {
    (void)error;
    economics_note_idle_keys(arena, &scenario->economics, &scenario->job, &scenario->notes);
    return true;
}

static const Node *write_economics(Arena *arena, const Scenario *scenario) {
    return economics_write(arena, &scenario->economics);
}

const Section economics_section = {"economics",
                                   "Prices, electricity and the terms of owning.",
                                   &economics_keys,
                                   offsetof(Scenario, economics),
                                   .per_entry = true,
                                   .read = read_economics,
                                   .resolve = resolve_economics,
                                   .write = write_economics};
