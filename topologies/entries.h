/* Named entries of the catalogue files, found by scanning lines so that only the one needed is parsed. */
#ifndef TOPOLOGIES_ENTRIES_H
#define TOPOLOGIES_ENTRIES_H

#include "sim/document/tree.h"

typedef enum {
    ENTRIES_DEVICES,
    ENTRIES_BOARDS,
    ENTRIES_SYSTEMS,
    ENTRIES_SOURCES
} EntryFile;

/* Whose price it is and when. Check price_known first: an unknown price is NaN, never 0. */
typedef struct {
    double usd;        /* to buy, or for an hour */
    const char *date;  /* 2024, 2026-07 or "undated" */
    const char *basis; /* who asks it, or NULL */
} Price;

/* What `rigsim show` says about where an entry's figures come from. */
typedef struct {
    const Node *aliases; /* lists, or NULL */
    const Node *sources;
    const Node *unverified;
    const char *remark;
} Provenance;

/* Rows for a spec with the members `price`, `rent` and `provenance`. */
#define ENTRY_KEYS(spec)                                                                                     \
    {KEY("price", KEY_NUMBER, spec, price.usd), .minimum = 1, .maximum = 1e9},                               \
        {KEY("price_date", KEY_TEXT, spec, price.date)}, {KEY("price_basis", KEY_TEXT, spec, price.basis)},  \
        {KEY("rent", KEY_NUMBER, spec, rent.usd), .minimum = 0.01, .maximum = 1e6},                          \
        {KEY("rent_date", KEY_TEXT, spec, rent.date)}, {KEY("rent_basis", KEY_TEXT, spec, rent.basis)},      \
        {KEY("aliases", KEY_TREE, spec, provenance.aliases)},                                                \
        {KEY("sources", KEY_TREE, spec, provenance.sources)},                                                \
        {KEY("unverified", KEY_TREE, spec, provenance.unverified)}, {                                        \
        KEY("remark", KEY_TEXT, spec, provenance.remark)                                                     \
    }

Price price_unknown(void);
bool price_known(Price price);

/* The name of the entry that `typed` means, or NULL. Case, punctuation and a vendor in front do not count. */
const char *entries_resolve(Arena *arena, EntryFile file, const char *typed);
/* `name` is an entry's own name, as entries_resolve and entries_names give it. */
bool entries_load(Arena *arena, EntryFile file, const char *name, const Node **entry, Error *error);
/* Appends the names in the order of the file, and their aliases if asked. */
void entries_names(Arena *arena, EntryFile file, bool with_aliases, Strings *names);
/* Appends the address of each source. */
bool provenance_sources(Arena *arena, const Provenance *provenance, Strings *addresses, Error *error);

#endif
