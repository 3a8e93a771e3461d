#include "scenarios/import/settings/table.h"

#include <string.h>

extern const EmbeddedFiles scenarios_files;

/* A table's own rows come before its base's; its other fields add to the base's, or replace them. */
static const Node *over_base(Arena *arena, const Node *base, const Node *own) {
    static const char *const lists[] = {"rows", "closing"}, *const texts[] = {"harmless", "usually_on"};
    const Node *table = tree_merge(arena, tree_set(arena, base, "marks", NULL), own);
    for (int i = 0; i < COUNT_OF(lists); i++) {
        Node *rows = tree_new(arena, NODE_LIST);
        const Node *parts[] = {tree_get(own, lists[i]), tree_get(base, lists[i])};
        for (int part = 0; part < COUNT_OF(parts); part++) {
            for (int j = 0; parts[part] && j < parts[part]->children.count; j++) {
                tree_add(arena, rows, NULL, parts[part]->children.items[j]);
            }
        }
        const char *text =
            arena_format(arena, "%s %s", table_text(own, texts[i]), table_text(base, texts[i]));
        table =
            tree_set(arena, tree_set(arena, table, lists[i], rows), texts[i], tree_scalar(arena, text, true));
    }
    return table;
}

bool table_load(Arena *arena, const char *name, const Node **table, Error *error) {
    const char *path = arena_format(arena, "scenarios/import/tables/%s.yaml", name);
    const Node *base = NULL;
    if (!tree_load_embedded(arena, &scenarios_files, path, table, error) ||
        (tree_get(*table, "base") && !table_load(arena, table_text(*table, "base"), &base, error))) {
        return false;
    }
    *table = base ? over_base(arena, base, *table) : *table;
    return true;
}

const char *table_text(const Node *node, const char *field) {
    const Node *value = tree_get(node, field);
    return value && value->text ? value->text : "";
}

/* A list has a value if any of its items has it. */
static bool node_matches(const Node *node, const char *patterns) {
    for (int i = 0; node && node->kind == NODE_LIST && i < node->children.count; i++) {
        if (value_matches(node->children.items[i]->text, patterns)) {
            return true;
        }
    }
    return value_matches(!node || node->kind == NODE_NULL ? NULL : node->text ? node->text : "...", patterns);
}

bool table_holds(const Node *conditions, const Node *document) {
    for (int i = 0; conditions && i < conditions->children.count; i++) {
        const Node *condition = conditions->children.items[i];
        bool negated = strncmp(condition->text, "not ", strlen("not ")) == 0;
        const char *patterns = condition->text + (negated ? strlen("not ") : 0);
        if (node_matches(tree_find(document, condition->key), patterns) == negated) {
            return false;
        }
    }
    return true;
}

bool table_recognises(const Node *table, const Settings *settings) {
    const Node *marks = tree_get(table, "marks");
    for (int i = 0; marks && i < marks->children.count; i++) {
        const Node *mark = marks->children.items[i];
        bool holds = true;
        for (int j = 0; j < mark->children.count; j++) {
            const Node *condition = mark->children.items[j];
            const Setting *setting = settings_decisive(settings, condition->key, condition->text);
            holds = holds && value_matches(setting ? setting->value : NULL, condition->text);
        }
        if (holds) {
            return true;
        }
    }
    return false;
}
