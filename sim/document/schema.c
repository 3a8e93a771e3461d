#include "sim/document/schema.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define NUMBER_PATTERN "^ *[-+]?\\.?[0-9][0-9_.]*([eE][-+]?[0-9]+)?"

/* A pattern that ignores case as names_equal does, since JSON Schema's patterns take no flags. */
static json_t *any_spelling(const char *const *names) {
    char pattern[4096] = "^(";
    size_t length = strlen(pattern);
    for (int i = 0; names[i]; i++) {
        for (const char *c = names[i]; *c && length + 16 < sizeof pattern; c++) {
            char letter[] = {(char)tolower((unsigned char)*c), (char)toupper((unsigned char)*c), '\0'};
            length += (size_t)snprintf(pattern + length, sizeof pattern - length, "[%s]%s",
                                       strchr("-_ ", *c) ? "-_ " : letter, !c[1] && names[i + 1] ? "|" : "");
        }
    }
    return json_pack("{s:s, s:s+}", "type", "string", "pattern", pattern, ")$");
}

static json_t *choice_schema(const Key *key) {
    json_t *names = json_array();
    for (int i = 0; key->choices[i]; i++) {
        json_array_append_new(names, json_string(key->choices[i]));
    }
    json_t *forms = json_pack("[{s:o}, o]", "enum", names, any_spelling(key->choices));
    if (key->aliases) {
        json_array_append_new(forms, any_spelling(key->aliases));
    }
    for (const char *const *alias = key->aliases; alias && *alias; alias += 2) {
        /* YAML reads these two words as no strings. */
        if (strcmp(*alias, "true") == 0 || strcmp(*alias, "false") == 0) {
            json_array_append_new(forms, json_pack("{s:b}", "const", **alias == 't'));
        }
    }
    return json_pack("{s:o}", "anyOf", forms);
}

static json_t *bound(double value) {
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *number_schema(const Key *key) {
    if (key->unit != UNIT_NONE) {
        json_t *quantity =
            json_pack("{s:s, s:s}", "type", "string", "pattern", NUMBER_PATTERN "\\s*[A-Za-zµμ]");
        return key->minimum > 0 ? quantity : json_pack("{s:[o, {s:i}]}", "anyOf", quantity, "const", 0);
    }
    return json_pack("{s:[s, s], s:s, s:o*, s:o*}", "type", key->type == KEY_NUMBER ? "number" : "integer",
                     "string", "pattern", NUMBER_PATTERN "\\s*[A-Za-z%]* *$", "minimum", bound(key->minimum),
                     "maximum", bound(key->maximum));
}

static json_t *value_schema(const Key *key) {
    static const char *const booleans[] = {"true", "false", "yes", "no", "on", "off", NULL};
    switch (key->type) {
    case KEY_BOOL:
        return json_pack("{s:[{s:s}, o]}", "anyOf", "type", "boolean", any_spelling(booleans));
    case KEY_INT:
    case KEY_NUMBER:
        return number_schema(key);
    case KEY_CHOICE:
        return choice_schema(key);
    case KEY_TEXT:
        return json_pack("{s:[s, s]}", "type", "string", "number");
    case KEY_INTS:
        return json_pack("{s:[o, {s:s, s:i, s:o}]}", "anyOf", number_schema(key), "type", "array", "minItems",
                         1, "items", number_schema(key));
    case KEY_SECTION:
        return keys_schema(key->section);
    case KEY_SECTIONS:
        return json_pack("{s:s, s:o}", "type", "array", "items", keys_schema(key->section));
    case KEY_TREE:
        break;
    }
    if (key->choices) {
        return json_pack("{s:[o, {s:s, s:o}]}", "anyOf", choice_schema(key), "type", "array", "items",
                         choice_schema(key));
    }
    /* A name such as 3090 is a number to YAML. */
    return key->section ? json_pack("{s:[o, {s:[s, s]}]}", "anyOf", keys_schema(key->section), "type",
                                    "string", "integer")
                        : json_object();
}

json_t *key_schema(const Key *key) {
    json_t *schema = json_pack("{s:s*}", "description", key->help);
    json_object_update_new(schema, value_schema(key));
    return schema;
}

json_t *keys_schema(const KeyTable *table) {
    json_t *properties = json_object();
    for (int i = 0; i < table->count; i++) {
        json_object_set_new(properties, table->keys[i].name, key_schema(&table->keys[i]));
    }
    return json_pack("{s:s, s:o, s:b}", "type", "object", "properties", properties, "additionalProperties",
                     0);
}

void keys_list(Arena *arena, const KeyTable *table, const char *path, KeyList *list) {
    for (const Key *key = table->keys; key < table->keys + table->count; key++) {
        const char *dotted = keys_path(arena, path, key->name);
        ARRAY_PUSH(arena, list, (ListedKey){dotted, key});
        if (key->section) {
            keys_list(arena, key->section,
                      key->type == KEY_SECTIONS ? arena_format(arena, "%s[]", dotted) : dotted, list);
        }
    }
}
