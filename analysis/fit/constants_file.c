#include "analysis/fit/constants_file.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/document/text_file.h"

static bool adopt_text(Arena *arena, ConstantsFile *file, const char *text, Error *error) {
    const Node *root = NULL;
    if (!tree_parse(arena, file->path, text, strlen(text), &root, error)) {
        return false;
    }
    file->text = text;
    file->root = root;
    return true;
}

bool constants_file_load(Arena *arena, const char *path, ConstantsFile *file, Error *error) {
    char *text = NULL;
    *file = (ConstantsFile){.path = path};
    return text_file_load(arena, path, TREE_LIMIT_BYTES, STRAY_BYTES_REFUSED, &text, error) &&
           adopt_text(arena, file, text, error);
}

/* Where a scalar's text starts, or NULL unless its line reads "KEY: TEXT". */
static const char *find_value(const ConstantsFile *file, const Node *node) {
    if (!node || node->kind != NODE_SCALAR || !node->key) {
        return NULL;
    }
    const char *at = file->text;
    for (int line = 1; line < node->line && at; line++) {
        at = strchr(at, '\n');
        at = at ? at + 1 : NULL;
    }
    if (!at) {
        return NULL;
    }
    at += strspn(at, " ");
    size_t key_length = strlen(node->key);
    if (strncmp(at, node->key, key_length) != 0 || at[key_length] != ':') {
        return NULL;
    }
    at += key_length + 1;
    at += strspn(at, " \t");
    return strncmp(at, node->text, strlen(node->text)) == 0 ? at : NULL;
}

static const char *four_figures(Arena *arena, double number) {
    const char *text = arena_format(arena, "%.4g", number);
    /* 12350 reads better than 1.235e+04. */
    return fabs(number) >= 1000 && fabs(number) < 1e9 ? arena_format(arena, "%.0f", strtod(text, NULL))
                                                      : text;
}

bool constants_file_set(Arena *arena, ConstantsFile *file, const char *key, double value, Unit unit,
                        Error *error) {
    const Node *node = tree_find(file->root, key);
    if (!node) {
        return error_input(error, "%s: there is no key '%s' to rewrite; add it", file->path, key);
    }
    const char *start = find_value(file, node);
    size_t digits = start ? strspn(node->text, "+-0123456789._eE") : 0;
    if (digits == 0) {
        return tree_error(error, node, key, "expected a number on a line of its own, as 'key: number'");
    }
    if (!isfinite(value)) {
        return error_system(error, "%s: the new value of '%s' is not a finite number", file->path, key);
    }
    double scale = 1;
    Error unit_error = {0};
    if (node->text[digits] &&
        !units_parse(arena_format(arena, "1%s", node->text + digits), unit, &scale, &unit_error)) {
        return tree_error(error, node, key, "%s", unit_error.message);
    }
    return adopt_text(arena, file,
                      arena_format(arena, "%.*s%s%s", (int)(start - file->text), file->text,
                                   four_figures(arena, value / scale), start + digits),
                      error);
}

const char *constants_file_comment(Arena *arena, const ConstantsFile *file, const char *key) {
    const Node *node = tree_find(file->root, key);
    const char *at = find_value(file, node);
    if (!at) {
        return "";
    }
    at += strlen(node->text);
    at += strspn(at, " \t#");
    return arena_format(arena, "%.*s", (int)strcspn(at, "\r\n"), at);
}

bool constants_file_save(Arena *arena, const ConstantsFile *file, Error *error) {
    const char *temporary = arena_format(arena, "%s.new", file->path);
    FILE *out = fopen(temporary, "w");
    if (!out) {
        return error_system(error, "cannot write %s: %s", temporary, strerror(errno));
    }
    bool written = fputs(file->text, out) >= 0;
    if (fclose(out) != 0 || !written || rename(temporary, file->path) != 0) {
        error_set(error, ERROR_SYSTEM, "cannot write %s: %s", file->path, strerror(errno));
        remove(temporary);
        return false;
    }
    return true;
}
