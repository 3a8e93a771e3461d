/* A YAML or JSON document as a tree that remembers where each value was written.
 *
 * Trees are immutable once built, so they can be shared between scenarios and threads: functions
 * that change one return a new root. Scalars stay text; a key table gives them their type. */
#ifndef SIM_DOCUMENT_TREE_H
#define SIM_DOCUMENT_TREE_H

#include <jansson.h>

#include "sim/base/arena.h"
#include "sim/base/embedded.h"
#include "sim/base/notes.h"

#define TREE_STDIN_NAME "standard input" /* the `file` of what was read from there */
#define TREE_LIMIT_BYTES (8 << 20)
#define TREE_LIMIT_DEPTH 64
#define TREE_LIMIT_ANCHORS 1000
#define TREE_LIMIT_VALUES 500000 /* with aliases expanded */

typedef enum {
    NODE_NULL,
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP
} NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    const char *key;  /* set for the children of a map */
    const char *text; /* set for a scalar */
    bool quoted;      /* a scalar that JSON would write as a string whatever it looks like */
    bool blank;       /* a null that was not spelt out: nothing follows the colon */
    bool aliased;     /* it has an anchor, which an alias uses */
    const char *file; /* or the flag that set it */
    int line;         /* from 1; 0 when it comes from no file */
    ARRAY(const Node *) children;
    const Strings *sources; /* of a root that was put together from files: their paths */
};

/* A `file` that starts with "--" names a flag, whose values have no line. */
bool tree_parse(Arena *arena, const char *file, const char *text, size_t size, const Node **root,
                Error *error);
/* `path` is a file, or "-" for standard input. */
bool tree_load(Arena *arena, const char *path, const Node **root, Error *error);
/* Only the bytes, with no NUL after them. It stops reading once `size` is past the limit. */
bool tree_read_file(Arena *arena, const char *path, int limit_bytes, const char **text, size_t *size,
                    Error *error);
bool tree_load_embedded(Arena *arena, const EmbeddedFiles *files, const char *path, const Node **root,
                        Error *error);
/* The keys of the map at the top-level `key` of such a file. */
Strings tree_embedded_keys(Arena *arena, const EmbeddedFiles *files, const char *path, const char *key);

/* The child of a map, or NULL. `map` may be NULL or no map. */
const Node *tree_get(const Node *map, const char *key);
/* The same along a dotted path. */
const Node *tree_find(const Node *root, const char *path);
/* As tree_get, but NULL also for a key that is set to null or left blank. */
const Node *tree_stated(const Node *map, const char *key);
/* The path in a scalar. A relative one starts at the folder of the file that gives it, and ~/ at home. */
const char *tree_path(Arena *arena, const Node *scalar);
/* A copy of `root` with the dotted `path` set to `value`, or removed when that is NULL. */
const Node *tree_set(Arena *arena, const Node *root, const char *path, const Node *value);
/* Maps merge key by key and `over` wins; anything else is replaced. Either may be NULL. */
const Node *tree_merge(Arena *arena, const Node *under, const Node *over);

Node *tree_new(Arena *arena, NodeKind kind);
Node *tree_copy(Arena *arena, const Node *node); /* children are shared, their array is not */
Node *tree_scalar(Arena *arena, const char *text, bool quoted);
/* Appends to a list (`key` is NULL) or map that is still being built. It adds a copy, so
 * `child` must be complete. */
void tree_add(Arena *arena, Node *parent, const char *key, const Node *child);

/* A new reference. Unquoted numbers and booleans become JSON numbers and booleans. */
json_t *tree_to_json(const Node *root);
/* json_dumps, with each number as short as it can be and still read back exactly. The caller frees it. NULL
 * when `json` is, or memory runs out. */
char *text_of_json(const json_t *json, size_t flags);
const char *tree_to_yaml(Arena *arena, const Node *root);

/* An input error that reads "FILE:LINE: KEY: message". `node` and `key` may be NULL. */
void tree_error_set(Error *error, ErrorKind kind, const Node *node, const char *key, const char *format, ...)
    PRINTF_LIKE(5);
#define tree_error(error, ...) (tree_error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define tree_unknown(error, ...) (tree_error_set(error, ERROR_UNKNOWN_NAME, __VA_ARGS__), false)

#endif
