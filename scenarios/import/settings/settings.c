#include "scenarios/import/settings/settings.h"

#include <string.h>

#include "sim/base/text.h"
#include "sim/document/keys.h"

#define LIMIT_SETTINGS 2000

bool settings_add(Arena *arena, Settings *settings, Setting setting) {
    char *name = arena_format(arena, "%.200s", setting.name);
    for (char *c = strchr(name, '-'); c; c = strchr(c, '-')) {
        *c = '_';
    }
    setting.shown = setting.shown ? setting.shown : setting.name;
    setting.name = name;
    bool differs = false;
    for (int i = 0; i < settings->count; i++) {
        Setting *old = &settings->items[i];
        if (strcmp(old->name, name) == 0) {
            differs = old->value && setting.value && strcmp(old->value, setting.value) != 0;
            memmove(old, old + 1, (size_t)(--settings->count - i) * sizeof *old);
            break;
        }
    }
    ARRAY_PUSH(arena, settings, setting);
    return differs;
}

static void read_value(Arena *arena, const Node *root, const Node *node, Setting *setting) {
    size_t length = node->text ? strlen(node->text) : 0;
    if (length > 3 && strncmp(node->text, "${", 2) == 0 && node->text[length - 1] == '}') {
        const Node *named = tree_find(root, arena_format(arena, "%.*s", (int)length - 3, node->text + 2));
        bool is_plain = named && (!named->text || !strstr(named->text, "${"));
        setting->open =
            is_plain ? NULL : arena_format(arena, "%.80s, which the file does not set", node->text);
        node = is_plain ? named : node;
    }
    TextBuilder items = {0};
    for (int i = 0; i < node->children.count; i++) {
        const char *item = node->children.items[i]->text;
        text_append(arena, &items, arena_format(arena, "%s%.200s", i ? " " : "", item ? item : "..."));
    }
    const char *text = node->text                                ? node->text
                       : node->kind == NODE_LIST && !items.count ? "[]"
                                                                 : text_of(&items);
    text += strspn(text, " \n");
    for (length = strlen(text); length && strchr(" \n", text[length - 1]);) {
        length--;
    }
    char *value = arena_format(arena, "%.*s", (int)length, text);
    bool is_number = !value[strspn(value, "0123456789_")]; /* YAML allows 500_000 */
    for (char *c = strchr(value, '_'); c && is_number; c = strchr(c, '_')) {
        memmove(c, c + 1, strlen(c));
    }
    setting->value = value[0] ? value : NULL;
}

/* The mappings in a list share the list's name. `budget` counts the settings that may still come. */
static void flatten(Arena *arena, const Node *root, const Node *node, const char *path, Settings *settings,
                    int *budget) {
    bool nests =
        node->kind == NODE_MAP || (node->children.count && node->children.items[0]->kind == NODE_MAP);
    for (int i = 0; nests && i < node->children.count && --*budget >= 0; i++) {
        const Node *child = node->children.items[i];
        flatten(arena, root, child, child->key ? keys_path(arena, path, child->key) : path, settings, budget);
    }
    if (!nests) {
        Setting setting = {.name = path, .file = node->file, .line = node->line};
        read_value(arena, root, node, &setting);
        settings_add(arena, settings, setting);
    }
}

bool settings_from_tree(Arena *arena, const Node *root, Settings *settings, Error *error) {
    int budget = LIMIT_SETTINGS;
    flatten(arena, root, root, "", settings, &budget);
    return budget >= 0 || tree_error(error, &(Node){.file = root->file}, NULL,
                                     "more than %d settings; is it a training job's file?", LIMIT_SETTINGS);
}

Setting *settings_find(const Settings *settings, const char *names) {
    Setting *found = NULL;
    for (int i = 0; i < settings->count; i++) {
        Setting *setting = &settings->items[i];
        if (setting->value && !(found && setting->is_default) && import_matches(setting->name, names)) {
            found = setting;
        }
    }
    return found;
}

Setting *settings_decisive(const Settings *settings, const char *names, const char *patterns) {
    bool needs_all = value_matches(NULL, patterns);
    for (int i = settings->count - 1; i >= 0; i--) {
        Setting *setting = &settings->items[i];
        if (setting->value && import_matches(setting->name, names) &&
            value_matches(setting->value, patterns) != needs_all) {
            return setting;
        }
    }
    return settings_find(settings, names);
}

const Node *setting_node(Arena *arena, const Setting *setting, const char *text) {
    Node *node = tree_scalar(arena, text, false);
    node->file = setting ? setting->file : NULL;
    node->line = setting ? setting->line : 0;
    return node;
}

const char *setting_text(Arena *arena, const Setting *setting) {
    const char *joint = !setting->is_flag ? ": " : setting->value[0] ? " " : "";
    return arena_format(arena, "%.200s%s%.80s", setting->shown, joint, setting->value);
}

static bool has_word(const char *patterns, const char *word) {
    size_t length = strlen(word);
    for (const char *c = strstr(patterns, word); c; c = strstr(c + 1, word)) {
        if ((c == patterns || c[-1] == ' ') && (!c[length] || c[length] == ' ')) {
            return true;
        }
    }
    return false;
}

bool value_matches(const char *value, const char *patterns) {
    if (!value) {
        return has_word(patterns, "unset") || has_word(patterns, "off");
    }
    bool is_true = !value[0] || import_matches(value, "true yes y t on 1");
    bool is_false = import_matches(value, "false no n f off 0");
    bool is_off = is_false || import_matches(value, "none null 0.0 0. [] \"\"");
    return has_word(patterns, "given") || has_word(patterns, is_off ? "off" : "on") ||
           (is_true && has_word(patterns, "true")) || (is_false && has_word(patterns, "false")) ||
           import_matches(value, patterns);
}
