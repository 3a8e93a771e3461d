/* Machines from the catalogue: the boards that usually hold a device, and named systems built on them. */
#ifndef TOPOLOGIES_SYSTEM_H
#define TOPOLOGIES_SYSTEM_H

#include "topologies/cluster.h"

/* catalog/boards.yaml explains the fields. */
typedef struct {
    Origin origin;
    const char *label; /* reads well after "the": 4-GPU NVLink mesh board */
    int slots;
    int largest;
    int sold_from;
    bool rack_part;
    int shared_lanes;
    Interconnect interconnect;
    PcieSpec pcie;
    NetworkSpec network;
    HostSpec host;
    double rest_price_usd; /* NaN when unknown */
    double rest_power_w;
    Provenance provenance;
} Board;

typedef struct {
    Origin origin;
    const char *name;
    const char *label;
    const char *gpu;
    int gpus;
    const char *board_name;
    const Node *differences; /* from that board */
    double power_w;          /* 0 when unknown */
    Price price;
    Price rent;
    Provenance provenance;
    Board board;
} System;

/* Both take an entry's own name; see entries_resolve. `differences` is a map or NULL. */
bool board_load(Arena *arena, const char *name, const Node *differences, Board *board, Error *error);
bool system_load(Arena *arena, const char *name, System *system, Error *error);

/* The smallest of the device's boards with `slots`, or else its largest. `interconnect`, unless NULL, keeps
 * to the boards that can have it; when there is none, `board->slots` is 0. */
bool board_choose(Arena *arena, const Device *device, const Interconnect *interconnect, int slots,
                  Board *board, Error *error);
/* How many of these GPUs a node holds when a cluster of `gpus` fills its usual nodes. */
bool board_usual_gpus(Arena *arena, const Device *device, const Interconnect *interconnect, int gpus,
                      int *gpus_per_node, Error *error);
/* Whether `gpus` of them make a machine that is sold, or a whole number of their usual nodes. */
bool board_sold_with(Arena *arena, const Device *device, int gpus, bool *sold, Error *error);

#endif
