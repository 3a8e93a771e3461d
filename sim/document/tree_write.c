/* Trees as JSON and as YAML. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yaml.h>

#include "sim/base/names.h"
#include "sim/base/text.h"
#include "sim/document/tree_json.h"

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
            length = quoted_length(in);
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

/* The emitter quotes what would break the syntax. This is what would read back as another type: 4:1 is a
 * number in YAML 1.1. */
static bool needs_quotes(const char *text, bool is_string) {
    static const char *const nulls[] = {"", "~", "null", "<<"};
    static const char *const booleans[] = {"true", "false", "yes", "no", "on", "off"};
    bool typed =
        !text[strspn(text, "0123456789+-._eE")] || names_find(text, booleans, COUNT_OF(booleans)) >= 0;
    return (is_string && typed) || names_find(text, nulls, COUNT_OF(nulls)) >= 0 ||
           strpbrk(text, ":#,[]{}?\n");
}

static bool emit_scalar(yaml_emitter_t *emitter, const char *text, bool quoted) {
    char *value = strdup(text);
    for (char *c = value; c && *c; c += text_character_bytes(c)) {
        if (!text_character_bytes(c)) { /* a flag may hold any bytes, but YAML cannot */
            *c = '?';
        }
    }
    yaml_event_t event = {
        .type = YAML_SCALAR_EVENT,
        .data.scalar = {.value = (yaml_char_t *)value,
                        .length = strlen(text),
                        .plain_implicit = true,
                        .quoted_implicit = true,
                        .style = quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE}};
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the emitter frees the value */
    return value && yaml_emitter_emit(emitter, &event);
}

static bool is_flat(const Node *list) {
    for (int i = 0; i < list->children.count; i++) {
        if (list->children.items[i]->children.count > 0) {
            return false;
        }
    }
    return true;
}

static bool emit_node(yaml_emitter_t *emitter, const Node *node) {
    if (!node || node->kind == NODE_NULL) {
        return emit_scalar(emitter, "null", false);
    }
    if (node->kind == NODE_SCALAR) {
        return emit_scalar(emitter, node->text, needs_quotes(node->text, node->quoted));
    }
    bool is_map = node->kind == NODE_MAP;
    yaml_event_t start = {.type = is_map ? YAML_MAPPING_START_EVENT : YAML_SEQUENCE_START_EVENT};
    if (!is_map && is_flat(node)) {
        start.data.sequence_start.style = YAML_FLOW_SEQUENCE_STYLE;
    }
    bool emitted = yaml_emitter_emit(emitter, &start);
    for (int i = 0; emitted && i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        emitted = (!is_map || emit_scalar(emitter, child->key, needs_quotes(child->key, true))) &&
                  emit_node(emitter, child);
    }
    return emitted && yaml_emitter_emit(emitter, &(yaml_event_t){.type = is_map ? YAML_MAPPING_END_EVENT
                                                                                : YAML_SEQUENCE_END_EVENT});
}

const char *tree_to_yaml(Arena *arena, const Node *root) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    yaml_emitter_t emitter;
    bool emitted = stream && yaml_emitter_initialize(&emitter);
    if (emitted) {
        yaml_emitter_set_output_file(&emitter, stream);
        yaml_emitter_set_unicode(&emitter, true);
        yaml_emitter_set_width(&emitter, -1);
        emitted = yaml_emitter_emit(&emitter, &(yaml_event_t){.type = YAML_STREAM_START_EVENT}) &&
                  yaml_emitter_emit(&emitter, &(yaml_event_t){.type = YAML_DOCUMENT_START_EVENT,
                                                              .data.document_start.implicit = true}) &&
                  emit_node(&emitter, root) &&
                  yaml_emitter_emit(&emitter, &(yaml_event_t){.type = YAML_DOCUMENT_END_EVENT,
                                                              .data.document_end.implicit = true});
        yaml_emitter_delete(&emitter);
    }
    emitted = stream && fclose(stream) == 0 && emitted;
    const char *copy = emitted ? arena_copy(arena, text, size + 1, 1) : NULL;
    free(text);
    if (!copy) { /* only memory can fail */
        longjmp(*arena->on_exhaustion, 1);
    }
    return copy;
}
