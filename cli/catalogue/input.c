/* The cards of data loaders and data sets. */
#include "models/spec/input/input.h"
#include "cli/catalogue/catalogue.h"
#include "sim/base/names.h"

static bool list_loaders(Arena *arena, Strings *names, Error *error) {
    (void)error;
    shelf_add_names(arena, names, loader_names(arena));
    return true;
}

static bool list_datasets(Arena *arena, Strings *names, Error *error) {
    (void)error;
    shelf_add_names(arena, names, dataset_names(arena));
    return true;
}

static const char *known_name(const char *typed, Strings names) {
    int index = names_find(typed, names.items, names.count);
    return index < 0 ? NULL : names.items[index];
}

static void describe(Arena *arena, Card *card, const char *description, const char *source) {
    card->title = card->name;
    card_text(arena, card, "description", "description", description);
    if (source) {
        strings_add(arena, &card->sources, "%s", source);
    }
}

static bool find_loader(Arena *arena, const char *typed, Card *card, Error *error) {
    DataLoader loader;
    card->name = known_name(typed, loader_names(arena));
    if (!card->name || !loader_load(arena, card->name, &loader, error)) {
        return !card->name;
    }
    double core_s = loader.decode_s + loader.augment_s;
    card_number(arena, card, "cpu_time_per_sample_s", "core time an image", core_s,
                units_format(arena, core_s, UNIT_SECONDS));
    describe(arena, card, loader.description, loader.source);
    return true;
}

static bool find_dataset(Arena *arena, const char *typed, Card *card, Error *error) {
    Dataset dataset;
    card->name = known_name(typed, dataset_names(arena));
    if (!card->name || !dataset_load(arena, card->name, &dataset, error)) {
        return !card->name;
    }
    card_number(arena, card, "samples", "samples", dataset.samples,
                arena_format(arena, "%.0f", dataset.samples));
    card_number(arena, card, "bytes_per_sample", "size of one", dataset.bytes_per_sample,
                units_format(arena, dataset.bytes_per_sample, UNIT_BYTES));
    describe(arena, card, dataset.description, dataset.source);
    return true;
}

static const ShelfColumn loader_columns[] = {
    {"cpu_time_per_sample_s", "core time", true}, {"description", "description", false}, {0}};
const Shelf loader_shelf = {"loaders",      "loader",
                            loader_columns, "Core time is for one ImageNet file, cropped to 224 pixels.",
                            list_loaders,   find_loader};

static const ShelfColumn dataset_columns[] = {{"samples", "samples", true},
                                              {"bytes_per_sample", "each", true},
                                              {"description", "description", false},
                                              {0}};
const Shelf dataset_shelf = {"datasets",      "dataset",
                             dataset_columns, "Any other is a mapping of samples and bytes_per_sample.",
                             list_datasets,   find_dataset};
