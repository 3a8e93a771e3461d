/* Builds trees from libyaml's events, so that limits apply before any damage is done. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yaml.h>

#include "sim/document/tree_json.h"

#define BYTES_PER_VALUE 64 /* long text counts as several values, or aliases could multiply it */

typedef struct {
    const char *name;
    Node *node; /* NULL while its contents are being read */
    long values;
    int height;
} Anchor;

typedef struct {
    Arena *arena;
    Error *error;
    const char *file;
    const char *text;
    size_t size;
    yaml_parser_t yaml;
    yaml_event_t event;
    ARRAY(Anchor) anchors;
    long values;
    int deepest; /* reached within the current value */
    const Node *root;
} Parser;

static Node place(const Parser *parser, size_t line_from_zero) {
    bool is_flag = parser->file && strncmp(parser->file, "--", 2) == 0;
    return (Node){.file = parser->file, .line = is_flag ? 0 : (int)line_from_zero + 1};
}

static const char *line_text(const Parser *parser, size_t line_from_zero) {
    const char *start = parser->text;
    const char *end = parser->text + parser->size;
    const char *stop = memchr(start, '\n', parser->size);
    for (; stop && line_from_zero > 0; line_from_zero--) {
        start = stop + 1;
        stop = memchr(start, '\n', (size_t)(end - start));
    }
    size_t length = (size_t)((stop ? stop : end) - start);
    return memcpy(arena_alloc(parser->arena, length + 1, 1), start, length);
}

/* The usual slips, which libyaml's own messages do not name. */
static const char *slip_in(const char *line) {
    const char *key = line + strspn(line, " -");
    const char *colon = key + strspn(key, "abcdefghijklmnopqrstuvwxyz_0123456789");
    if (*key == '\t') {
        return "this line is indented with a tab; indent with spaces";
    }
    if (strncmp(key, "\u00a0", 2) == 0 || strstr(line, ":\u00a0")) {
        return "this line has a no-break space; replace it with an ordinary space";
    }
    if (strncmp(key, "```", 3) == 0) {
        return "this line is a Markdown fence; remove it, and the one at the end";
    }
    if (strncmp(key, "//", 2) == 0) {
        return "a comment starts with #, not //";
    }
    if (colon > key && *colon == ':' && colon[1] && !strchr(" \t\r", colon[1])) {
        return "a space must follow the colon, as in 'key: value'";
    }
    return NULL;
}

static bool syntax_error(Parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_MEMORY_ERROR) {
        return error_system(parser->error, "out of memory while reading YAML");
    }
    if (yaml->error == YAML_READER_ERROR) {
        size_t line = 0;
        for (size_t i = 0; i < yaml->problem_offset && i < parser->size; i++) {
            line += parser->text[i] == '\n';
        }
        Node at = place(parser, line);
        return tree_error(parser->error, &at, NULL, "this is not UTF-8 text (%s); save the file as UTF-8",
                          yaml->problem);
    }
    size_t lines[] = {yaml->problem_mark.line, yaml->problem_mark.line - (yaml->problem_mark.line > 0),
                      yaml->context ? yaml->context_mark.line : yaml->problem_mark.line, 0};
    for (int i = 0; i < COUNT_OF(lines); i++) {
        const char *slip = slip_in(line_text(parser, lines[i]));
        if (slip) {
            Node at = place(parser, lines[i]);
            return tree_error(parser->error, &at, NULL, "%s", slip);
        }
    }
    Node at = place(parser, lines[0]);
    const char *context =
        yaml->context && at.line
            ? arena_format(parser->arena, " %s that starts on line %zu", yaml->context, lines[2] + 1)
            : "";
    return tree_error(parser->error, &at, NULL,
                      "not valid YAML: %s%s; check the indentation, brackets and quotes", yaml->problem,
                      context);
}

static bool advance(Parser *parser) {
    yaml_event_delete(&parser->event);
    return yaml_parser_parse(&parser->yaml, &parser->event) || syntax_error(parser);
}

static bool spend(Parser *parser, const Node *at, long values, int depth) {
    parser->values += values;
    parser->deepest = depth > parser->deepest ? depth : parser->deepest;
    if (depth > TREE_LIMIT_DEPTH) {
        return tree_error(parser->error, at, NULL, "nested more deeply than the limit of %d levels",
                          TREE_LIMIT_DEPTH);
    }
    if (parser->values > TREE_LIMIT_VALUES) {
        return tree_error(parser->error, at, NULL, "more than the limit of %d values, with aliases expanded",
                          TREE_LIMIT_VALUES);
    }
    return true;
}

static bool read_alias(Parser *parser, int depth, Node *node) {
    const char *name = (const char *)parser->event.data.alias.anchor;
    for (int i = parser->anchors.count - 1; i >= 0; i--) {
        const Anchor *anchor = &parser->anchors.items[i];
        if (strcmp(anchor->name, name) != 0) {
            continue;
        }
        if (!anchor->node) {
            return tree_error(parser->error, node, NULL,
                              "the alias *%.60s is inside its own anchor, which makes a cycle", name);
        }
        int line = node->line;
        *node = *anchor->node;
        node->key = NULL;
        node->line = line;
        node->aliased = false;
        anchor->node->aliased = true;
        return spend(parser, node, anchor->values, depth + anchor->height);
    }
    return tree_error(parser->error, node, NULL, "the alias *%.60s has no anchor &%.60s before it", name,
                      name);
}

static bool read_scalar(Parser *parser, Node *node) {
    const char *text = (const char *)parser->event.data.scalar.value;
    size_t length = parser->event.data.scalar.length;
    const char *tag = (const char *)parser->event.data.scalar.tag;
    if (strlen(text) != length) {
        return tree_error(parser->error, node, NULL, "text cannot hold a NUL character");
    }
    node->quoted =
        tag ? strcmp(tag, YAML_STR_TAG) == 0 : parser->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    bool is_null = !length || !strcmp(text, "~") || !strcmp(text, "null") || !strcmp(text, "Null") ||
                   !strcmp(text, "NULL");
    if (is_null && !node->quoted) {
        node->blank = length == 0;
        return true;
    }
    node->kind = NODE_SCALAR;
    /* A block scalar ends in a line break that nobody means as part of a name. */
    yaml_scalar_style_t style = parser->event.data.scalar.style;
    bool is_block = style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE;
    char *copy = arena_copy(parser->arena, text, length + 1, 1);
    copy[length - (is_block && length > 0 && text[length - 1] == '\n')] = '\0';
    node->text = copy;
    return spend(parser, node, (long)(length / BYTES_PER_VALUE), 0);
}

static bool read_value(Parser *parser, int depth, Node **value);

static bool read_list(Parser *parser, int depth, Node *list) {
    list->kind = NODE_LIST;
    while (advance(parser)) {
        if (parser->event.type == YAML_SEQUENCE_END_EVENT) {
            return true;
        }
        Node *item = NULL;
        if (!read_value(parser, depth + 1, &item)) {
            return false;
        }
        ARRAY_PUSH(parser->arena, &list->children, item);
    }
    return false;
}

typedef struct {
    const Node *node;
    int index;
} Entry;

static int by_key_then_index(const void *left, const void *right) {
    const Entry *a = left;
    const Entry *b = right;
    int order = strcmp(a->node->key, b->node->key);
    return order ? order : a->index - b->index;
}

/* Refuses a repeat among the first `own` children, and drops repeats among the merged ones after them. */
static bool settle_keys(Parser *parser, Node *map, int own) {
    int count = map->children.count;
    Entry *sorted = ARENA_NEW(parser->arena, Entry, count);
    for (int i = 0; i < count; i++) {
        sorted[i] = (Entry){map->children.items[i], i};
    }
    qsort(sorted, (size_t)count, sizeof *sorted, by_key_then_index);
    for (int i = 1; i < count; i++) {
        const Node *earlier = sorted[i - 1].node;
        if (strcmp(earlier->key, sorted[i].node->key) != 0) {
            continue;
        }
        if (sorted[i].index < own) {
            const char *first =
                earlier->line ? arena_format(parser->arena, ", first given on line %d", earlier->line) : "";
            return tree_error(parser->error, sorted[i].node, earlier->key,
                              "duplicate key%s; keep one of them", first);
        }
        map->children.items[sorted[i].index] = NULL;
    }
    map->children.count = 0;
    for (int i = 0; i < count; i++) {
        if (map->children.items[i]) {
            map->children.items[map->children.count++] = map->children.items[i];
        }
    }
    return true;
}

static bool append_merged(Parser *parser, Node *map, const Node *merge) {
    bool is_list = merge->kind == NODE_LIST;
    for (int i = 0; i < (is_list ? merge->children.count : 1); i++) {
        const Node *source = is_list ? merge->children.items[i] : merge;
        if (source->kind != NODE_MAP) {
            return tree_error(parser->error, merge, "<<",
                              "a merge key takes a mapping, such as *name, or a list of them");
        }
        for (int j = 0; j < source->children.count; j++) {
            ARRAY_PUSH(parser->arena, &map->children, source->children.items[j]);
        }
    }
    return true;
}

/* In {a: 1,000} the comma ends the value and 000 becomes a key. */
static bool check_split_number(Parser *parser, const Node *map, const Node *child) {
    const Node *before = map->children.count ? map->children.items[map->children.count - 1] : NULL;
    if (child->blank && strspn(child->key, "0123456789") && before && before->text &&
        before->line == child->line && strspn(before->text, "0123456789")) {
        return tree_error(parser->error, child, before->key,
                          "the comma in '%.40s,%.40s' is ambiguous; write a decimal point (1.5) and no "
                          "thousands separator (1500 or 1_500)",
                          before->text, child->key);
    }
    return true;
}

static bool read_map(Parser *parser, int depth, Node *map) {
    map->kind = NODE_MAP;
    const Node *merge = NULL;
    while (advance(parser)) {
        if (parser->event.type == YAML_MAPPING_END_EVENT) {
            int own = map->children.count;
            return (!merge || append_merged(parser, map, merge)) && settle_keys(parser, map, own);
        }
        Node *key = NULL;
        Node *child = NULL;
        if (!read_value(parser, depth + 1, &key)) {
            return false;
        }
        if (key->kind != NODE_SCALAR) {
            return tree_error(parser->error, key, NULL, "a key must be a name");
        }
        if (!advance(parser) || !read_value(parser, depth + 1, &child)) {
            return false;
        }
        child->key = key->text;
        child->line = key->line;
        if (key->quoted || strcmp(key->text, "<<") != 0) {
            if (!check_split_number(parser, map, child)) {
                return false;
            }
            ARRAY_PUSH(parser->arena, &map->children, child);
        } else if (merge) {
            return tree_error(parser->error, key, "<<",
                              "duplicate key, first given on line %d; write <<: [*a, *b]", merge->line);
        } else {
            merge = child;
        }
    }
    return false;
}

static bool check_tag(Parser *parser, const Node *node, const char *tag) {
    static const char *const known[] = {YAML_NULL_TAG,  YAML_BOOL_TAG, YAML_STR_TAG, YAML_INT_TAG,
                                        YAML_FLOAT_TAG, YAML_SEQ_TAG,  YAML_MAP_TAG};
    for (int i = 0; i < COUNT_OF(known); i++) {
        if (!tag || strcmp(tag, known[i]) == 0) {
            return true;
        }
    }
    return tree_error(parser->error, node, NULL, "the YAML tag '%.60s' is not supported; remove it", tag);
}

/* Reads the value that starts at the current event, and stops on its last event. */
static bool read_value(Parser *parser, int depth, Node **value) {
    const yaml_event_t *event = &parser->event;
    Node *node = *value = tree_new(parser->arena, NODE_NULL);
    *node = place(parser, event->start_mark.line);
    if (event->type == YAML_ALIAS_EVENT) {
        return read_alias(parser, depth, node);
    }
    const yaml_char_t *name = event->data.scalar.anchor;
    const yaml_char_t *tag = event->data.scalar.tag; /* lists and maps start with the same two members */
    int slot = name ? parser->anchors.count : -1;
    if (slot >= TREE_LIMIT_ANCHORS) {
        return tree_error(parser->error, node, NULL, "more than the limit of %d anchors", TREE_LIMIT_ANCHORS);
    }
    if (name) {
        ARRAY_PUSH(parser->arena, &parser->anchors,
                   (Anchor){.name = arena_format(parser->arena, "%s", (const char *)name)});
    }
    long values_before = parser->values;
    int deepest_outside = parser->deepest;
    parser->deepest = depth;
    if (!check_tag(parser, node, (const char *)tag) || !spend(parser, node, 1, depth)) {
        return false;
    }
    bool succeeded = false;
    if (event->type == YAML_SCALAR_EVENT) {
        succeeded = read_scalar(parser, node);
    } else {
        succeeded = (event->type == YAML_SEQUENCE_START_EVENT ? read_list : read_map)(parser, depth, node);
    }
    if (slot >= 0) {
        Anchor *anchor = &parser->anchors.items[slot];
        *anchor = (Anchor){anchor->name, node, parser->values - values_before, parser->deepest - depth};
    }
    return succeeded && spend(parser, node, 0, deepest_outside);
}

static bool read_stream(Arena *arena, void *context, Error *error) {
    Parser *parser = context;
    Node *root = tree_new(arena, NODE_NULL);
    *root = place(parser, 0);
    root->blank = true;
    parser->root = root;
    while (advance(parser)) {
        if (parser->event.type == YAML_STREAM_END_EVENT) {
            return true;
        }
        if (parser->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        Node start = place(parser, parser->event.start_mark.line);
        if (!advance(parser) || !read_value(parser, 0, &root)) {
            return false;
        }
        if (!root->blank && !parser->root->blank) {
            return tree_error(error, &start, NULL,
                              "a second YAML document starts here; keep one in each file");
        }
        parser->root = root->blank ? parser->root : root;
    }
    return false;
}

/* Some JSON is not YAML to libyaml: surrogate pairs, for one. For text that is neither, YAML's error stands.
 */
static bool read_as_json(Parser *parser) {
    Node start = place(parser, 0);
    Error error = {0};
    const char *text = memcpy(arena_alloc(parser->arena, parser->size + 1, 1), parser->text, parser->size);
    bool succeeded =
        strlen(text) == parser->size && tree_parse_json(parser->arena, &start, text, &parser->root, &error);
    if (succeeded || error.kind == ERROR_SYSTEM) {
        *parser->error = error;
    }
    return succeeded;
}

bool tree_parse(Arena *arena, const char *file, const char *text, size_t size, const Node **root,
                Error *error) {
    if (size > TREE_LIMIT_BYTES) {
        return tree_error(error, &(Node){.file = file}, NULL, "larger than the limit of %d MiB",
                          TREE_LIMIT_BYTES >> 20);
    }
    Parser parser = {.arena = arena, .error = error, .text = text, .size = size};
    parser.file = file ? arena_format(arena, "%s", file) : NULL;
    if (!yaml_parser_initialize(&parser.yaml)) {
        return error_system(error, "out of memory while reading YAML");
    }
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, size);
    bool succeeded = arena_guard(arena, read_stream, &parser, error);
    bool bad_syntax = parser.yaml.error != YAML_NO_ERROR;
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    succeeded = succeeded || (bad_syntax && read_as_json(&parser));
    if (succeeded) {
        *root = parser.root;
    }
    return succeeded;
}
