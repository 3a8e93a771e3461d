#include <ctype.h>
#include <string.h>

#include "cli/arguments/command.h"
#include "cli/catalogue/catalogue.h"
#include "cli/text/table.h"
#include "sim/base/json.h"
#include "sim/base/names.h"
#include "topologies/cluster.h"

static void print_card(Arena *arena, const Shelf *shelf, const Card *card) {
    print_paragraph(arena, STYLE_BOLD, "", "%s (%s %s)", card->title, shelf->singular, card->name);
    Table table = {.indent = 2};
    table_column(arena, &table, ALIGN_LEFT, "");
    table_column(arena, &table, ALIGN_LEFT, "");
    for (int i = 0; i < card->facts.count; i++) {
        const Fact *fact = &card->facts.items[i];
        if (fact->label && fact->text) {
            table_cell(arena, &table, fact->label);
            table_cell(arena, &table, fact->text);
        }
    }
    table_print(arena, &table);
    if (card->settings) {
        print_paragraph(arena, STYLE_BOLD, "", "\nSettings");
        print_paragraph_to(arena, stdout, STYLE_PLAIN, "  ", tree_to_yaml(arena, card->settings));
    }
    print_notes(arena, "Notes", &card->notes);
    print_list(arena, "Sources", &card->sources);
}

/* What 8xa100 stands for, down to its defaults. */
static bool find_cluster(Arena *arena, const char *typed, Card *card, Error *error) {
    Cluster cluster;
    if (!cluster_read(arena, tree_scalar(arena, typed, true), "cluster", &cluster, &card->notes, &card->notes,
                      error)) {
        return false;
    }
    card->name = typed;
    card->title = cluster.label;
    card->settings = cluster_write(arena, &cluster);
    return provenance_sources(arena, &cluster.gpu.provenance, &card->sources, error);
}

static const Shelf cluster_shelf = {.singular = "cluster", .find = find_cluster};

static bool refuse_name(Arena *arena, const char *typed, Error *error) {
    Strings names = {0};
    entries_names(arena, ENTRIES_DEVICES, true, &names);
    for (const Shelf *const *shelf = shelves; *shelf; shelf++) {
        if (!(*shelf)->names(arena, &names, error)) {
            return false;
        }
    }
    int nearest = names_nearest(typed, names.items, names.count);
    return error_unknown(error, "nothing is called '%.60s'; %s'rigsim list' shows every name", typed,
                         nearest < 0 ? "" : arena_format(arena, "did you mean '%s'? ", names.items[nearest]));
}

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    const Strings *operands = &arguments->operands;
    const Shelf *only = operands->count == 2 ? shelf_named(operands->items[0]) : NULL;
    if (operands->count != (only ? 2 : 1)) {
        return error_input(error, "give one name, as in 'rigsim show h100'; quote a name that has spaces");
    }
    const char *typed = operands->items[operands->count - 1];
    const Shelf *shelf = NULL;
    Card card = {0};
    for (int i = 0; shelves[i] && !card.name; i++) {
        shelf = shelves[i];
        if ((!only || only == shelf) && !shelf->find(arena, typed, &card, error)) {
            return false;
        }
    }
    if (!card.name && !only && isdigit((unsigned char)typed[0]) && strpbrk(typed, "xX*×")) {
        shelf = &cluster_shelf;
        if (!shelf->find(arena, typed, &card, error)) {
            return false;
        }
    }
    if (!card.name) {
        return only ? error_unknown(error, "no %s is called '%.60s'; 'rigsim list %s' shows them",
                                    only->singular, typed, only->plural)
                    : refuse_name(arena, typed, error);
    }
    if (arguments->json) {
        const Node *kind = tree_scalar(arena, shelf->singular, true);
        json_t *json = tree_to_json(tree_set(arena, card_tree(arena, &card), "catalogue", kind));
        return print_json(json_with_notes(json, "notes", &card.notes), error);
    }
    print_card(arena, shelf, &card);
    return true;
}

const Command show_command = {
    .summary = "Show one device, system, link, model or stack, with its sources",
    .usage = "[device|system|link|model|stack] NAME\nCLUSTER",
    .description =
        "For a cluster such as 16xa100, it shows the nodes, hosts and network that are meant. A model may "
        "be the path of a Hugging Face config.json.",
    .examples = (const char *const[]){"rigsim show h100", "rigsim show dgx-h100 --json",
                                      "rigsim show llama-3.1-8b", "rigsim show 16xa100", NULL},
    .accepts = ACCEPTS_OPERANDS | ACCEPTS_JSON,
    .order = 210,
    .run = run,
};
