#include "cli/arguments/command.h"
#include "cli/catalogue/catalogue.h"
#include "cli/text/table.h"
#include "sim/base/names.h"

typedef ARRAY(Card) Cards;

static bool load_cards(Arena *arena, const Shelf *shelf, Cards *cards, Error *error) {
    Strings names = {0};
    if (!shelf->names(arena, &names, error)) {
        return false;
    }
    for (int i = 0; i < names.count; i++) {
        Card card = {0};
        if (!shelf->find(arena, names.items[i], &card, error)) {
            return false;
        }
        ARRAY_PUSH(arena, cards, card);
    }
    return true;
}

static void print_table(Arena *arena, const Shelf *shelf, const Cards *cards) {
    Table table = {0};
    table_column(arena, &table, ALIGN_LEFT, shelf->singular);
    for (const ShelfColumn *column = shelf->columns; column->key; column++) {
        table_column(arena, &table, column->is_number ? ALIGN_RIGHT : ALIGN_LEFT, column->heading);
    }
    for (int i = 0; i < cards->count; i++) {
        table_cell(arena, &table, cards->items[i].name);
        for (const ShelfColumn *column = shelf->columns; column->key; column++) {
            const char *text = card_fact(&cards->items[i], column->key)->text;
            table_cell(arena, &table, text ? text : "-");
        }
    }
    table_print(arena, &table);
    putchar('\n');
    print_paragraph(arena, STYLE_PLAIN, "", "%s%s'rigsim show NAME' gives the details and their sources.",
                    shelf->footer ? shelf->footer : "", shelf->footer ? "\n" : "");
}

static void print_csv(Arena *arena, const Cards *cards) {
    Table table = {0};
    table_column(arena, &table, ALIGN_LEFT, "name");
    for (int i = 0; cards->count && i < cards->items[0].facts.count; i++) {
        table_column(arena, &table, ALIGN_LEFT, cards->items[0].facts.items[i].key);
    }
    for (int i = 0; i < cards->count; i++) {
        const Card *card = &cards->items[i];
        table_cell(arena, &table, card->name);
        for (int j = 0; j < card->facts.count; j++) {
            table_cell(arena, &table, card->facts.items[j].value->text);
        }
    }
    table_print_csv(arena, &table);
}

static bool print_names(Arena *arena, Error *error) {
    for (const Shelf *const *shelf = shelves; *shelf; shelf++) {
        Strings names = {0};
        if (!(*shelf)->names(arena, &names, error)) {
            return false;
        }
        print_paragraph(arena, STYLE_BOLD, "", "%d %s", names.count, (*shelf)->plural);
        print_paragraph(arena, STYLE_PLAIN, "  ", "%s\n", card_join(arena, &names));
        putchar('\n');
    }
    puts("'rigsim list devices' gives a table of one kind, and 'rigsim show NAME' one entry with its "
         "sources.");
    return true;
}

/* `only` is NULL for every shelf. */
static bool print_as_json(Arena *arena, const Shelf *only, Error *error) {
    Node *document = tree_new(arena, NODE_MAP);
    for (const Shelf *const *shelf = shelves; *shelf; shelf++) {
        if (only && only != *shelf) {
            continue;
        }
        Cards cards = {0};
        if (!load_cards(arena, *shelf, &cards, error)) {
            return false;
        }
        Node *list = tree_new(arena, NODE_LIST);
        for (int i = 0; i < cards.count; i++) {
            tree_add(arena, list, NULL, card_tree(arena, &cards.items[i]));
        }
        tree_add(arena, document, (*shelf)->plural, list);
    }
    return print_json(tree_to_json(document), error);
}

static bool run(Arena *arena, const Arguments *arguments, Error *error) {
    const Strings *operands = &arguments->operands;
    const Shelf *shelf = operands->count ? shelf_named(operands->items[0]) : NULL;
    Strings kinds = {0};
    for (const Shelf *const *each = shelves; *each; each++) {
        ARRAY_PUSH(arena, &kinds, (*each)->plural);
    }
    if (operands->count && !shelf) {
        return error_unknown(error, "there is no list of '%.60s'; %s", operands->items[0],
                             names_suggest(arena, operands->items[0], kinds.items, kinds.count));
    }
    if (operands->count > 1 || (arguments->csv && !shelf)) {
        return error_input(error, "name one list: %s", names_join(arena, kinds.items, kinds.count));
    }
    if (arguments->json) {
        return print_as_json(arena, shelf, error);
    }
    if (!shelf) {
        return print_names(arena, error);
    }
    Cards cards = {0};
    if (!load_cards(arena, shelf, &cards, error)) {
        return false;
    }
    if (arguments->csv) {
        print_csv(arena, &cards);
    } else {
        print_table(arena, shelf, &cards);
    }
    return true;
}

const Command list_command = {
    .summary = "List the devices, systems, links, models, stacks, engines and others known by name",
    .usage = "[KIND]",
    .description =
        "KIND is devices, systems, links, models, stacks, engines, loaders, datasets or environments.",

    .examples =
        (const char *const[]){"rigsim list", "rigsim list devices", "rigsim list systems --csv", NULL},
    .accepts = ACCEPTS_OPERANDS | ACCEPTS_JSON | ACCEPTS_CSV,
    .order = 200,
    .run = run,
};
