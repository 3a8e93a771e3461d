/* The cards of inference engines. */
#include "cli/catalogue/catalogue.h"
#include "models/spec/inference/engine.h"
#include "sim/base/names.h"

static bool list_engines(Arena *arena, Strings *names, Error *error) {
    (void)error;
    shelf_add_names(arena, names, engine_names(arena));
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
    card_text(arena, card, "weights", "weights", card_list_text(arena, engine.formats));
    strings_add(arena, &card->sources, "%s", engine.source);
    return true;
}

static const ShelfColumn columns[] = {{"weights", "weights", false}, {0}};
const Shelf engine_shelf = {"engines",    "engine",   columns, "inference.engine takes one of these.",
                            list_engines, find_engine};
