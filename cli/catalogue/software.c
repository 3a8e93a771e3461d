/* The cards of models and software stacks. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/catalogue/catalogue.h"
#include "models/spec/hugging_face/cache.h"
#include "models/spec/stack/stack.h"
#include "models/spec/workloads/model.h"
#include "models/spec/workloads/zoo.h"
#include "sim/base/names.h"

static bool model_names(Arena *arena, Strings *names, Error *error) {
    ZooEntries entries = {0};
    if (!zoo_list(arena, &entries, error)) {
        return false;
    }
    for (int i = 0; i < entries.count; i++) {
        ARRAY_PUSH(arena, names, entries.items[i].name);
    }
    return true;
}

/* A count among the card's settings, which some types of model lack. */
static void card_setting(Arena *arena, Card *card, const char *key) {
    const Node *value = tree_get(card->settings, key);
    const char *text = value && value->kind == NODE_SCALAR ? value->text : NULL;
    card_number(arena, card, key, NULL, text ? strtod(text, NULL) : 0, text);
}

static bool find_model(Arena *arena, const char *typed, Card *card, Error *error) {
    ZooEntry entry = {0};
    Model model;
    if (!zoo_find(arena, typed, &entry, error)) {
        return false;
    }
    bool is_path = strpbrk(typed, "./") && access(typed, F_OK) == 0;
    if (!entry.name && !is_path && !hub_cache_find(arena, typed)) {
        return true;
    }
    if (strchr(typed, '/') && is_path) {
        entry = (ZooEntry){0};
    }
    notes_extend(arena, &card->notes, &entry.notes);
    if (!model_read(arena, entry.name ? entry.mapping : tree_scalar(arena, typed, true), &model, &card->notes,
                    error)) {
        return false;
    }
    card->name = card->title = model.name;
    card->settings = model_write(arena, &model);
    double parameters = model_parameters(&model);
    card_text(arena, card, "type", NULL, model_type_names[model.type]);
    card_number(arena, card, "parameters", "parameters", parameters,
                parameters < 999.5e6
                    ? units_format(arena, parameters, UNIT_NONE)
                    : arena_format(arena, "%.*fB", parameters < 9.995e9 ? 2 : 1, parameters / 1e9));
    card_setting(arena, card, "layers");
    card_setting(arena, card, "hidden");
    card_setting(arena, card, "experts");
    card_setting(arena, card, "max_seq_len");
    card_text(arena, card, "aliases", "also called", card_join(arena, &entry.aliases));
    card_text(arena, card, "inputs", "captured at",
              model.type == MODEL_CAPTURED ? model.captured.recording->inputs : NULL);
    if (entry.source) {
        strings_add(arena, &card->sources, "%s", entry.source);
    }
    return true;
}

static const ShelfColumn model_columns[] = {
    {"type", "type", false},
    {"parameters", "parameters", true},
    {"layers", "layers", true},
    {"hidden", "hidden", true},
    {"experts", "experts", true},
    {"max_seq_len", "context", true},
    {0},
};
const Shelf model_shelf = {
    "models",
    "model",
    model_columns,
    "The path of a Hugging Face config.json, or of a file from rigsim.capture, works as a model too.",
    model_names,
    find_model};

static bool list_stacks(Arena *arena, Strings *names, Error *error) {
    (void)error;
    shelf_add_names(arena, names, stack_names(arena));
    return true;
}

static bool find_stack(Arena *arena, const char *typed, Card *card, Error *error) {
    Strings names = stack_names(arena);
    Stack stack;
    if (names_find(typed, names.items, names.count) < 0) {
        return true;
    }
    if (!stack_read(arena, tree_scalar(arena, typed, true), NULL, &stack, error)) {
        return false;
    }
    card->name = stack.name;
    card->title = stack.label;
    card_text(arena, card, "description", "description", stack.description);
    const Node *written = keys_write(arena, &stack_keys, &stack);
    Node *sections = tree_new(arena, NODE_MAP);
    for (int i = 0; i < written->children.count; i++) {
        const Node *child = written->children.items[i];
        if (child->kind == NODE_MAP) {
            tree_add(arena, sections, child->key, child);
        }
    }
    card->settings = sections;
    if (stack.source) {
        strings_add(arena, &card->sources, "%s", stack.source);
    }
    return true;
}

static const ShelfColumn stack_columns[] = {{"description", "description", false}, {0}};
const Shelf stack_shelf = {"stacks", "stack", stack_columns, NULL, list_stacks, find_stack};
