#include "models/spec/hugging_face/family.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "models/spec/hugging_face/formula.h"
#include "sim/base/names.h"
#include "sim/document/foreign_text.h"

extern const EmbeddedFiles models_files;

#define RULES_FILE "models/families/rules.yaml"
#define FAMILIES_FILE "models/families/families.yaml"
#define DEFAULTS_FILE "models/families/defaults.yaml"
#define UNKNOWN_FAMILY "unknown"

typedef struct {
    Scope scope; /* first, so that a look-up finds the rest */
    const Config *config;
    const KeyTable *keys;
    const Node *synonyms, *rules, *defaults;
    int layers, layer;
    const Node *source; /* the last value that the rule in hand took from the file */
    const char *absent; /* the first name that it did not find */
    bool sizing;        /* it makes a count */
    Strings read;       /* keys of the file that some rule has used */
    Strings defaulted;
    Node *mapping;
} Translation;

static void add_once(Arena *arena, Strings *list, const char *text) {
    if (names_find(text, list->items, list->count) < 0) {
        ARRAY_PUSH(arena, list, text);
    }
}

static const char *joined(Arena *arena, const Strings *list) {
    const char *text = list->items[0];
    for (int i = 1; i < list->count; i++) {
        text = arena_format(arena, "%s, %s", text, list->items[i]);
    }
    return text;
}

/* Under its name or a synonym. A null under one name yields to a value under another. */
static const Node *find_named(const Translation *translation, const Node *map, const char *name) {
    const Node *found = tree_find(map, name), *others = tree_get(translation->synonyms, name);
    for (int i = 0; others && i < others->children.count && (!found || found->kind == NODE_NULL); i++) {
        const Node *other = tree_find(map, others->children.items[i]->text);
        found = other ? other : found;
    }
    return found;
}

static const Node *look_up_key(Translation *translation, const char *name) {
    static const char outer[] = "outer.";
    Arena *arena = translation->scope.arena;
    bool is_outer = strncmp(name, outer, sizeof outer - 1) == 0;
    const Node *value = is_outer ? tree_find(translation->config->root, name + sizeof outer - 1)
                                 : find_named(translation, translation->config->text_model, name);
    if (value) {
        translation->source = value;
        add_once(arena, &translation->read, value->key);
    } else {
        value = find_named(translation, translation->defaults, name);
        if (translation->sizing && formula_is_true(value) && isdigit((unsigned char)value->text[0])) {
            add_once(arena, &translation->defaulted, arena_format(arena, "%s %s", value->key, value->text));
        }
    }
    if (value && value->kind != NODE_NULL) {
        return value;
    }
    translation->absent = translation->absent ? translation->absent : name;
    return NULL;
}

static const Node *rule_value(Translation *translation, const Node *rule) {
    return rule->kind == NODE_SCALAR ? formula_value(&translation->scope, rule->text)
           : rule->kind == NODE_NULL ? NULL
                                     : rule;
}

static const Node *look_up(Scope *scope, const char *name) {
    Translation *translation = (Translation *)scope;
    if (strcmp(name, "layer") == 0) {
        return formula_number(scope->arena, translation->layer);
    }
    if (strcmp(name, "task") == 0) {
        return tree_scalar(scope->arena, translation->config->task, true);
    }
    const Node *term = tree_get(tree_get(translation->rules, "terms"), name);
    return term ? rule_value(translation, term) : look_up_key(translation, name);
}

static const Node *place(const Translation *translation) {
    return translation->source ? translation->source : translation->config->text_model;
}

static void put(Translation *translation, const char *key, const char *text, bool quoted) {
    Node *node = tree_scalar(translation->scope.arena, text, quoted);
    node->file = place(translation)->file;
    node->line = place(translation)->line;
    tree_add(translation->scope.arena, translation->mapping, key, node);
}

/* The first of a rule's alternatives whose condition holds. */
static const char *choose(Translation *translation, const Node *rule) {
    const Node *decisive = NULL;
    for (int i = 0; i < rule->children.count; i++) {
        if (formula_is_true(rule_value(translation, rule->children.items[i]))) {
            return rule->children.items[i]->key;
        }
        decisive = decisive ? decisive : translation->source;
    }
    if (!translation->scope.failed) {
        decisive = decisive ? decisive : translation->config->text_model;
        tree_error_set(translation->scope.error, ERROR_INPUT, decisive, decisive->key,
                       "rigsim does not model %s; write the nearest shape as a mapping under 'model:'",
                       decisive->kind == NODE_SCALAR
                           ? arena_format(translation->scope.arena, "'%.60s' here", decisive->text)
                           : "all that is in it");
    }
    translation->scope.failed = true;
    return NULL;
}

/* The shortest start of `pattern` that gives all of it when repeated. */
static const char *period(Arena *arena, const char *pattern) {
    size_t length = strlen(pattern), period = 1;
    while (strncmp(pattern, pattern + period, length - period) != 0) {
        period++;
    }
    return arena_format(arena, "%.*s", (int)period, pattern);
}

/* A pattern is written with the plainest key that says it. */
static void put_pattern(Translation *translation, const char *key, const char *pattern) {
    Arena *arena = translation->scope.arena;
    const char *unit = period(arena, pattern);
    size_t windowed = strspn(unit, "W"), dense = strspn(pattern, "D");
    if (windowed && strcmp(unit + windowed, "A") == 0) {
        put(translation, "full_attention_every", arena_format(arena, "%zu", windowed + 1), false);
    } else if (dense && !pattern[dense + strspn(pattern + dense, "E")]) {
        put(translation, "dense_layers", arena_format(arena, "%zu", dense), false);
    } else if (unit[1] || !strchr("AWFE", unit[0])) {
        put(translation, key, 2 * strlen(unit) <= strlen(pattern) ? unit : pattern, true);
    }
}

static const char *apply_to_layers(Translation *translation, const Node *rule) {
    char *pattern = ARENA_NEW(translation->scope.arena, char, translation->layers + 1);
    for (translation->layer = 0; translation->layer < translation->layers; translation->layer++) {
        translation->source = NULL;
        const char *letter = choose(translation, rule);
        if (!letter) {
            return NULL;
        }
        pattern[translation->layer] = letter[0];
    }
    put_pattern(translation, rule->key, pattern);
    return pattern;
}

static bool is_listed(const Node *list, const char *text) {
    for (int i = 0; list && i < list->children.count; i++) {
        if (names_equal(list->children.items[i]->text, text)) {
            return true;
        }
    }
    return false;
}

/* A value straight from the file is refused under the file's own name for it. */
static bool apply_count(Translation *translation, const Key *key, const Node *value) {
    Scope *scope = &translation->scope;
    int count = 0;
    if (value && value->key) {
        if (!foreign_count(value, value->key, (int)key->minimum, &count, scope->error)) {
            return false;
        }
        put(translation, key->name, arena_format(scope->arena, "%d", count), false);
    } else if (value && (formula_is_true(value) || (key->minimum == 0 && strcmp(value->text, "0") == 0))) {
        put(translation, key->name, value->text, false);
    }
    if (!tree_get(translation->mapping, key->name) &&
        is_listed(tree_get(translation->rules, "needs"), key->name)) {
        const char *name = translation->absent ? translation->absent : place(translation)->key;
        return tree_error(scope->error, place(translation), name,
                          "expected a whole number above 0, but it is null, 0 or missing");
    }
    return true;
}

static bool apply_rule(Translation *translation, const Node *rule) {
    Scope *scope = &translation->scope;
    const Key *key = keys_find(translation->keys, rule->key, NULL);
    if (!key) {
        return error_system(scope->error, "a family sets the unknown key %s", rule->key);
    }
    translation->source = NULL;
    translation->absent = NULL;
    translation->sizing = key->type == KEY_INT;
    if (rule->kind == NODE_MAP || (key->type == KEY_CHOICE && rule->kind == NODE_SCALAR)) {
        const char *choice = rule->kind == NODE_MAP ? choose(translation, rule) : rule->text;
        if (choice) {
            put(translation, key->name, choice, false);
        }
        return choice != NULL;
    }
    const Node *value = rule_value(translation, rule);
    if (scope->failed || key->type == KEY_INT) {
        return !scope->failed && apply_count(translation, key, value);
    }
    bool flag = formula_is_true(value);
    if (value && value->key && !foreign_flag(value, value->key, &flag, scope->error)) {
        return false;
    }
    if (rule->kind != NODE_NULL) {
        put(translation, key->name, flag ? "true" : "false", false);
    }
    return true;
}

/* The layers come first, because the other rules may read their patterns as terms. */
static bool apply_layers(Translation *translation) {
    Arena *arena = translation->scope.arena;
    const Node *patterns = tree_get(translation->rules, "each_layer");
    if (!apply_rule(translation, tree_find(translation->rules, "keys.layers")) ||
        !keys_read_value(arena, keys_find(translation->keys, "layers", NULL),
                         tree_get(translation->mapping, "layers"), "model.layers", &translation->layers,
                         translation->scope.error)) {
        return false;
    }
    translation->sizing = false;
    for (int i = 0; patterns && i < patterns->children.count; i++) {
        const Node *rule = patterns->children.items[i];
        const char *pattern = apply_to_layers(translation, rule);
        if (!pattern) {
            return false;
        }
        translation->rules = tree_set(arena, translation->rules, keys_path(arena, "terms", rule->key),
                                      tree_scalar(arena, arena_format(arena, "'%s'", pattern), true));
    }
    return true;
}

/* `remarks` maps a sentence to its condition. With no `notes`, the first that holds is an error. */
static bool remark(Translation *translation, const Node *remarks, Notes *notes) {
    Scope *scope = &translation->scope;
    translation->sizing = false;
    for (int i = 0; remarks && i < remarks->children.count && !scope->failed; i++) {
        const Node *row = remarks->children.items[i];
        const Node *holds = rule_value(translation, row);
        if (!formula_is_true(holds)) {
            continue;
        }
        if (!notes) {
            const Node *at = holds->key ? holds : translation->config->type;
            return tree_error(scope->error, at ? at : translation->config->class,
                              at ? at->key : "architectures", "%s", row->key);
        }
        notes_add(scope->arena, notes, NOTE_APPROXIMATED, "model", "%s", row->key);
    }
    return !scope->failed;
}

/* A row, over the rows and parts that it is based on, in their order. */
static const Node *with_bases(Arena *arena, const Node *rows, const Node *row) {
    const Node *bases = tree_get(row, "base"), *merged = NULL;
    for (int i = 0; bases && i < bases->children.count; i++) {
        merged = tree_merge(arena, merged,
                            with_bases(arena, rows, tree_get(rows, bases->children.items[i]->text)));
    }
    return tree_merge(arena, merged, row);
}

/* What follows the type in a class's name, as ForCausalLM follows qwen2_moe in Qwen2MoeForCausalLM; or NULL.
 */
static const char *after_type(const char *class, const char *type) {
    for (; *type && strcmp(type, "_text") != 0; type++) {
        class += *class == '_';
        if (isalnum((unsigned char)*type) &&
            tolower((unsigned char)*class ++) != tolower((unsigned char)*type)) {
            return NULL;
        }
    }
    return class;
}

static bool names_family(const Config *config, const char *type) {
    if (config->type) {
        return names_equal(config->type->text, type);
    }
    const char *rest = after_type(config->class->text, type);
    return rest && (strncmp(rest, "For", 3) == 0 || strcmp(rest, config->task) == 0);
}

static const Node *find_family(const Node *families, const Config *config, const char **type) {
    for (int i = 0; i < families->children.count; i++) {
        const Node *family = families->children.items[i], *others = tree_get(family, "also");
        for (int j = -1; j < (others ? others->children.count : 0); j++) {
            *type = j < 0 ? family->key : others->children.items[j]->text;
            if (names_family(config, *type)) {
                return family;
            }
        }
    }
    return NULL;
}

static bool looks_like_a_size(const Node *value) {
    static const char *const marks[] = {"size", "dim", "rank", "head", "layer", "expert"};
    bool marked = false;
    for (int i = 0; i < COUNT_OF(marks); i++) {
        marked = marked || strstr(value->key, marks[i]);
    }
    return marked && formula_is_true(value) && (value->kind != NODE_SCALAR || strtod(value->text, NULL) >= 1);
}

static void note_unknown(const Translation *translation, const Node *name, Notes *notes) {
    Arena *arena = translation->scope.arena;
    const Node *written = translation->config->text_model;
    Strings unread = {0};
    for (int i = 0; i < written->children.count && unread.count < 12; i++) {
        const Node *value = written->children.items[i];
        if (looks_like_a_size(value) &&
            names_find(value->key, translation->read.items, translation->read.count) < 0) {
            strings_add(arena, &unread, "%.40s", value->key);
        }
    }
    notes_add(
        arena, notes, NOTE_APPROXIMATED, "model",
        "rigsim does not know the architecture '%.80s', and reads its sizes as those of a usual transformer; "
        "check the parameter count.%s",
        name->text, unread.count ? arena_format(arena, " Not read: %s.", joined(arena, &unread)) : "");
}

static bool apply_rules(Translation *translation, Notes *notes) {
    const Node *keys = tree_get(translation->rules, "keys");
    if (!remark(translation, tree_get(translation->rules, "refusals"), NULL) || !apply_layers(translation)) {
        return false;
    }
    for (int i = 0; i < keys->children.count; i++) {
        const Node *rule = keys->children.items[i];
        if (strcmp(rule->key, "layers") != 0 && !apply_rule(translation, rule)) {
            return false;
        }
    }
    return remark(translation, tree_get(translation->rules, "notes"), notes);
}

/* Parsing all of the rows would take as long as the rest of reading a config. */
static bool load_defaults(Arena *arena, const char *type, const char *family, const Node **defaults,
                          Error *error) {
    const char *text = embedded_find(&models_files, DEFAULTS_FILE)->text;
    const char *row = strstr(text, arena_format(arena, "\n%s: {", type));
    row = row ? row : strstr(text, arena_format(arena, "\n%s: {", family));
    const char *start = row ? strchr(row, '{') : "{}";
    return tree_parse(arena, DEFAULTS_FILE, start, strcspn(start, "}") + 1, defaults, error);
}

bool family_translate(Arena *arena, const Config *config, const KeyTable *keys, const Node **mapping,
                      Notes *notes, Error *error) {
    const Node *file = NULL, *families = NULL;
    if (!tree_load_embedded(arena, &models_files, RULES_FILE, &file, error) ||
        !tree_load_embedded(arena, &models_files, FAMILIES_FILE, &families, error)) {
        return false;
    }
    const char *type = NULL;
    const Node *family = find_family(families, config, &type);
    const Node *rows = tree_merge(arena, tree_get(file, "parts"), families);
    Translation translation = {
        .scope = {.arena = arena, .look_up = look_up, .error = error},
        .config = config,
        .keys = keys,
        .synonyms = tree_get(file, "synonyms"),
        .rules = with_bases(arena, rows, family ? family : tree_get(rows, UNKNOWN_FAMILY)),
        .mapping = tree_new(arena, NODE_MAP),
    };
    if ((family && !load_defaults(arena, type, family->key, &translation.defaults, error)) ||
        !apply_rules(&translation, notes)) {
        return false;
    }
    if (!family) {
        note_unknown(&translation, config->type ? config->type : config->class, notes);
    } else if (config->class && config->text_model == config->root &&
               !after_type(config->class->text, family->key) && !after_type(config->class->text, type) &&
               !is_listed(tree_get(family, "classes"), config->class->text)) {
        notes_add(arena, notes, NOTE_APPROXIMATED, "model",
                  "The class %.80s is read as a plain %s; what it adds is not counted.", config->class->text,
                  family->key);
    }
    if (translation.defaulted.count) {
        notes_add(arena, notes, NOTE_ASSUMED, "model",
                  "Not in the config, so the architecture's defaults apply: %s.",
                  joined(arena, &translation.defaulted));
    }
    *mapping = translation.mapping;
    return true;
}
