/* Everything that rigsim knows by name, as cards of facts for `list` and `show`. */
#ifndef CLI_CATALOGUE_CATALOGUE_H
#define CLI_CATALOGUE_CATALOGUE_H

#include "sim/document/tree.h"

typedef struct {
    const char *key;   /* in JSON and CSV, ending in its unit */
    const Node *value; /* null when unknown */
    const char *label; /* on the screen; NULL when another fact's text covers this one */
    const char *text;  /* NULL when there is nothing to say */
} Fact;

/* All cards of one shelf have the same facts in the same order. */
typedef struct {
    const char *name;
    const char *title; /* for people */
    ARRAY(Fact) facts;
    const Node *settings; /* the scenario keys that it stands for, or NULL */
    Notes notes;
    Strings sources;
} Card;

typedef struct {
    const char *key; /* of a fact */
    const char *heading;
    bool is_number;
} ShelfColumn;

typedef struct {
    const char *plural;
    const char *singular;
    const ShelfColumn *columns; /* what `list` shows beside the name, ending in {0} */
    const char *footer;         /* or NULL */
    bool (*names)(Arena *arena, Strings *names, Error *error);
    /* `card` starts as {0}, and its name stays NULL when the shelf has nothing that `typed` means. */
    bool (*find)(Arena *arena, const char *typed, Card *card, Error *error);
} Shelf;

extern const Shelf device_shelf, system_shelf, link_shelf, model_shelf, stack_shelf, engine_shelf,
    loader_shelf, dataset_shelf, environment_shelf;
/* Ends in NULL. */
extern const Shelf *const shelves[];

/* The shelf that "devices" or "device" means, or NULL. */
const Shelf *shelf_named(const char *typed);
void shelf_add_names(Arena *arena, Strings *names, Strings more);

/* `text` may be NULL. */
void card_text(Arena *arena, Card *card, const char *key, const char *label, const char *text);
/* `text` is shown only when `value` is above 0; otherwise the value is unknown or does not apply. */
void card_number(Arena *arena, Card *card, const char *key, const char *label, double value,
                 const char *text);
void card_count(Arena *arena, Card *card, const char *key, const char *label, int count);
void card_flag(Arena *arena, Card *card, const char *key, const char *label, bool value);
const Fact *card_fact(const Card *card, const char *key);
const Node *card_tree(Arena *arena, const Card *card);
/* "a, b, c", or NULL for none. */
const char *card_join(Arena *arena, const Strings *words);
/* The same, of a list of scalars, which may be NULL. */
const char *card_list_text(Arena *arena, const Node *list);

#endif
