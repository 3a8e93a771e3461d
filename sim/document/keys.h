/* Key tables: each scenario key is declared once, and that row drives reading, checking, --set,
 * the resolved output and the JSON Schema.
 *
 * A table fills a spec: a struct whose first member is `Origin origin`. */
#ifndef SIM_DOCUMENT_KEYS_H
#define SIM_DOCUMENT_KEYS_H

#include <stdint.h>

#include "sim/base/units.h"
#include "sim/document/tree.h"

#define SPEC_LIMIT_BYTES 2048

/* Where a spec was written, and which of its fields were. */
typedef struct {
    const Node *node;
    const char *path;                    /* dotted, such as "cluster.network" */
    uint8_t given[SPEC_LIMIT_BYTES / 8]; /* one bit for each byte offset in the spec */
} Origin;

#define FIELD_OFFSET(spec, field) ((size_t)((const char *)&(spec)->field - (const char *)(spec)))
#define GIVEN(spec, field) origin_given(&(spec)->origin, FIELD_OFFSET(spec, field))
#define DEFAULT_TO(spec, field, value) ((spec)->field = GIVEN(spec, field) ? (spec)->field : (value))
#define SET_GIVEN(spec, field, is_given)                                                                     \
    origin_set_given(&(spec)->origin, FIELD_OFFSET(spec, field), is_given)

static inline bool origin_given(const Origin *origin, size_t offset) {
    return (origin->given[offset / 8] >> (offset % 8)) & 1;
}

static inline void origin_set_given(Origin *origin, size_t offset, bool is_given) {
    unsigned bit = 1U << (offset % 8);
    origin->given[offset / 8] = (uint8_t)((origin->given[offset / 8] & ~bit) | (is_given ? bit : 0));
}

typedef ARRAY(int) IntList;

/* The field of a KEY_SECTIONS key: `count` specs of the section's type. */
typedef struct {
    void *items;
    int count;
} SpecList;

typedef enum {
    KEY_BOOL,     /* bool */
    KEY_INT,      /* int */
    KEY_NUMBER,   /* double, in `unit` */
    KEY_CHOICE,   /* an enum that indexes `choices` */
    KEY_TEXT,     /* const char * */
    KEY_INTS,     /* IntList; a single number is a list of one */
    KEY_SECTION,  /* a nested spec */
    KEY_SECTIONS, /* SpecList */
    KEY_TREE,     /* const Node *, which the table's owner reads */
} KeyType;

typedef struct KeyTable KeyTable;

typedef struct {
    const char *name;
    KeyType type;
    size_t offset;
    const char *help; /* one sentence, for the schema and the manual */
    double minimum;   /* inclusive bounds of every number */
    double maximum;
    Unit unit;
    const char *const *choices; /* ends in NULL; a KEY_TREE with these takes one, or a list */
    const char *const *aliases; /* another word, then the choice that it means; ends in NULL */
    const KeyTable *section;    /* for a KEY_TREE, optional: the keys that it takes as a mapping */
} Key;

struct KeyTable {
    const Key *keys;
    int count;
    size_t spec_size;
};

/* Starts a row: {KEY("layers", KEY_INT, TransformerSpec, layers), .help = "...", .minimum = 1, ...}. */
#define KEY(key_name, key_type, spec, field)                                                                 \
    .name = (key_name), .type = (key_type), .offset = offsetof(spec, field)
#define KEY_TABLE(spec, rows)                                                                                \
    { (rows), COUNT_OF(rows), sizeof(spec) }

/* Reads the map `node` (NULL: nothing) over what `spec` already holds, and marks those fields given.
 * Unknown keys, wrong types and values out of bounds are errors. A key set to `null` counts as absent. */
bool keys_read(Arena *arena, const KeyTable *table, const Node *node, const char *path, void *spec,
               Error *error);
/* The spec as a map that keys_read reads back to the same values. A field is left out when it is
 * unset: NULL, an empty list or section, or a number outside its bounds. */
const Node *keys_write(Arena *arena, const KeyTable *table, const void *spec);
/* The row at a dotted path, or NULL. `offset`, unless NULL, receives the field's offset in the spec. */
const Key *keys_find(const KeyTable *table, const char *path, size_t *offset);

/* Reads one value as `key` describes it, into `field`. `path` is the value's dotted key. */
bool keys_read_value(Arena *arena, const Key *key, const Node *node, const char *path, void *field,
                     Error *error);
/* "path.key", or "key" when `path` is empty or NULL. */
const char *keys_path(Arena *arena, const char *path, const char *key);
/* Fails unless `node` is a map, a null or NULL. */
bool keys_expect_map(const Node *node, const char *path, Error *error);
/* The error for a `child` of the map at `path` whose key is none of `names`. */
void keys_unknown_error(Arena *arena, const Node *child, const char *path, const char *const *names,
                        int count, Error *error);

/* An input error about `key` of a spec, at the line where that key, or else its section, stands. */
void key_error_set(Error *error, ErrorKind kind, const Origin *origin, const char *key, const char *format,
                   ...) PRINTF_LIKE(5);
#define key_error(error, ...) (key_error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define key_unknown(error, ...) (key_error_set(error, ERROR_UNKNOWN_NAME, __VA_ARGS__), false)
#define key_impossible(error, ...) (key_error_set(error, ERROR_IMPOSSIBLE, __VA_ARGS__), false)

#endif
