#include "scenarios/reader/sections/economics.h"

#include <math.h>

#include "scenarios/reader/sections/section.h"
#include "topologies/operation.h"

const char *const basis_names[] = {"on-demand", "reserved", "spot", "owned", "purchase", NULL};

#define NUMBER(name, field, least, most, sentence)                                                           \
    KEY(name, KEY_NUMBER, EconomicsSpec, field), .minimum = (least), .maximum = (most), .help = (sentence)

static const Key rows[] = {
    {KEY("basis", KEY_CHOICE, EconomicsSpec, basis), .choices = basis_names,
     .help = "What the job's cost means: rent (on-demand, reserved, spot), its share of a machine that is "
             "owned, or the purchase of one."},
    {NUMBER("gpu_price", gpu_price_usd, 0, 1e9, "US dollars to buy one GPU; the rest of the node is added.")},
    {NUMBER("node_price", node_price_usd, 0, 1e10, "US dollars to buy one whole node, GPUs included.")},
    {NUMBER("port_price", port_price_usd, 0, 1e6, "US dollars for one switch port with its optics.")},
    {NUMBER("bridge_price", bridge_price_usd, 0, 1e6,
            "US dollars for the NVLink bridges of a pair of cards.")},
    {NUMBER("gpu_rent", gpu_rent_usd_per_h, 0, 1e6, "US dollars an hour for one GPU, on demand.")},
    {NUMBER("node_rent", node_rent_usd_per_h, 0, 1e7, "US dollars an hour for one whole node, on demand.")},
    {NUMBER("cpu_node_price", cpu_node_price_usd, 0, 1e9, "US dollars to buy one of rl.cpu_nodes.")},
    {NUMBER("cpu_node_rent", cpu_node_rent_usd_per_h, 0, 1e6, "US dollars an hour for one of them.")},
    {KEY("price_date", KEY_TEXT, EconomicsSpec, price_date),
     .help = "When the prices given here were quoted."},
    {NUMBER("reserved_discount", reserved_discount, 0, 0.99,
            "What a reservation takes off the on-demand rent.")},
    {NUMBER("spot_discount", spot_discount, 0, 0.99, "What an interruptible machine takes off it.")},
    {NUMBER("electricity_price", electricity_usd_per_kwh, 0, 5, "US dollars a kWh.")},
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

void economics_note_idle_keys(Arena *arena, const EconomicsSpec *economics, const Job *job, Notes *notes) {
    bool cpu_priced = GIVEN(economics, cpu_node_price_usd) || GIVEN(economics, cpu_node_rent_usd_per_h);
    bool priced = cpu_priced || GIVEN(economics, gpu_price_usd) || GIVEN(economics, node_price_usd) ||
                  GIVEN(economics, gpu_rent_usd_per_h) || GIVEN(economics, node_rent_usd_per_h) ||
                  GIVEN(economics, port_price_usd) || GIVEN(economics, bridge_price_usd);
    if (GIVEN(economics, port_price_usd) && job_nodes(job) == 1) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "economics.port_price",
                  "economics.port_price has no effect on one node.");
    }
    if (GIVEN(economics, bridge_price_usd) &&
        (job->cluster.interconnect != INTERCONNECT_NVLINK_PAIRS || GIVEN(economics, node_price_usd))) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "economics.bridge_price",
                  "economics.bridge_price has no effect without nvlink-pairs, or with economics.node_price.");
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
    return keys_write(arena, &economics_keys, &written);
}

bool economics_read(Arena *arena, const Node *node, EconomicsSpec *economics, Error *error) {
    *economics = (EconomicsSpec){.gpu_price_usd = NAN,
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
    if (GIVEN(economics, gpu_price_usd) && GIVEN(economics, node_price_usd)) {
        return key_error(error, &economics->origin, "node_price",
                         "it includes the GPUs; give it or gpu_price");
    }
    if (GIVEN(economics, gpu_rent_usd_per_h) && GIVEN(economics, node_rent_usd_per_h)) {
        return key_error(error, &economics->origin, "node_rent", "it includes the GPUs; give it or gpu_rent");
    }
    return true;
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
