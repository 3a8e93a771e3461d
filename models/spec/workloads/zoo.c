#include "models/spec/workloads/zoo.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "sim/base/names.h"

extern const EmbeddedFiles models_files;

#define MOST_VARIANT_PARTS 4

static const char zoo_folder[] = "models/zoo/";

static bool is_separator(char c) {
    return c == '-' || c == '_' || c == ' ';
}

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '.' || c == '-' || c == '_';
}

/* The next character that tells names apart. A separator counts only between two digits, so that
 * llama2-7b is llama-2-7b and llama-27b is not. */
static int next_character(const char **cursor, int previous) {
    const char *start = *cursor;
    while (is_separator(**cursor)) {
        ++*cursor;
    }
    if (*cursor != start && isdigit(previous) && isdigit((unsigned char)**cursor)) {
        return '-';
    }
    return **cursor ? tolower((unsigned char)*(*cursor)++) : 0;
}

/* Where `name` ends if `text` starts with it, or NULL. */
static const char *skip_name(const char *text, const char *name) {
    int previous = 0;
    for (int wanted = next_character(&name, 0); wanted; wanted = next_character(&name, previous)) {
        if (next_character(&text, previous) != wanted) {
            return NULL;
        }
        previous = wanted;
    }
    return previous ? text : NULL;
}

static bool same_name(const char *known, const char *name) {
    const char *end = skip_name(known, name);
    return end && !*end;
}

/* A scan is far cheaper than parsing, and rules out all files but one. */
static bool mentions(const char *text, const char *name) {
    const char *start = name;
    int first = next_character(&start, 0); /* the zoo's names are in lower case */
    for (const char *c = strchr(text + 1, first); c && *c; c = strchr(c + 1, first)) {
        const char *end = c[-1] == ' ' || c[-1] == '[' ? skip_name(c, name) : NULL;
        if (end && !is_name_character(*end)) {
            return true;
        }
    }
    return false;
}

static bool is_zoo_file(const EmbeddedFile *file) {
    return strncmp(file->path, zoo_folder, sizeof zoo_folder - 1) == 0 && strstr(file->path, ".yaml");
}

static bool load_family(Arena *arena, const EmbeddedFile *file, const Node **family, Error *error) {
    if (!tree_load_embedded(arena, &models_files, file->path, family, error)) {
        return false;
    }
    return tree_get(*family, "models") || error_system(error, "%s lists no models", file->path);
}

static ZooEntry make_entry(Arena *arena, const Node *family, const Node *model) {
    const Node *source = tree_get(tree_get(model, "source") ? model : family, "source");
    const Node *aliases = tree_get(model, "aliases");
    ZooEntry entry = {.name = model->key, .source = source ? source->text : NULL};
    for (int i = 0; aliases && i < aliases->children.count; i++) {
        ARRAY_PUSH(arena, &entry.aliases, aliases->children.items[i]->text);
    }
    Node *label = tree_new(arena, NODE_MAP);
    tree_add(arena, label, "name", tree_scalar(arena, entry.name, true));
    entry.mapping = tree_merge(arena, tree_merge(arena, label, tree_get(family, "common")), model);
    const Node *note = tree_get(entry.mapping, "note"), *multimodal = tree_get(entry.mapping, "multimodal");
    if (multimodal && strcmp(multimodal->text, "true") == 0) {
        notes_add(arena, &entry.notes, NOTE_APPROXIMATED, "model",
                  "Only the text model is counted and simulated, not the vision or audio parts.");
    }
    if (note) {
        notes_add(arena, &entry.notes, NOTE_APPROXIMATED, "model", "%s", note->text);
    }
    static const char *const remarks[] = {"aliases", "source", "note", "multimodal"};
    for (int i = 0; i < COUNT_OF(remarks); i++) {
        entry.mapping = tree_set(arena, entry.mapping, remarks[i], NULL);
    }
    return entry;
}

static bool answers_to(const Node *model, const char *name) {
    const Node *aliases = tree_get(model, "aliases");
    for (int i = 0; aliases && i < aliases->children.count; i++) {
        if (same_name(aliases->children.items[i]->text, name)) {
            return true;
        }
    }
    return same_name(model->key, name);
}

static bool find_exactly(Arena *arena, const char *name, ZooEntry *entry, Error *error) {
    for (int i = 0; i < models_files.count; i++) {
        const EmbeddedFile *file = &models_files.items[i];
        const Node *family = NULL;
        if (!is_zoo_file(file) || !mentions(file->text, name)) {
            continue;
        }
        if (!load_family(arena, file, &family, error)) {
            return false;
        }
        const Node *models = tree_get(family, "models");
        for (int j = 0; j < models->children.count; j++) {
            if (answers_to(models->children.items[j], name)) {
                *entry = make_entry(arena, family, models->children.items[j]);
                return true;
            }
        }
    }
    return true;
}

/* Parts of a name that mark another training of the same shape, or another format of the same weights. */
static const struct {
    const char *part, *quantised;
} variants[] = {
    {"-instruct", NULL},    {"-chat", NULL},      {"-it", NULL},         {"-pt", NULL},
    {"-hf", NULL},          {"-base", NULL},      {"-deduped", NULL},    {"-thinking", NULL},
    {"-think", NULL},       {"-sft", NULL},       {"-linearized", NULL}, {"-unsloth", NULL},
    {"-bnb-4bit", "int4"},  {"-bnb-nf4", "int4"}, {"-awq", "int4"},      {"-gptq-int4", "int4"},
    {"-gptq-int8", "int8"}, {"-fp8", "fp8"},      {"-nvfp4", "fp4"},     {"-bf16", "none"},
};

/* `name` without its first such part, or NULL when it has none. */
static const char *without_variant(Arena *arena, const char *name, const char **quantised) {
    for (const char *c = name; *c; c++) {
        for (int i = 0; i < COUNT_OF(variants); i++) {
            size_t length = strlen(variants[i].part);
            if (strncasecmp(c, variants[i].part, length) == 0 && (c[length] == '\0' || c[length] == '-')) {
                *quantised = *quantised ? *quantised : variants[i].quantised;
                return arena_format(arena, "%.*s%s", (int)(c - name), name, c + length);
            }
        }
    }
    return NULL;
}

bool zoo_find(Arena *arena, const char *name, ZooEntry *entry, Error *error) {
    *entry = (ZooEntry){0};
    const char *slash = strchr(name, '/'), *quantised = NULL;
    if (slash && isalnum((unsigned char)name[0])) {
        name = slash + 1;
    }
    for (int parts = 0; name && parts <= MOST_VARIANT_PARTS; parts++) {
        if (!find_exactly(arena, name, entry, error)) {
            return false;
        }
        if (entry->name) {
            entry->mapping =
                quantised ? tree_set(arena, entry->mapping, "quantised", tree_scalar(arena, quantised, false))
                          : entry->mapping;
            break;
        }
        name = without_variant(arena, name, &quantised);
    }
    return true;
}

bool zoo_list(Arena *arena, ZooEntries *entries, Error *error) {
    *entries = (ZooEntries){0};
    for (int i = 0; i < models_files.count; i++) {
        const Node *family = NULL;
        if (!is_zoo_file(&models_files.items[i])) {
            continue;
        }
        if (!load_family(arena, &models_files.items[i], &family, error)) {
            return false;
        }
        const Node *models = tree_get(family, "models");
        for (int j = 0; j < models->children.count; j++) {
            ARRAY_PUSH(arena, entries, make_entry(arena, family, models->children.items[j]));
        }
    }
    return true;
}

const char *zoo_suggest(Arena *arena, const char *name) {
    ZooEntries entries;
    Error error;
    if (!zoo_list(arena, &entries, &error)) {
        return arena_format(arena, "%s", error.message);
    }
    const char **all = ARENA_NEW(arena, const char *, entries.count);
    Strings longer = {0};
    for (int i = 0; i < entries.count; i++) {
        const char *known = entries.items[i].name;
        all[i] = known;
        if (skip_name(known, name)) {
            ARRAY_PUSH(arena, &longer, known);
        }
    }
    /* A family without its size, such as llama-3.1, gets its sizes. */
    if (longer.count) {
        return arena_format(arena, "did you mean %s?", names_join(arena, longer.items, longer.count));
    }
    int nearest = names_nearest(name, all, entries.count);
    return nearest < 0 ? "'rigsim list models' shows the names"
                       : arena_format(arena, "did you mean '%s'?", all[nearest]);
}
