/* Trees as JSON and as YAML. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/names.h"
#include "sim/base/text.h"
#include "sim/document/tree.h"

static json_t *scalar_to_json(const Node *node) {
    const char *text = node->text;
    if (node->quoted) {
        return json_string(text);
    }
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        return json_boolean(*text == 't');
    }
    const char *digits = text + (*text == '-');
    bool octal = digits[0] == '0' && strspn(digits, "0123456789") > 1;
    if (*text && !octal && !text[strspn(text, "0123456789+-.eE")]) {
        char *end = NULL;
        errno = 0;
        long long whole = strtoll(text, &end, 10);
        if (!*end && errno == 0) {
            return json_integer(whole);
        }
        double real = strtod(text, &end);
        if (!*end && isfinite(real)) {
            return json_real(real);
        }
    }
    return json_string(text);
}

json_t *tree_to_json(const Node *root) {
    if (!root || root->kind == NODE_NULL) {
        return json_null();
    }
    if (root->kind == NODE_SCALAR) {
        return scalar_to_json(root);
    }
    json_t *json = root->kind == NODE_MAP ? json_object() : json_array();
    for (int i = 0; i < root->children.count; i++) {
        const Node *child = root->children.items[i];
        if (root->kind == NODE_MAP) {
            json_object_set_new(json, child->key, tree_to_json(child));
        } else {
            json_array_append_new(json, tree_to_json(child));
        }
    }
    return json;
}

/* Jansson writes 17 digits, so 0.1 would read 0.10000000000000001. Returns 0 when no fewer will do. */
static size_t shorten(const char *number, size_t length, char *shorter, size_t size) {
    const size_t always_short = 16;
    double value = length > always_short && memchr(number, '.', length) ? strtod(number, NULL) : NAN;
    for (int digits = 15; !isnan(value) && digits <= 16; digits++) {
        snprintf(shorter, size, "%.*g", digits, value);
        if (strlen(shorter) < length && strtod(shorter, NULL) == value && strpbrk(shorter, ".e")) {
            return strlen(shorter);
        }
    }
    return 0;
}

char *text_of_json(const json_t *json, size_t flags) {
    char *text = json ? json_dumps(json, flags) : NULL, *out = text;
    if (!text) {
        return NULL;
    }
    for (const char *in = text; *in;) {
        char shorter[32];
        size_t length = strcspn(in, "\"0123456789"), short_length = 0;
        if (*in == '"') {
            for (length = 1; in[length] != '"';) {
                length += in[length] == '\\' ? 2 : 1;
            }
            length++;
        } else if (length == 0) {
            length = strspn(in, "0123456789.eE+-");
            short_length = shorten(in, length, shorter, sizeof shorter);
        }
        memmove(out, short_length ? shorter : in, short_length ? short_length : length);
        out += short_length ? short_length : length;
        in += length;
    }
    *out = '\0';
    return text;
}

/* The code of a character that YAML must escape, or 0. */
static unsigned escaped_code(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (text_is_control(text)) {
        return bytes[bytes[0] == 0xC2];
    }
    if (text_character_bytes(text) != 3) {
        return 0;
    }
    unsigned code = (bytes[0] & 0xFU) << 12 | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
    return code == 0x2028 || code == 0x2029 || code == 0xFEFF || code >= 0xFFFE ? code : 0;
}

static bool needs_quotes(const char *text, bool is_string) {
    static const char *const nulls[] = {"", "~", "null", "<<"};
    static const char *const booleans[] = {"true", "false", "yes", "no", "on", "off"};
    if (names_find(text, nulls, COUNT_OF(nulls)) >= 0) {
        return true;
    }
    bool numeric = !text[strspn(text, "0123456789+-._eE")];
    if (is_string && (numeric || names_find(text, booleans, COUNT_OF(booleans)) >= 0)) {
        return true;
    }
    for (const char *c = text; *c; c++) {
        if (escaped_code(c) || strchr(":#,[]{}?", *c)) {
            return true;
        }
    }
    bool negative = numeric && text[0] == '-' && text[1] && text[1] != '-';
    return (strchr("-&*!|>'\"%@` ", text[0]) && !negative) || strncmp(text, "...", 3) == 0 ||
           text[strlen(text) - 1] == ' ';
}

static void write_scalar(Arena *arena, TextBuilder *out, const char *text, bool is_string) {
    if (!needs_quotes(text, is_string)) {
        text_append(arena, out, text);
        return;
    }
    text_append(arena, out, "\"");
    while (*text) {
        unsigned code = escaped_code(text);
        char piece[] = {'\\', *text, '\0'};
        text_append(arena, out, code ? arena_format(arena, "\\u%04X", code) : piece + !strchr("\"\\", *text));
        text += code ? text_character_bytes(text) : 1;
    }
    text_append(arena, out, "\"");
}

static bool fits_one_line(const Node *node) {
    for (int i = 0; i < node->children.count; i++) {
        if (node->kind == NODE_MAP || node->children.items[i]->children.count > 0) {
            return false;
        }
    }
    return true;
}

static void write_inline(Arena *arena, TextBuilder *out, const Node *node) {
    if (node->kind == NODE_SCALAR) {
        write_scalar(arena, out, node->text, node->quoted);
    } else if (node->kind == NODE_LIST) {
        text_append(arena, out, "[");
        for (int i = 0; i < node->children.count; i++) {
            text_append(arena, out, i ? ", " : "");
            write_inline(arena, out, node->children.items[i]);
        }
        text_append(arena, out, "]");
    } else {
        text_append(arena, out, node->kind == NODE_MAP ? "{}" : "null");
    }
}

/* The first line is indented already. */
static void write_block(Arena *arena, TextBuilder *out, const Node *node, int depth) {
    if (fits_one_line(node)) {
        write_inline(arena, out, node);
        text_append(arena, out, "\n");
        return;
    }
    const char *indent = arena_format(arena, "%*s", 2 * depth, "");
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        text_append(arena, out, i ? indent : "");
        if (node->kind == NODE_MAP) {
            write_scalar(arena, out, child->key, true);
            text_append(arena, out, fits_one_line(child) ? ": " : arena_format(arena, ":\n%s  ", indent));
        } else {
            text_append(arena, out, "- ");
        }
        write_block(arena, out, child, depth + 1);
    }
}

const char *tree_to_yaml(Arena *arena, const Node *root) {
    TextBuilder out = {0};
    write_block(arena, &out, root ? root : &(Node){.kind = NODE_NULL}, 0);
    return text_of(&out);
}
