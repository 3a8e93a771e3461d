#include "cli/catalogue/catalogue.h"

#include <assert.h>
#include <string.h>

#include "sim/base/names.h"
#include "sim/base/text.h"

const Shelf *const shelves[] = {&device_shelf,      &system_shelf, &link_shelf,   &model_shelf,
                                &stack_shelf,       &engine_shelf, &loader_shelf, &dataset_shelf,
                                &environment_shelf, NULL};

const Shelf *shelf_named(const char *typed) {
    for (const Shelf *const *shelf = shelves; *shelf; shelf++) {
        if (names_equal(typed, (*shelf)->plural) || names_equal(typed, (*shelf)->singular)) {
            return *shelf;
        }
    }
    return names_equal(typed, "gpus") || names_equal(typed, "gpu") ? &device_shelf : NULL;
}

void shelf_add_names(Arena *arena, Strings *names, Strings more) {
    for (int i = 0; i < more.count; i++) {
        ARRAY_PUSH(arena, names, more.items[i]);
    }
}

void card_text(Arena *arena, Card *card, const char *key, const char *label, const char *text) {
    const Node *value = text ? tree_scalar(arena, text, true) : tree_new(arena, NODE_NULL);
    ARRAY_PUSH(arena, &card->facts, (Fact){key, value, label, text});
}

void card_number(Arena *arena, Card *card, const char *key, const char *label, double value,
                 const char *text) {
    const Node *number = value > 0 ? tree_scalar(arena, arena_format(arena, "%.15g", value), false)
                                   : tree_new(arena, NODE_NULL);
    ARRAY_PUSH(arena, &card->facts, (Fact){key, number, label, value > 0 ? text : NULL});
}

void card_count(Arena *arena, Card *card, const char *key, const char *label, int count) {
    card_number(arena, card, key, label, count, arena_format(arena, "%d", count));
}

void card_flag(Arena *arena, Card *card, const char *key, const char *label, bool value) {
    const Node *flag = tree_scalar(arena, value ? "true" : "false", false);
    ARRAY_PUSH(arena, &card->facts, (Fact){key, flag, label, value ? "yes" : "no"});
}

const Fact *card_fact(const Card *card, const char *key) {
    int i = 0;
    while (strcmp(card->facts.items[i].key, key) != 0) {
        i++;
        assert(i < card->facts.count);
    }
    return &card->facts.items[i];
}

static const Node *sentences(Arena *arena, const Strings *notes) {
    Node *list = tree_new(arena, NODE_LIST);
    for (int i = 0; i < notes->count; i++) {
        tree_add(arena, list, NULL, tree_scalar(arena, notes->items[i], true));
    }
    return list;
}

const Node *card_tree(Arena *arena, const Card *card) {
    Node *map = tree_new(arena, NODE_MAP);
    tree_add(arena, map, "name", tree_scalar(arena, card->name, true));
    tree_add(arena, map, "label", tree_scalar(arena, card->title, true));
    for (int i = 0; i < card->facts.count; i++) {
        tree_add(arena, map, card->facts.items[i].key, card->facts.items[i].value);
    }
    if (card->settings) {
        tree_add(arena, map, "settings", card->settings);
    }
    Strings notes = notes_texts(arena, &card->notes);
    tree_add(arena, map, "notes", sentences(arena, &notes));
    tree_add(arena, map, "sources", sentences(arena, &card->sources));
    return map;
}

const char *card_join(Arena *arena, const Strings *words) {
    return words->count > 0 ? text_joined(arena, *words) : NULL;
}

const char *card_list_text(Arena *arena, const Node *list) {
    Strings words = {0};
    for (int i = 0; list && i < list->children.count; i++) {
        ARRAY_PUSH(arena, &words, list->children.items[i]->text);
    }
    return card_join(arena, &words);
}
