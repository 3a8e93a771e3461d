#include "scenarios/import/settings/reading.h"

#include <stdlib.h>
#include <string.h>

#include "scenarios/reader/imported/questions.h"
#include "sim/base/names.h"
#include "sim/document/foreign_text.h"

#define LARGEST_AMOUNT 1e18

static void run_rows(Reading *reading, const Node *rows);

void reading_refuse(Reading *reading, const Setting *setting, const char *reason) {
    bool is_written = setting && setting->file;
    if (!reading->failed) {
        tree_error_set(
            reading->error, ERROR_INPUT,
            is_written ? setting_node(reading->arena, setting, "") : &(Node){.file = reading->file},
            is_written && strcmp(setting->name, "program") != 0 ? setting->shown : NULL, "%s", reason);
    }
    reading->failed = true;
}

void reading_ask_variable(Arena *arena, Import *import, const char *variable, const char *why) {
    const char *reason = arena_format(arena, "flags may come from %s", why);
    import_add_question(arena, import, (Question){variable, "'...'", reason, .stops = true});
}

static void ask_about_open(Reading *reading, const Setting *setting, const char *key) {
    const char *reason = arena_format(reading->arena, "%s depends on %s", setting->shown, setting->open);
    import_add_question(reading->arena, reading->import, (Question){key, "VALUE", reason, .stops = true});
    strings_add(reading->arena, &reading->open_keys, "%s", key);
}

static void take_all(Reading *reading, const char *names) {
    for (int i = 0; i < reading->settings.count; i++) {
        Setting *setting = &reading->settings.items[i];
        setting->taken = setting->taken || import_matches(setting->name, names);
    }
}

const Setting *reading_take(Reading *reading, const char *names, const char *key) {
    const Setting *setting = settings_find(&reading->settings, names);
    take_all(reading, names);
    if (setting && setting->open) {
        ask_about_open(reading, setting, key);
    } else if (setting && !setting->value[0]) {
        reading_refuse(reading, setting, "its value is missing; was it a shell variable that is not set?");
    }
    return setting && !setting->open && !reading->failed ? setting : NULL;
}

int reading_count(Reading *reading, const char *names, const char *key, int otherwise) {
    int value = settings_find(&reading->settings, names) ? COUNT_OPEN : otherwise;
    const Setting *setting = reading_take(reading, names, key);
    if (setting) {
        const Node *node = setting_node(reading->arena, setting, setting->value);
        reading->failed = !foreign_count(node, setting->shown, 1, &value, reading->error);
    }
    return value;
}

/* Where switches take no value, a variable after one stands for more flags. */
static void check_switch(Reading *reading, Setting *setting) {
    bool is_bare = setting->is_flag && value_matches(table_text(reading->table, "switches"), "bare");
    if (is_bare && setting->variable) {
        reading_ask_variable(reading->arena, reading->import, setting->variable, setting->open);
        setting->value = "";
        setting->variable = setting->open = NULL;
    } else if (is_bare && setting->value[0] && !setting->open) {
        reading_refuse(
            reading, setting,
            arena_format(reading->arena, "takes no value, but '%.80s' follows it", setting->value));
    }
}

/* A default never replaces what another input has said. */
static void put(Reading *reading, const char *key, const Node *value, bool is_default) {
    if (!is_default || !imported_is_settled(reading->import->document, key)) {
        import_put_node(reading->arena, reading->import, key, value);
    }
}

static const Node *find_value(const Node *values, const char *value) {
    for (int i = 0; values && i < values->children.count; i++) {
        if (value_matches(value, values->children.items[i]->key)) {
            return values->children.items[i];
        }
    }
    return NULL;
}

/* `type` is count, amount (also written as 1e9), share or text. */
static const char *typed_value(Reading *reading, const Node *row) {
    const char *names = table_text(row, "theirs"), *key = table_text(row, "ours"),
               *type = table_text(row, "type");
    if (strcmp(type, "count") == 0) {
        return arena_format(reading->arena, "%d", reading_count(reading, names, key, 1));
    }
    const Setting *setting = reading_take(reading, names, key);
    if (!setting || strcmp(type, "text") == 0) {
        return setting ? setting->value : "";
    }
    char *end = NULL;
    double number = strtod(setting->value, &end);
    bool is_share = strcmp(type, "share") == 0;
    if (*end || !(is_share ? number >= 0 && number <= 1 : number >= 1 && number <= LARGEST_AMOUNT)) {
        reading_refuse(reading, setting,
                       arena_format(reading->arena, "expected %s; found: %.80s",
                                    is_share ? "a rate from 0 to 1" : "a count", setting->value));
        return "";
    }
    return arena_format(reading->arena, is_share ? "%g" : "%.0f", number);
}

static void refuse_value(Reading *reading, const Setting *setting, const Node *values) {
    Strings names = {0};
    for (int i = 0; i < values->children.count; i++) {
        const char *patterns = values->children.items[i]->key;
        strings_add(reading->arena, &names, "%.*s", (int)strcspn(patterns, " "), patterns);
    }
    reading_refuse(reading, setting,
                   arena_format(reading->arena, "expected %s; found: %.80s",
                                names_join(reading->arena, names.items, names.count), setting->value));
}

/* A row with `theirs` and `ours`. A value that it does not know stays on the list of those left. */
static void run_pair(Reading *reading, const Node *row) {
    const char *names = table_text(row, "theirs"), *key = table_text(row, "ours");
    const Node *values = tree_get(row, "values");
    Setting *setting = settings_find(&reading->settings, names);
    bool is_switch = tree_get(values, "true") != NULL;
    if (setting && is_switch) {
        check_switch(reading, setting);
    }
    if (!setting || reading->failed || (setting->open && !key[0])) {
        return;
    }
    const Node *ours = find_value(values, setting->value);
    const char *text = ours ? ours->text : NULL;
    if (setting->open || (!setting->value[0] && !is_switch)) {
        reading_take(reading, names, key);
        return;
    }
    if (!ours && import_matches(setting->value, table_text(reading->table, "left_to_script"))) {
        import_ask(reading->arena, reading->import, key, "VALUE",
                   arena_format(reading->arena, "%s is \"%s\", which the training script fills in",
                                setting->shown, setting->value));
    } else if (!ours && tree_get(row, "type")) {
        text = typed_value(reading, row);
    } else if (!ours) {
        if (is_switch || tree_get(row, "strict")) {
            refuse_value(reading, setting, values);
        }
        return;
    }
    take_all(reading, names);
    if (text && key[0] && !reading->failed) {
        put(reading, key, setting_node(reading->arena, setting, text), setting->is_default);
    }
}

/* Asks for all that `row` would set. */
static void leave_open(Reading *reading, const Setting *setting, const Node *row) {
    static const char *const fields[] = {"set", "fill", "assume"};
    for (int i = 0; i < COUNT_OF(fields); i++) {
        const Node *keys = tree_get(row, fields[i]);
        for (int j = 0; keys && j < keys->children.count; j++) {
            ask_about_open(reading, setting, keys->children.items[j]->key);
        }
    }
    if (tree_get(row, "ours") && settings_find(&reading->settings, table_text(row, "theirs"))) {
        ask_about_open(reading, setting, table_text(row, "ours"));
    }
    const Node *rows = tree_get(row, "rows");
    for (int i = 0; rows && i < rows->children.count; i++) {
        leave_open(reading, setting, rows->children.items[i]);
    }
}

/* Whether the row's `when` holds. `subject` receives the first setting that it names. */
static bool applies(Reading *reading, const Node *row, const Setting **subject) {
    const Node *when = tree_get(row, "when");
    const Setting *open = NULL;
    for (int i = 0; when && i < when->children.count; i++) {
        const Node *condition = when->children.items[i];
        Setting *setting = settings_decisive(&reading->settings, condition->key, condition->text);
        if (setting && strcmp(condition->text, "true") == 0) {
            check_switch(reading, setting);
        }
        bool is_open = setting && setting->open && !import_matches(condition->text, "unset given");
        if (!is_open && !value_matches(setting ? setting->value : NULL, condition->text)) {
            return false;
        }
        open = is_open ? setting : open;
        *subject = *subject ? *subject : setting;
    }
    if (open) {
        leave_open(reading, open, row);
    }
    for (int i = 0; when && !open && !tree_get(row, "peeks") && i < when->children.count; i++) {
        take_all(reading, when->children.items[i]->key);
    }
    return !open;
}

static void put_each(Reading *reading, const Node *keys, const Setting *subject, bool is_default) {
    for (int i = 0; keys && i < keys->children.count; i++) {
        const Node *value = keys->children.items[i];
        put(reading, value->key, value->text ? setting_node(reading->arena, subject, value->text) : NULL,
            is_default);
    }
}

static void ask_each(Reading *reading, const Node *keys, const char *reason, bool is_assumed) {
    for (int i = 0; keys && i < keys->children.count; i++) {
        const Node *example = keys->children.items[i];
        if (is_assumed) {
            import_put(reading->arena, reading->import, example->key, example->text);
            import_add_question(reading->arena, reading->import,
                                (Question){example->key, example->text, reason, .is_assumed = true});
        } else {
            import_ask(reading->arena, reading->import, example->key, example->text, reason);
        }
    }
}

static void run_row(Reading *reading, const Node *row) {
    Arena *arena = reading->arena;
    Import *import = reading->import;
    const Setting *subject = NULL;
    if (!table_holds(tree_get(row, "if"), import->document) || !applies(reading, row, &subject)) {
        return;
    }
    if (tree_get(row, "refuse")) {
        reading_refuse(reading, subject, table_text(row, "refuse"));
    }
    for (const Hook *hook = reading->hooks; hook->name && !reading->failed; hook++) {
        if (strcmp(hook->name, table_text(row, "call")) == 0) {
            hook->run(reading, row);
        }
    }
    if (tree_get(row, "theirs") && !tree_get(row, "call")) {
        run_pair(reading, row);
    }
    put_each(reading, tree_get(row, "set"), subject, false);
    put_each(reading, tree_get(row, "fill"), subject, true);
    ask_each(reading, tree_get(row, "ask"), table_text(row, "because"), false);
    ask_each(reading, tree_get(row, "assume"), table_text(row, "because"), true);
    if (tree_get(row, "unmodelled") && subject) {
        strings_add(arena, &import->unmodelled, "%s (%s)", setting_text(arena, subject),
                    table_text(row, "unmodelled"));
    }
    if (tree_get(row, "note")) {
        strings_add(arena, &import->remarks, "%s", table_text(row, "note"));
    }
    run_rows(reading, tree_get(row, "rows"));
}

static void run_rows(Reading *reading, const Node *rows) {
    for (int i = 0; rows && i < rows->children.count && !reading->failed; i++) {
        run_row(reading, rows->children.items[i]);
    }
}

bool reading_start(Reading *reading) {
    const Node *aliases = tree_get(reading->table, "aliases"),
               *defaults = tree_get(reading->table, "defaults");
    for (int i = 0; i < reading->settings.count; i++) {
        Setting *setting = &reading->settings.items[i];
        for (int j = 0; aliases && j < aliases->children.count; j++) {
            if (import_matches(setting->name, aliases->children.items[j]->text)) {
                setting->name = aliases->children.items[j]->key;
                break;
            }
        }
    }
    for (int i = 0; defaults && i < defaults->children.count; i++) {
        const Node *value = defaults->children.items[i];
        if (value->text && !settings_find(&reading->settings, value->key)) {
            settings_add(
                reading->arena, &reading->settings,
                (Setting){.name = value->key, .value = value->text, .is_default = true, .taken = true});
        }
    }
    import_put_node(reading->arena, reading->import, "imported", NULL); /* starts the document */
    run_rows(reading, tree_get(reading->table, "rows"));
    return !reading->failed;
}

/* A setting that is switched off changes nothing, unless it is one that is usually on. */
static void list_the_rest(Reading *reading) {
    const Node *table = reading->table;
    Import *import = reading->import;
    for (int i = 0; i < reading->settings.count; i++) {
        const Setting *setting = &reading->settings.items[i];
        if (setting->taken || !setting->value) {
            continue;
        }
        const char *section =
            arena_format(reading->arena, "%.*s", (int)strcspn(setting->name, "."), setting->name);
        const Setting *enabled =
            !strchr(setting->name, '.')
                ? NULL
                : settings_find(&reading->settings, arena_format(reading->arena, "%s.enabled", section));
        bool is_off = value_matches(setting->value, "off") &&
                      !import_matches(setting->name, table_text(table, "usually_on"));
        if (tree_get(table, "listed") &&
            (is_off || !import_matches(setting->name, table_text(table, "listed")))) {
            continue;
        }
        if (import_matches(section, table_text(table, "harmless")) ||
            (enabled && value_matches(enabled->value, "false"))) {
            strings_add(reading->arena, &import->harmless, "%.100s",
                        strchr(setting->name, '.') ? section : setting->shown);
        } else if (is_off || import_matches(setting->name, table_text(table, "harmless"))) {
            strings_add(reading->arena, &import->harmless, "%.100s", setting->shown);
        } else {
            strings_add(reading->arena, &import->unmodelled, "%s", setting_text(reading->arena, setting));
        }
    }
}

bool reading_close(Reading *reading) {
    run_rows(reading, tree_get(reading->table, "closing"));
    list_the_rest(reading);
    return !reading->failed;
}
