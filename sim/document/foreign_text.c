#include "sim/document/foreign_text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/document/text_file.h"
#include "sim/document/tree_json.h"

#define LIMIT_BYTES (4 << 20)
#define LIMIT_COUNT 1e9

/* The length of what a paste brought along at `text`: a terminal's colour code, or a Markdown fence. */
static size_t debris_length(const char *text, bool starts_line) {
    if (text[0] == '\x1B' && text[1] == '[') {
        size_t digits = strspn(text + 2, "0123456789;");
        return text[2 + digits] == 'm' ? digits + 3 : 0;
    }
    return starts_line && strncmp(text, "```", 3) == 0 ? 3 + strspn(text + 3, "abcdefghijklmnopqrstuvwxyz")
                                                       : 0;
}

const char *foreign_tidy(char *text) {
    char *end = text;
    for (const char *c = text; *c; c++) {
        size_t debris = debris_length(c, end == text || end[-1] == '\n');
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
    return text;
}

bool foreign_load(Arena *arena, const char *path, const char **text, Error *error) {
    char *decoded = NULL;
    if (!text_file_load(arena, path, LIMIT_BYTES, STRAY_BYTES_MARKED, &decoded, error)) {
        return false;
    }
    *text = foreign_tidy(decoded);
    return true;
}

static void blank_non_finite(char *text) {
    static const char *const words[] = {"-Infinity", "Infinity", "NaN"};
    for (char *c = text; *c; c += *c == '"' ? quoted_length(c) : 1) {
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
    for (char *c = text; *c; c += *c == '"' ? quoted_length(c) : 1) {
        for (size_t i = comment_length(c); i > 0; i--) {
            c[i - 1] = c[i - 1] == '\n' ? '\n' : ' ';
        }
        const char *next = *c == ',' ? foreign_skip_comments(c + 1) : "";
        if (*next == '}' || *next == ']') {
            *c = ' ';
        }
    }
}

bool foreign_parse_json(Arena *arena, const char *file, const char *text, const Node **root, Error *error) {
    char *copy = arena_copy(arena, text, strlen(text) + 1, 1);
    if (!*foreign_skip_comments(copy)) {
        return error_input(error, "%s: it is empty", file);
    }
    blank_extras(copy);
    blank_non_finite(copy);
    Node start = {.file = file, .line = 1};
    return tree_parse_json(arena, &start, copy, root, error) &&
           ((*root)->kind == NODE_MAP ||
            tree_error(error, &start, NULL, "expected a JSON object, not a list"));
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
