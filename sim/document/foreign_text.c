#include "sim/document/foreign_text.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LIMIT_DEPTH 64
#define LIMIT_COUNT 1e9

/* Surrogates become '?': nothing that is read from these files lies beyond the basic plane. */
static size_t from_utf16(const unsigned char *bytes, size_t size, bool big_endian, char *text) {
    size_t length = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        unsigned unit = bytes[i + !big_endian] * 256U + bytes[i + big_endian];
        if (unit < 0x80 || (unit >= 0xD800 && unit < 0xE000)) {
            text[length++] = (char)(unit < 0x80 ? unit : '?');
            continue;
        }
        if (unit < 0x800) {
            text[length++] = (char)(0xC0 | unit >> 6);
        } else {
            text[length++] = (char)(0xE0 | unit >> 12);
            text[length++] = (char)(0x80 | (unit >> 6 & 0x3F));
        }
        text[length++] = (char)(0x80 | (unit & 0x3F));
    }
    return length;
}

/* The length of what a paste brought along at `text`: a terminal's colour code, or a Markdown fence. */
static size_t debris_length(const char *text, bool starts_line) {
    if (text[0] == '\x1B' && text[1] == '[') {
        size_t digits = strspn(text + 2, "0123456789;");
        return text[2 + digits] == 'm' ? digits + 3 : 0;
    }
    return starts_line && strncmp(text, "```", 3) == 0 ? 3 + strspn(text + 3, "abcdefghijklmnopqrstuvwxyz")
                                                       : 0;
}

bool foreign_decode(Arena *arena, const char *file, const char *bytes, size_t size, const char **text,
                    Error *error) {
    if (size > FOREIGN_LIMIT_BYTES) {
        return error_input(error, "%s: larger than the limit of %zu MiB; is it the right file?", file,
                           FOREIGN_LIMIT_BYTES >> 20);
    }
    const unsigned char *raw = (const unsigned char *)bytes;
    bool big_endian = size >= 2 && ((raw[0] == 0xFE && raw[1] == 0xFF) || (!raw[0] && raw[1]));
    bool little_endian = size >= 2 && ((raw[0] == 0xFF && raw[1] == 0xFE) || (raw[0] && !raw[1]));
    char *copy = ARENA_NEW(arena, char, size + size / 2 + 1);
    if (big_endian || little_endian) {
        size = from_utf16(raw, size, big_endian, copy);
    } else if (size) {
        memcpy(copy, bytes, size);
    }
    if (strlen(copy) != size) {
        return error_input(error, "%s: this is not a text file", file);
    }
    char *end = copy;
    for (const char *c = copy + (strncmp(copy, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0); *c; c++) {
        size_t debris = debris_length(c, end == copy || end[-1] == '\n');
        if (debris) {
            c += debris - 1;
        } else if (c[0] == '\xC2' && c[1] == '\xA0') { /* a no-break space, as web pages paste them */
            *end++ = ' ';
            c++;
        } else if (c[0] != '\r' || c[1] != '\n') {
            *end++ = (char)(*c == '\r' ? '\n' : *c);
        }
    }
    *end = '\0';
    *text = copy;
    return true;
}

bool foreign_load(Arena *arena, const char *path, const char **text, Error *error) {
    bool piped = strcmp(path, "-") == 0;
    char *bytes = ARENA_NEW(arena, char, FOREIGN_LIMIT_BYTES + 1);
    FILE *file = piped ? stdin : fopen(path, "rb");
    if (!file) {
        return error_input(error, "%s: cannot be opened: %s", path, strerror(errno));
    }
    size_t size = fread(bytes, 1, FOREIGN_LIMIT_BYTES + 1, file);
    int failure = ferror(file) ? errno : 0;
    if (!piped) {
        (void)fclose(file);
    }
    if (failure) {
        return error_input(error, "%s: cannot be read: %s", path, strerror(failure));
    }
    return foreign_decode(arena, piped ? "standard input" : path, bytes, size, text, error);
}

/* Just past the string that opens at `quote`. */
static size_t string_length(const char *quote) {
    size_t i = 1;
    while (quote[i] && quote[i] != '"') {
        i += quote[i] == '\\' && quote[i + 1] ? 2 : 1;
    }
    return quote[i] ? i + 1 : i;
}

static void blank_non_finite(char *text) {
    static const char *const words[] = {"-Infinity", "Infinity", "NaN"};
    for (char *c = text; *c; c += *c == '"' ? string_length(c) : 1) {
        for (int i = 0; i < COUNT_OF(words); i++) {
            if (*c == words[i][0] && strncmp(c, words[i], strlen(words[i])) == 0) {
                memset(c, ' ', strlen(words[i]));
                c[0] = '[';
                c[1] = ']';
            }
        }
    }
}

static size_t comment_length(const char *text) {
    if (text[0] == '/' && text[1] == '*') {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    return text[0] == '#' || (text[0] == '/' && text[1] == '/') ? strcspn(text, "\n") : 0;
}

const char *foreign_skip_comments(const char *text) {
    text += strspn(text, " \t\n");
    for (size_t length = comment_length(text); length; length = comment_length(text)) {
        text += length + strspn(text + length, " \t\n");
    }
    return text;
}

/* Configs that people edit carry comments and trailing commas, which DeepSpeed accepts. Lines stay in place.
 */
static void blank_extras(char *text) {
    for (char *c = text; *c; c += *c == '"' ? string_length(c) : 1) {
        for (size_t i = comment_length(c); i > 0; i--) {
            c[i - 1] = c[i - 1] == '\n' ? '\n' : ' ';
        }
        const char *next = *c == ',' ? foreign_skip_comments(c + 1) : "";
        if (*next == '}' || *next == ']') {
            *c = ' ';
        }
    }
}

/* Jansson keeps no positions, but it keeps keys in order, so a cursor follows them through the text. */
typedef struct {
    Arena *arena;
    const char *file;
    const char *cursor;
    int line;
} JsonWalk;

static void pass_key(JsonWalk *walk) {
    while (*walk->cursor && *walk->cursor != ':') {
        walk->line += *walk->cursor == '\n';
        walk->cursor += *walk->cursor == '"' ? string_length(walk->cursor) : 1;
    }
    walk->cursor += *walk->cursor == ':';
}

static Node *leaf(Arena *arena, const json_t *value) {
    switch (json_typeof(value)) {
    case JSON_STRING:
        return tree_scalar(arena, arena_format(arena, "%s", json_string_value(value)), true);
    case JSON_INTEGER:
    case JSON_REAL:
        return tree_scalar(arena, arena_format(arena, "%.15g", json_number_value(value)), false);
    case JSON_TRUE:
    case JSON_FALSE:
        return tree_scalar(arena, json_is_true(value) ? "true" : "false", false);
    default:
        return tree_new(arena, json_is_object(value)  ? NODE_MAP
                               : json_is_array(value) ? NODE_LIST
                                                      : NODE_NULL);
    }
}

/* NULL when it is nested too deeply. */
static const Node *convert(JsonWalk *walk, json_t *value, int depth) {
    Node *node = leaf(walk->arena, value);
    node->file = walk->file;
    node->line = walk->line;
    void *member = json_object_iter(value);
    for (size_t i = 0; member || i < json_array_size(value); i++) {
        const char *key = member ? arena_format(walk->arena, "%s", json_object_iter_key(member)) : NULL;
        if (member) {
            pass_key(walk);
        }
        json_t *item = member ? json_object_iter_value(member) : json_array_get(value, i);
        const Node *child = depth < LIMIT_DEPTH ? convert(walk, item, depth + 1) : NULL;
        if (!child) {
            return NULL;
        }
        tree_add(walk->arena, node, key, child);
        member = member ? json_object_iter_next(value, member) : NULL;
    }
    return node;
}

bool foreign_parse_json(Arena *arena, const char *file, const char *text, const Node **root, Error *error) {
    char *copy = arena_copy(arena, text, strlen(text) + 1, 1);
    if (!*foreign_skip_comments(copy)) {
        return error_input(error, "%s: it is empty", file);
    }
    blank_extras(copy);
    blank_non_finite(copy);
    json_error_t fault;
    json_t *value = json_loads(copy, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (!value) {
        return error_input(error, "%s:%d: not valid JSON: %s", file, fault.line > 0 ? fault.line : 1,
                           fault.text);
    }
    JsonWalk walk = {arena, file, copy, 1};
    *root = convert(&walk, value, 0);
    json_decref(value);
    if (!*root) {
        return error_input(error, "%s:%d: nested more than %d deep", file, walk.line, LIMIT_DEPTH);
    }
    return (*root)->kind == NODE_MAP || error_input(error, "%s:1: expected a JSON object, not a list", file);
}

static const char *shown(const Node *node) {
    static const char *const kinds[] = {"null", "", "a list or a non-finite number", "an object"};
    return node->kind == NODE_SCALAR ? node->text : kinds[node->kind];
}

bool foreign_count(const Node *node, const char *key, int least, int *count, Error *error) {
    char *end = NULL;
    double value = strtod(shown(node), &end);
    if (end == shown(node) || *end || !(value >= least && value <= LIMIT_COUNT) || value != floor(value)) {
        return tree_error(error, node, key, "expected a whole number from %d to a billion; found: %.40s",
                          least, shown(node));
    }
    *count = (int)value;
    return true;
}

bool foreign_flag(const Node *node, const char *key, bool *flag, Error *error) {
    const char *text = shown(node);
    *flag = strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    if (!*flag && strcasecmp(text, "false") != 0 && strcmp(text, "0") != 0) {
        return tree_error(error, node, key, "expected true or false; found: %.40s", text);
    }
    return true;
}
