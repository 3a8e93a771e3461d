/* The cards of inference engines. */
#include "cli/catalogue/catalogue.h"
#include "models/spec/inference/engine.h"
#include "sim/base/names.h"

static bool list_engines(Arena *arena, Strings *names, Error *error) {
    (void)error;
    Strings own = engine_names(arena);
    for (int i = 0; i < own.count; i++) {
        ARRAY_PUSH(arena, names, own.items[i]);
    }
    return true;
}

static bool find_engine(Arena *arena, const char *typed, Card *card, Error *error) {
    Strings names = engine_names(arena);
    InferenceEngine engine;
    if (names_find(typed, names.items, names.count) < 0) {
        return true;
    }
    if (!engine_read(arena, tree_scalar(arena, typed, true), TASK_GENERATE, &engine, error)) {
        return false;
    }
    card->name = engine.name;
    card->title = engine.label;

    Strings formats = {0};
    for (int i = 0; i < engine.formats->children.count; i++) {
        ARRAY_PUSH(arena, &formats, engine.formats->children.items[i]->text);
    }
    card_text(arena, card, "weights", "weights", card_join(arena, &formats));
    strings_add(arena, &card->sources, "%s", engine.source);
    return true;
}

static const ShelfColumn columns[] = {{"weights", "weights", false}, {0}};
const Shelf engine_shelf = {"engines",    "engine",   columns, "inference.engine takes one of these.",
                            list_engines, find_engine};
