/* The cards of environments. */
#include "cli/catalogue/catalogue.h"
#include "models/spec/rl/environment.h"
#include "sim/base/names.h"

static bool list_environments(Arena *arena, Strings *names, Error *error) {
    (void)error;
    shelf_add_names(arena, names, environment_names(arena));
    return true;
}

static const char *shape_text(Arena *arena, const RlEnvironment *environment) {
    ImageShape shape = environment_shape(environment);
    const char *type = observation_type_names[environment->observation_type];
    return environment->observation.count == 1
               ? arena_format(arena, "%d %s", shape.channels, type)
               : arena_format(arena, "%d×%d×%d %s", shape.channels, shape.height, shape.width, type);
}

static bool find_environment(Arena *arena, const char *typed, Card *card, Error *error) {
    Strings names = environment_names(arena);
    int index = names_find(typed, names.items, names.count);
    RlEnvironment environment;
    if (index < 0 || !environment_load(arena, names.items[index], &environment, error)) {
        return index < 0;
    }
    card->name = card->title = environment.name;
    card_text(arena, card, "description", "description", environment.description);
    card_text(arena, card, "device", "runs on", environment_device_names[environment.device]);
    card_number(arena, card, "step_time_s", "step time", environment.step_s,
                units_format(arena, environment.step_s, UNIT_SECONDS));
    card_count(arena, card, "batch", "for a batch of", environment.batch);
    card_text(arena, card, "observation", "observation", shape_text(arena, &environment));
    card_count(arena, card, "actions", "actions", environment.actions);
    card->settings = tree_set(arena, NULL, "rl.env",
                              tree_set(arena, environment_write(arena, &environment), "base", NULL));
    strings_add(arena, &card->sources, "%s", environment.source);
    return true;
}

static const ShelfColumn columns[] = {{"device", "on", false},
                                      {"step_time_s", "step", true},
                                      {"observation", "observation", false},
                                      {"description", "description", false},
                                      {0}};
const Shelf environment_shelf = {
    "environments",    "environment",
    columns,           "A step is of one environment on a server's core, or of a whole batch on a GPU.",
    list_environments, find_environment};
