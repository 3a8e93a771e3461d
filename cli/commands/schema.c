#include "scenarios/reader/schema.h"

#include <string.h>

#include "cli/arguments/command.h"
#include "cli/text/print.h"
#include "sim/base/names.h"

static const char *range_of(Arena *arena, const Key *key) {
    return arena_format(arena, "%s to %s", units_format_exact(arena, key->minimum, key->unit),
                        units_format_exact(arena, key->maximum, key->unit));
}

static const char *values_of(Arena *arena, const Key *key) {
    switch (key->type) {
    case KEY_BOOL:
        return "true or false";
    case KEY_INT:
    case KEY_NUMBER:
        return range_of(arena, key);
    case KEY_INTS:
        return arena_format(arena, "%s, or a list", range_of(arena, key));
    case KEY_CHOICE:
        return names_join(arena, key->choices, names_count(key->choices));
    case KEY_TEXT:
        return "text";
    case KEY_SECTION:
        return "a mapping";
    case KEY_SECTIONS:
        return "a list of mappings";
    case KEY_TREE:
        return key->choices ? arena_format(arena, "%s, or a list",
                                           names_join(arena, key->choices, names_count(key->choices)))
                            : "";
    }
    return "";
}

static bool is_beneath(const char *path, const char *section) {
    size_t length = strlen(section);
    return length == 0 || (strncmp(path, section, length) == 0 && strchr(".[", path[length]));
}

static bool print_keys(Arena *arena, const char *section, bool as_json, Error *error) {
    static const char *const columns[] = {"key", "values", "meaning"};
    KeyList keys = scenario_keys(arena);
    const char **paths = ARENA_NEW(arena, const char *, keys.count);
    Node *rows = tree_new(arena, NODE_LIST);
    for (int i = 0; i < keys.count; i++) {
        const ListedKey *listed = &keys.items[i];
        paths[i] = listed->path;
        if (!is_beneath(listed->path, section)) {
            continue;
        }
        const char *cells[] = {listed->path, values_of(arena, listed->key),
                               listed->key->help ? listed->key->help : ""};
        Node *row = tree_new(arena, NODE_MAP);
        for (int j = 0; j < COUNT_OF(columns); j++) {

            tree_add(arena, row, columns[j], tree_scalar(arena, cells[j], true));
        }
        tree_add(arena, rows, NULL, row);
    }
    if (rows->children.count == 0) {
        int nearest = names_nearest(section, paths, keys.count);
        return error_unknown(error, "no key is called '%.80s'; %s'rigsim schema --keys' lists them all",
                             section,
                             nearest < 0 ? "" : arena_format(arena, "did you mean '%s'? ", paths[nearest]));
    }
    if (as_json) {
        return print_json(tree_to_json(tree_set(arena, NULL, "keys", rows)), error);
    }
    for (int i = 0; i < rows->children.count; i++) {
        const Node *const *cells = rows->children.items[i]->children.items;
        print_paragraph(arena, STYLE_BOLD, "", "%s%s%s", cells[0]->text, *cells[1]->text ? ": " : "",
                        cells[1]->text);
        if (*cells[2]->text) {
            print_paragraph(arena, STYLE_PLAIN, "    ", "%s", cells[2]->text);
        }
    }
    return true;
}

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    const Strings *operands = &arguments->operands;
    bool lists_keys = arguments_value(arguments, "--keys") != NULL;
    if (operands->count > (lists_keys ? 1 : 0)) {
        return error_input(
            error, "unexpected '%.80s'; to list one section's keys, try 'rigsim schema --keys training'",
            operands->items[operands->count - 1]);
    }
    return lists_keys ? print_keys(arena, operands->count ? operands->items[0] : "", arguments->json, error)
                      : print_json(scenario_schema(), error);
}

const Command schema_command = {
    .summary = "Print a JSON Schema of scenario files, or list their keys",
    .usage = "\n--keys [SECTION]",
    .description =
        "With the schema, an editor with the YAML language server completes and checks keys in any file that "
        "starts with:\n  # yaml-language-server: $schema=rigsim.schema.json",
    .examples =
        (const char *const[]){"rigsim schema > rigsim.schema.json", "rigsim schema --keys training", NULL},
    .accepts = ACCEPTS_OPERANDS | ACCEPTS_JSON,
    .flags = (const Flag[]){{.name = "--keys", .help = "List each key with its values and meaning"}, {0}},
    .order = 220,
    .run = run,
};
