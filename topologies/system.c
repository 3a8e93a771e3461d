#include "topologies/system.h"

#include <math.h>

/* Clusters are built of 8-GPU nodes where those exist, even if a larger board was sold too. */
#define USUAL_SLOTS 8

static const Key board_rows[] = {
    {KEY("name", KEY_TEXT, Board, label)},
    {KEY("slots", KEY_INT, Board, slots), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS},
    {KEY("largest", KEY_INT, Board, largest), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS},
    {KEY("sold_from", KEY_INT, Board, sold_from), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS},
    {KEY("rack_part", KEY_BOOL, Board, rack_part)},
    {KEY("shared_lanes", KEY_INT, Board, shared_lanes), .minimum = 1, .maximum = 256},
    {KEY("interconnect", KEY_CHOICE, Board, interconnect), .choices = interconnect_names},
    {KEY("pcie", KEY_SECTION, Board, pcie), .section = &pcie_keys},
    {KEY("network", KEY_SECTION, Board, network), .section = &network_keys},
    {KEY("host", KEY_SECTION, Board, host), .section = &host_keys},
    {KEY("rest_price", KEY_NUMBER, Board, rest_price_usd), .minimum = 0, .maximum = 1e9},
    {KEY("rest_power", KEY_NUMBER, Board, rest_power_w), .minimum = 1, .maximum = 1e7, .unit = UNIT_WATTS},
    {KEY("sources", KEY_TREE, Board, provenance.sources)},
};
static const KeyTable board_keys = KEY_TABLE(Board, board_rows);

static const Key system_rows[] = {
    {KEY("name", KEY_TEXT, System, label)},
    {KEY("gpu", KEY_TEXT, System, gpu)},
    {KEY("gpus", KEY_INT, System, gpus), .minimum = 1, .maximum = CLUSTER_LIMIT_GPUS},
    {KEY("board", KEY_TEXT, System, board_name)},
    {KEY("node", KEY_TREE, System, differences)},
    {KEY("power", KEY_NUMBER, System, power_w), .minimum = 1, .maximum = 1e7, .unit = UNIT_WATTS},
    ENTRY_KEYS(System),
};
static const KeyTable system_keys = KEY_TABLE(System, system_rows);

bool board_load(Arena *arena, const char *name, const Node *differences, Board *board, Error *error) {
    *board = (Board){.rest_price_usd = NAN};
    const Node *entry = NULL;
    if (!entries_load(arena, ENTRIES_BOARDS, name, &entry, error) ||
        !keys_read(arena, &board_keys, tree_merge(arena, entry, differences), name, board, error)) {
        return false;
    }
    if (board->largest < board->slots) {
        board->largest = board->slots;
    }
    return true;
}

bool system_load(Arena *arena, const char *name, System *system, Error *error) {
    *system = (System){.name = name, .price = price_unknown(), .rent = price_unknown()};
    const Node *entry = NULL;
    return entries_load(arena, ENTRIES_SYSTEMS, name, &entry, error) &&
           keys_read(arena, &system_keys, entry, name, system, error) &&
           board_load(arena, system->board_name, system->differences, &system->board, error);
}

/* Any board can leave its faster links unused, and cards can be bridged in any machine. */
static bool can_have(const Device *device, const Board *board, Interconnect interconnect) {
    int bridged = interconnect_bridged_cards(interconnect);
    return interconnect == board->interconnect || interconnect == INTERCONNECT_PCIE ||
           (bridged > 0 && bridged <= device->bridged_cards);
}

bool board_choose(Arena *arena, const Device *device, const Interconnect *interconnect, int slots,
                  Board *board, Error *error) {
    *board = (Board){0};
    for (int i = 0; i < device->boards->children.count && board->slots < slots; i++) {
        Board next;
        if (!board_load(arena, device->boards->children.items[i]->text, NULL, &next, error)) {
            return false;
        }
        if (!interconnect || can_have(device, &next, *interconnect)) {
            *board = next;
        }
    }
    return true;
}

bool board_usual_gpus(Arena *arena, const Device *device, const Interconnect *interconnect, int gpus,
                      int *gpus_per_node, Error *error) {
    Board board;
    if (!board_choose(arena, device, interconnect, USUAL_SLOTS, &board, error)) {
        return false;
    }
    int most = board.interconnect == INTERCONNECT_TORUS ? board.largest : board.slots;
    *gpus_per_node = most > 0 && gpus > most ? most : gpus;
    return true;
}

bool board_sold_with(Arena *arena, const Device *device, int gpus, bool *sold, Error *error) {
    Board fitting;
    Board usual;
    if (!board_choose(arena, device, NULL, gpus, &fitting, error) ||
        !board_choose(arena, device, NULL, USUAL_SLOTS, &usual, error)) {
        return false;
    }
    int fewest = fitting.sold_from ? fitting.sold_from : fitting.slots;
    *sold = (!fitting.rack_part && gpus >= fewest && gpus <= fitting.slots) ||
            (usual.slots > 0 && gpus % usual.slots == 0);
    return true;
}
