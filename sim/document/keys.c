#include "sim/document/keys.h"

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "sim/base/names.h"
#include "sim/base/text.h"

#define LONGEST_TEXT 4096

const char *keys_path(Arena *arena, const char *path, const char *key) {
    return path && *path ? text_dotted(arena, path, key) : key;
}

static const char *colon_hint(const char *text) {
    return text && strchr(text, ':') ? "; an ordinary space must follow the colon, as in 'key: value'" : "";
}

static bool wrong_kind(const Node *node, const char *path, const char *expected, Error *error) {
    if (node->kind == NODE_SCALAR) {
        return tree_error(error, node, path, "expected %s, not '%.60s'%s", expected, node->text,
                          colon_hint(node->text));
    }
    if (node->kind == NODE_NULL) {
        return tree_error(error, node, path, "has no value; expected %s", expected);
    }
    return tree_error(error, node, path, "expected %s, not a %s", expected,
                      node->kind == NODE_MAP ? "mapping" : "list");
}

bool keys_expect_map(const Node *node, const char *path, Error *error) {
    return !node || node->kind == NODE_NULL || node->kind == NODE_MAP ||
           wrong_kind(node, path, "a mapping of keys and values", error);
}

void keys_unknown_error(Arena *arena, const Node *child, const char *path, const char *const *names,
                        int count, Error *error) {
    const char *full = keys_path(arena, path, child->key);
    const char *dot = strchr(child->key, '.');
    if (strncmp(child->key, "//", 2) == 0) {
        tree_error_set(error, ERROR_INPUT, child, NULL, "a comment starts with #, not //");
    } else if (strchr(child->key, ':')) {
        tree_error_set(error, ERROR_UNKNOWN_NAME, child, full, "unknown key%s", colon_hint(child->key));
    } else if (dot) {
        tree_error_set(error, ERROR_UNKNOWN_NAME, child, full,
                       "unknown key; in a file, nest it: %.*s: {%.60s: ...}", (int)(dot - child->key),
                       child->key, dot + 1);
    } else {
        tree_error_set(error, ERROR_UNKNOWN_NAME, child, full, "unknown key; %s",
                       names_suggest(arena, child->key, names, count));
    }
}

static bool read_bool(const Node *node, const char *path, bool *field, Error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    int index = node->kind == NODE_SCALAR ? names_find(node->text, words, COUNT_OF(words)) : -1;
    if (index < 0) {
        return wrong_kind(node, path, "true or false", error);
    }
    *field = index % 2;
    return true;
}

static bool read_number(Arena *arena, const Key *key, const Node *node, const char *path, double *field,
                        Error *error) {
    double value = 0;
    if (node->kind != NODE_SCALAR) {
        return wrong_kind(node, path, key->unit == UNIT_NONE ? "a number" : "a number with its unit", error);
    }
    if (!units_parse(node->text, key->unit, &value, error)) {
        return tree_error(error, node, path, "%s", error->message);
    }
    if (value < key->minimum || value > key->maximum) {
        bool low = value < key->minimum;
        return tree_error(error, node, path, "'%s' is too %s; it must be at %s %s", node->text,
                          low ? "small" : "large", low ? "least" : "most",
                          units_format_exact(arena, low ? key->minimum : key->maximum, key->unit));
    }
    *field = value;
    return true;
}

static bool read_int(Arena *arena, const Key *key, const Node *node, const char *path, int *field,
                     Error *error) {
    Key bounded = *key;
    bounded.minimum = fmax(key->minimum, INT_MIN);
    bounded.maximum = fmin(key->maximum, INT_MAX);
    double value = 0;
    if (!read_number(arena, &bounded, node, path, &value, error)) {
        return false;
    }
    if (value != floor(value)) {
        return tree_error(error, node, path, "expected a whole number, not '%s'", node->text);
    }
    if (strpbrk(node->text, "kK") && key->unit == UNIT_NONE) {
        return tree_error(error, node, path, "'%s' could be %.0f or %.0f; write it out", node->text, value,
                          value * 1.024);
    }
    *field = (int)value;
    return true;
}

static bool read_choice(Arena *arena, const Key *key, const Node *node, const char *path, int *field,
                        Error *error) {
    int count = names_count(key->choices);
    if (node->kind != NODE_SCALAR) {
        return wrong_kind(node, path, names_join(arena, key->choices, count), error);
    }
    const char *word = node->text;
    for (const char *const *alias = key->aliases; alias && *alias; alias += 2) {
        word = names_equal(node->text, alias[0]) ? alias[1] : word;
    }
    int index = names_find(word, key->choices, count);
    if (index < 0) {
        return tree_unknown(error, node, path, "unknown value '%.60s'; %s", node->text,
                            names_suggest(arena, node->text, key->choices, count));
    }
    *field = index;
    return true;
}

/* Text ends up on the screen, so it becomes one printable line. */
static bool read_text(Arena *arena, const Node *node, const char *path, const char **field, Error *error) {
    if (node->kind != NODE_SCALAR) {
        return wrong_kind(node, path, "text", error);
    }
    size_t length = strlen(node->text);
    if (length > LONGEST_TEXT) {
        return tree_error(error, node, path, "longer than the limit of %d bytes", LONGEST_TEXT);
    }
    char *text = arena_copy(arena, node->text, length + 1, 1);
    for (char *c = text; *c; c += text_character_bytes(c)) {
        if (strchr("\t\r\n", *c)) {
            *c = ' ';
        } else if (!text_character_bytes(c) || text_is_control(c)) {
            return tree_error(error, node, path, "expected printable UTF-8 text, without control characters");
        }
    }
    while (length > 0 && text[length - 1] == ' ') {
        text[--length] = '\0';
    }
    *field = text + strspn(text, " ");
    return true;
}

static bool read_ints(Arena *arena, const Key *key, const Node *node, const char *path, IntList *field,
                      Error *error) {
    bool is_list = node->kind == NODE_LIST;
    if (is_list && node->children.count == 0) {
        return tree_error(error, node, path, "the list is empty; expected at least one number");
    }
    IntList list = {0};
    for (int i = 0; i < (is_list ? node->children.count : 1); i++) {
        int value = 0;
        if (!read_int(arena, key, is_list ? node->children.items[i] : node, path, &value, error)) {
            return false;
        }
        ARRAY_PUSH(arena, &list, value);
    }
    *field = list;
    return true;
}

static bool read_sections(Arena *arena, const KeyTable *table, const Node *node, const char *path,
                          SpecList *field, Error *error) {
    if (node->kind != NODE_LIST) {
        return wrong_kind(node, path, "a list", error);
    }
    char *specs = arena_alloc(arena, (size_t)node->children.count, table->spec_size);
    for (int i = 0; i < node->children.count; i++) {
        if (!keys_read(arena, table, node->children.items[i], arena_format(arena, "%s[%d]", path, i),
                       specs + (size_t)i * table->spec_size, error)) {
            return false;
        }
    }
    *field = (SpecList){specs, node->children.count};
    return true;
}

bool keys_read_value(Arena *arena, const Key *key, const Node *node, const char *path, void *field,
                     Error *error) {
    switch (key->type) {
    case KEY_BOOL:
        return read_bool(node, path, field, error);
    case KEY_INT:
        return read_int(arena, key, node, path, field, error);
    case KEY_NUMBER:
        return read_number(arena, key, node, path, field, error);
    case KEY_CHOICE:
        return read_choice(arena, key, node, path, field, error);
    case KEY_TEXT:
        return read_text(arena, node, path, field, error);
    case KEY_INTS:
        return read_ints(arena, key, node, path, field, error);
    case KEY_SECTION:
        return keys_read(arena, key->section, node, path, field, error);
    case KEY_SECTIONS:
        return read_sections(arena, key->section, node, path, field, error);
    case KEY_TREE:
        *(const Node **)field = node;
        break;
    }
    return node->kind != NODE_NULL ||
           tree_error(error, node, path, "has no value; give one or remove the key");
}

static const Key *find_row(const KeyTable *table, const char *name, size_t length) {
    for (const Key *key = table->keys; key < table->keys + table->count; key++) {
        if (strncmp(key->name, name, length) == 0 && key->name[length] == '\0') {
            return key;
        }
    }
    return NULL;
}

static bool unknown_key(Arena *arena, const KeyTable *table, const Node *child, const char *path,
                        Error *error) {
    const char **names = ARENA_NEW(arena, const char *, table->count);
    for (int i = 0; i < table->count; i++) {
        names[i] = table->keys[i].name;
    }
    keys_unknown_error(arena, child, path, names, table->count, error);
    return false;
}

bool keys_read(Arena *arena, const KeyTable *table, const Node *node, const char *path, void *spec,
               Error *error) {
    Origin *origin = spec;
    origin->path = path;
    origin->node = node ? node : origin->node;
    if (!keys_expect_map(node, path, error)) {
        return false;
    }
    for (const Key *key = table->keys; key < table->keys + table->count; key++) {
        assert(key->offset < SPEC_LIMIT_BYTES);
        if (key->type == KEY_SECTION && !tree_get(node, key->name)) {
            /* Absent sections learn their paths too, for messages about their defaults. */
            (void)keys_read(arena, key->section, NULL, keys_path(arena, path, key->name),
                            (char *)spec + key->offset, error);
        }
    }
    for (int i = 0; node && i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        const Key *key = find_row(table, child->key, strlen(child->key));
        if (!key) {
            return unknown_key(arena, table, child, path, error);
        }
        if (child->kind == NODE_NULL && !child->blank) {
            continue;
        }
        if (!keys_read_value(arena, key, child, keys_path(arena, path, key->name), (char *)spec + key->offset,
                             error)) {
            return false;
        }
        origin_set_given(origin, key->offset, true);
    }
    return true;
}

static const Node *write_number(Arena *arena, const Key *key, double value) {
    if (!(value >= key->minimum && value <= key->maximum)) {
        return NULL;
    }
    return tree_scalar(arena, units_format_exact(arena, value, key->unit), key->unit != UNIT_NONE);
}

static const Node *write_value(Arena *arena, const Key *key, const void *field) {
    const int *whole = field;
    const char *const *text = field;
    const IntList *ints = field;
    const SpecList *specs = field;
    const Node *section = NULL;
    Node list = {.kind = NODE_LIST};
    switch (key->type) {
    case KEY_BOOL:
        return tree_scalar(arena, *(const bool *)field ? "true" : "false", false);
    case KEY_INT:
        return write_number(arena, key, *whole);
    case KEY_NUMBER:
        return write_number(arena, key, *(const double *)field);
    case KEY_CHOICE:
        return *whole >= 0 && *whole < names_count(key->choices)
                   ? tree_scalar(arena, key->choices[*whole], true)
                   : NULL;
    case KEY_TEXT:
        return *text ? tree_scalar(arena, *text, true) : NULL;
    case KEY_TREE:
        return *(const Node *const *)field;
    case KEY_SECTION:
        section = keys_write(arena, key->section, field);
        return section->children.count ? section : NULL;
    case KEY_INTS:
        for (int i = 0; i < ints->count; i++) {
            tree_add(arena, &list, NULL, write_number(arena, key, ints->items[i]));
        }
        break;
    case KEY_SECTIONS:
        for (int i = 0; i < specs->count; i++) {
            const char *spec = (const char *)specs->items + (size_t)i * key->section->spec_size;
            tree_add(arena, &list, NULL, keys_write(arena, key->section, spec));
        }
        break;
    }
    return list.children.count ? tree_copy(arena, &list) : NULL;
}

const Node *keys_write(Arena *arena, const KeyTable *table, const void *spec) {
    Node *map = tree_new(arena, NODE_MAP);
    for (const Key *key = table->keys; key < table->keys + table->count; key++) {
        tree_add(arena, map, key->name, write_value(arena, key, (const char *)spec + key->offset));
    }
    return map;
}

const Key *keys_find(const KeyTable *table, const char *path, size_t *offset) {
    size_t length = strcspn(path, ".");
    const Key *key = find_row(table, path, length);
    size_t inner = 0;
    const Key *found = key;
    if (key && path[length]) {
        found = key->type == KEY_SECTION ? keys_find(key->section, path + length + 1, &inner) : NULL;
    }
    if (found && offset) {
        *offset = key->offset + inner;
    }
    return found;
}

void key_error_set(Error *error, ErrorKind kind, const Origin *origin, const char *key, const char *format,
                   ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *section = origin->path ? origin->path : "";
    char path[256];
    snprintf(path, sizeof path, "%s%s%s", section, *section && key ? "." : "", key ? key : "");
    const Node *node = key ? tree_find(origin->node, key) : NULL;
    tree_error_set(error, kind, node && node->file ? node : origin->node, path, "%s", message);
}
