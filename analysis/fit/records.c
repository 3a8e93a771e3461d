#include "analysis/fit/records.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/document/text_file.h"

#define LIMIT_BYTES (256 << 20)

typedef struct {
    const char *path;
    char *at;
    int line;
} Cursor;

typedef ARRAY(const char *) Fields;

/* Unquotes one row in place and moves past it. */
static bool split_row(Arena *arena, Cursor *cursor, Fields *fields, Error *error) {
    int first_line = cursor->line;
    char *out = cursor->at;
    bool quoted = false;
    fields->count = 0;
    ARRAY_PUSH(arena, fields, out);
    while (*cursor->at) {
        char c = *cursor->at++;
        cursor->line += c == '\n';
        if (c == '"' && quoted && *cursor->at == '"') {
            *out++ = *cursor->at++;
        } else if (c == '"') {
            quoted = !quoted;
        } else if (!quoted && c == '\n') {
            break;
        } else if (!quoted && c == ',') {
            *out++ = '\0';
            ARRAY_PUSH(arena, fields, out);
        } else if (quoted || c != '\r') {
            *out++ = c;
        }
    }
    *out = '\0';
    return !quoted || error_input(error, "%s:%d: a quotation mark is never closed", cursor->path, first_line);
}

static Node *placed(Node *node, const char *path, int line) {
    node->file = path;
    node->line = line;
    return node;
}

bool records_load_csv(Arena *arena, const char *path, const Node **rows, Error *error) {
    Cursor cursor = {.path = path, .line = 1};
    Fields names = {0};
    Fields fields = {0};
    if (!text_file_load(arena, path, LIMIT_BYTES, STRAY_BYTES_MARKED, &cursor.at, error) ||
        !split_row(arena, &cursor, &names, error)) {
        return false;
    }
    Node *list = placed(tree_new(arena, NODE_LIST), path, 1);
    while (*cursor.at) {
        int line = cursor.line;
        if (!split_row(arena, &cursor, &fields, error)) {
            return false;
        }
        if (fields.count == 1 && !*fields.items[0]) {
            continue;
        }
        if (fields.count != names.count) {
            return error_input(error, "%s:%d: expected %d fields as in the first line, but found %d", path,
                               line, names.count, fields.count);
        }
        Node *row = placed(tree_new(arena, NODE_MAP), path, line);
        for (int i = 0; i < fields.count; i++) {
            if (*fields.items[i]) {
                tree_add(arena, row, names.items[i],
                         placed(tree_scalar(arena, fields.items[i], false), path, line));
            }
        }
        tree_add(arena, list, NULL, row);
    }
    *rows = list;
    return true;
}

/* A copy in which every node is on `line`. */
static const Node *moved_to_line(Arena *arena, const Node *node, int line) {
    Node *copy = arena_copy(arena, node, 1, sizeof *node);
    copy->line = line;
    memset(&copy->children, 0, sizeof copy->children);
    for (int i = 0; i < node->children.count; i++) {
        ARRAY_PUSH(arena, &copy->children, moved_to_line(arena, node->children.items[i], line));
    }
    return copy;
}

bool records_load_json_lines(Arena *arena, const char *path, const Node **rows, Error *error) {
    char *at = NULL;
    if (!text_file_load(arena, path, LIMIT_BYTES, STRAY_BYTES_REFUSED, &at, error)) {
        return false;
    }
    Node *list = placed(tree_new(arena, NODE_LIST), path, 1);
    for (int line = 1; *at; line++) {
        size_t length = strcspn(at, "\n");
        if (strspn(at, " \t\r") < length) {
            const Node *row = NULL;
            Error parse_error = {0};
            if (!tree_parse(arena, path, at, length, &row, &parse_error) || !row || row->kind != NODE_MAP) {
                return error_input(error, "%s:%d: expected one JSON object on this line", path, line);
            }
            tree_add(arena, list, NULL, moved_to_line(arena, row, line));
        }
        at += length + (at[length] == '\n');
    }
    *rows = list;
    return true;
}

const char *record_text(const Node *row, const char *path) {
    const Node *node = tree_find(row, path);
    return node && node->kind == NODE_SCALAR ? node->text : "";
}

bool record_number(const Node *row, const char *path, double *value, Error *error) {
    const char *text = record_text(row, path);
    char *end = NULL;
    *value = strtod(text, &end);
    if (end == text || *end || !isfinite(*value)) {
        return tree_error(error, row, path, "expected a number, but found '%s'", text);
    }
    return true;
}
