#include "scenarios/export/rows.h"

#include <string.h>

#include "scenarios/import/settings/table.h"

typedef struct {
    Arena *arena;
    const Node *table, *plan;
    Node *settings;
    Error *error;
} Writer;

static const char *first_of(Writer *writer, const char *list) {
    return arena_format(writer->arena, "%.*s", (int)strcspn(list, " "), list);
}

/* A later row replaces what an earlier one wrote. */
static void write_setting(Writer *writer, const char *names, const Node *value) {
    Node *keyed = tree_copy(writer->arena, value);
    keyed->key = first_of(writer, names);
    for (int i = 0; i < writer->settings->children.count; i++) {
        if (strcmp(writer->settings->children.items[i]->key, keyed->key) == 0) {
            writer->settings->children.items[i] = keyed;
            return;
        }
    }
    tree_add(writer->arena, writer->settings, keyed->key, keyed);
}

static void write_pair(Writer *writer, const Node *row) {
    const Node *ours = tree_find(writer->plan, table_text(row, "ours")), *values = tree_get(row, "values");
    if (!ours || !ours->text) {
        return;
    }
    for (int i = 0; values && i < values->children.count; i++) {
        const Node *value = values->children.items[i];
        if (value->text && strcmp(value->text, ours->text) == 0) {
            write_setting(writer, table_text(row, "theirs"),
                          tree_scalar(writer->arena, first_of(writer, value->key), false));
            return;
        }
    }
    if (tree_get(row, "type")) {
        write_setting(writer, table_text(row, "theirs"), ours);
    }
}

static void write_listed(Writer *writer, const Node *row) {
    const Node *when = tree_get(row, "when"), *listed = tree_get(row, "write");
    for (int i = 0; when && i < when->children.count; i++) {
        const Node *condition = when->children.items[i];
        if (!import_matches(condition->text, "on off given unset")) {
            write_setting(writer, condition->key,
                          tree_scalar(writer->arena, first_of(writer, condition->text), false));
        }
    }
    for (int i = 0; listed && i < listed->children.count; i++) {
        const Node *entry = listed->children.items[i];
        const Node *value =
            entry->text && entry->text[0] == '=' ? tree_find(writer->plan, entry->text + 1) : entry;
        if (value) {
            write_setting(writer, entry->key, value);
        }
    }
}

static bool is_exported(const Writer *writer, const Node *row) {
    const Node *exported = tree_get(row, "exported");
    if (!exported) {
        return !tree_get(row, "when") && !tree_get(row, "call");
    }
    return exported->text
               ? strcmp(exported->text, "true") == 0 && table_holds(tree_get(row, "set"), writer->plan)
               : table_holds(exported, writer->plan);
}

static bool refuse(Writer *writer, const Node *row) {
    const char *key = tree_get(row, "exported")->children.items[0]->key;
    const Node *value = tree_find(writer->plan, key);
    tree_error_set(writer->error, ERROR_IMPOSSIBLE, NULL, key, "%.100s cannot be exported: %s %s",
                   value && value->text ? value->text : "it", table_text(writer->table, "framework"),
                   table_text(row, "cannot"));
    return false;
}

static bool write_rows(Writer *writer, const Node *rows) {
    for (int i = 0; rows && i < rows->children.count; i++) {
        const Node *row = rows->children.items[i];
        if (!is_exported(writer, row)) {
            continue;
        }
        if (tree_get(row, "cannot")) {
            return refuse(writer, row);
        }
        write_listed(writer, row);
        if (tree_get(row, "ours") && !tree_get(row, "call")) {
            write_pair(writer, row);
        }
        if (!write_rows(writer, tree_get(row, "rows"))) {
            return false;
        }
    }
    return true;
}

bool rows_write(Arena *arena, const Node *table, const Node *plan, const Node **settings, Error *error) {
    Writer writer = {arena, table, plan, tree_new(arena, NODE_MAP), error};
    *settings = writer.settings;
    return write_rows(&writer, tree_get(table, "rows"));
}
