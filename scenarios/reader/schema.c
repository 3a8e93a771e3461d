#include "scenarios/reader/schema.h"

#include "scenarios/reader/imported/questions.h"
#include "scenarios/reader/scenario.h"
#include "scenarios/reader/sections/section.h"

/* Keys that are read by hand; these rows only describe them. */
static const Key name_key = {"name", KEY_TEXT, .help = "A title for the output."};
static const Key include_key = {"include", KEY_TREE,
                                .help = "Overlay files, relative to this one, whose own keys win."};
static const Key cluster_key = {"cluster", KEY_TREE,
                                .help = "GPUs (8xa100), a system (dgx-h100) or a mapping."};
static const Key clusters_key = {"clusters", KEY_TREE, .help = "Clusters to compare, in place of cluster."};
static const Key sweep_key = {"sweep", KEY_TREE,
                              .help = "Dotted keys, each with the list or range that 'rigsim sweep' tries."};
static const Key workloads_key = {"workloads", KEY_TREE,
                                  .help = "For compare: a list of jobs, each with a name and with a share of "
                                          "the machine's time or a length of its own."};
static const Key model_key = {"model", KEY_TREE,
                              .help = "A name, the path of a Hugging Face config.json, or a mapping."};
static const Key model_rows[] = {
    {"type", KEY_CHOICE, .help = "The kind of model; by default transformer.", .choices = model_type_names},
    {"name", KEY_TEXT, .help = "A label for the output."},
    {"base", KEY_TEXT, .help = "A name or a config.json, which the other keys change."},
};
static const KeyTable model_keys = {model_rows, COUNT_OF(model_rows), 0};

static json_t *properties_of(const json_t *schema) {
    return json_object_get(schema, "properties");
}

static json_t *name_or(json_t *mapping) {
    return json_pack("{s:[o, {s:[s, s]}]}", "anyOf", mapping, "type", "string", "integer");
}

static void add(json_t *object, const char *name, const char *help, json_t *schema) {
    json_object_set_new(schema, "description", json_string(help));
    json_object_set_new(properties_of(object), name, schema);
}

static void add_sections(json_t *object, bool entry_only) {
    for (int i = 0; i < scenario_section_count; i++) {
        const Section *section = scenario_sections[i];
        if (entry_only && !section->per_entry) {
            continue;
        }
        json_t *schema = keys_schema(section->keys);
        if (section->keys == &parallel_keys) {
            schema = json_pack(
                "{s:[o, o]}", "anyOf", schema,
                key_schema(&(Key){.type = KEY_CHOICE, .choices = (const char *const[]){"auto", NULL}}));
        }
        add(object, section->name, section->help, schema);
    }
}

static json_t *cluster_schema(bool is_entry) {
    json_t *schema = keys_schema(&cluster_keys);
    json_object_set_new(properties_of(schema), name_key.name, key_schema(&name_key));
    if (is_entry) {
        add_sections(schema, true);
    }
    return name_or(schema);
}

static json_t *model_schema(void) {
    json_t *forms = json_pack("[{s:s}]", "type", "string");
    for (ModelType type = 0; model_type_names[type]; type++) {
        json_t *schema = keys_schema(model_type_keys(type));
        for (int i = 0; i < model_keys.count; i++) {
            json_object_set_new(properties_of(schema), model_rows[i].name, key_schema(&model_rows[i]));
        }
        json_array_append_new(forms, schema);
    }
    return json_pack("{s:o}", "anyOf", forms);
}

json_t *scenario_schema(void) {
    json_t *schema =
        json_pack("{s:s, s:s, s:s, s:b, s:{}}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                  "rigsim scenario", "type", "object", "additionalProperties", 0, "properties");
    json_object_set_new(schema, "patternProperties", json_pack("{s:{}}", "^(x-|[$]schema$)"));
    add(schema, name_key.name, name_key.help, key_schema(&name_key));
    add(schema, include_key.name, include_key.help,
        json_pack("{s:[s, s], s:{s:s}}", "type", "string", "array", "items", "type", "string"));
    add(schema, model_key.name, model_key.help, model_schema());
    add(schema, cluster_key.name, cluster_key.help, cluster_schema(false));
    add(schema, clusters_key.name, clusters_key.help,
        json_pack("{s:s, s:i, s:i, s:o}", "type", "array", "minItems", 1, "maxItems", SCENARIO_LIMIT_CLUSTERS,
                  "items", cluster_schema(true)));
    add_sections(schema, false);
    add(schema, workloads_key.name, workloads_key.help,
        json_pack("{s:s, s:{s:s}}", "type", "array", "items", "type", "object"));
    add(schema, imported_key.name, imported_key.help, json_pack("{s:s}", "type", "object"));
    add(schema, sweep_key.name, sweep_key.help, json_pack("{s:s}", "type", "object"));
    return schema;
}

static void list_key(Arena *arena, const char *path, const Key *key, KeyList *list) {
    ARRAY_PUSH(arena, list, (ListedKey){keys_path(arena, path, key->name), key});
}

KeyList scenario_keys(Arena *arena) {
    KeyList list = {0};
    list_key(arena, NULL, &name_key, &list);
    list_key(arena, NULL, &include_key, &list);
    list_key(arena, NULL, &model_key, &list);
    keys_list(arena, &model_keys, "model", &list);
    for (ModelType type = 0; model_type_names[type]; type++) {
        keys_list(arena, model_type_keys(type), "model", &list);
    }
    list_key(arena, NULL, &clusters_key, &list);
    list_key(arena, NULL, &cluster_key, &list);
    list_key(arena, "cluster", &name_key, &list);
    keys_list(arena, &cluster_keys, "cluster", &list);
    for (int i = 0; i < scenario_section_count; i++) {
        const Section *section = scenario_sections[i];
        Key *row = ARENA_NEW(arena, Key, 1);
        *row = (Key){section->name, KEY_SECTION, section->offset, section->help, .section = section->keys};
        keys_list(arena, &(KeyTable){row, 1, sizeof(Scenario)}, NULL, &list);
    }
    list_key(arena, NULL, &workloads_key, &list);
    list_key(arena, NULL, &sweep_key, &list);
    return list;
}
