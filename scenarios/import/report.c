/* An import in words, and as YAML. */
#include <string.h>

#include "scenarios/import/import.h"
#include "scenarios/reader/imported/questions.h"
#include "sim/base/text.h"

#define COLUMNS 100

typedef struct {
    Arena *arena;
    const char *prefix;
    TextBuilder text;
} Report;

/* Foreign text must not be able to end a comment, so every kind of line break becomes a space. */
static char *on_one_line(Arena *arena, const char *text) {
    static const char *const breaks[] = {"\n", "\xE2\x80\xA8", "\xE2\x80\xA9", "\xEF\xBF\xBE",
                                         "\xEF\xBF\xBF"};
    char *copy = arena_format(arena, "%s", text);
    text_make_printable(copy);
    for (int i = 0; i < COUNT_OF(breaks); i++) {
        for (char *c = strstr(copy, breaks[i]); c; c = strstr(c, breaks[i])) {
            memset(c, ' ', strlen(breaks[i]));
        }
    }
    return copy;
}

/* `lead` starts the first line, and the others are indented as far. */
static void add_paragraph(Report *report, const char *lead, const char *text) {
    size_t room = COLUMNS - strlen(report->prefix) - strlen(lead);
    const char *rest = on_one_line(report->arena, text);
    for (const char *indent = lead; *rest; indent = "") {
        size_t length = strnlen(rest, room + 1);
        if (length > room) {
            for (length = room; length && rest[length] != ' ';) {
                length--;
            }
            length = length ? length : strcspn(rest, " ");
        }
        text_append(report->arena, &report->text,
                    arena_format(report->arena, "%s%*s%.*s\n", report->prefix, (int)strlen(lead), indent,
                                 (int)length, rest));
        rest += length + strspn(rest + length, " ");
    }
}

static void add_list(Report *report, const char *heading, const Strings *items) {
    if (items->count) {
        add_paragraph(report, "", heading);
    }
    for (int i = 0; i < items->count; i++) {
        add_paragraph(report, "  - ", items->items[i]);
    }
}

const char *import_report(Arena *arena, const Import *import) {
    Report report = {.arena = arena, .prefix = ""};
    Strings questions = {0};
    for (int i = 0; i < import->questions.count; i++) {
        const Question *question = &import->questions.items[i];
        strings_add(arena, &questions, "%s: %s", imported_answer(arena, question->key, question->example),
                    question->reason);
    }
    add_list(&report,
             "Still to give, to rigsim import or rigsim run (the values are only examples):", &questions);
    add_list(&report, "Not modelled:", &import->unmodelled);
    add_list(&report, "Notes:", &import->remarks);
    return text_of(&report.text);
}

static const Node *text_node(Arena *arena, const char *text) {
    return tree_scalar(arena, on_one_line(arena, text), true);
}

const Node *import_caveats(Arena *arena, const Import *import) {
    Node *questions = tree_new(arena, NODE_LIST), *unmodelled = tree_new(arena, NODE_LIST);
    for (int i = 0; i < import->questions.count; i++) {
        const Question *question = &import->questions.items[i];
        Node *entry = tree_new(arena, NODE_MAP);
        tree_add(arena, entry, "key", text_node(arena, question->key));
        tree_add(arena, entry, "text", text_node(arena, question->reason));
        if (question->is_assumed) {
            tree_add(arena, entry, "assumed", text_node(arena, question->example));
        }
        if (question->stops) {
            tree_add(arena, entry, "stops", tree_scalar(arena, "true", false));
        }
        tree_add(arena, questions, NULL, entry);
    }
    for (int i = 0; i < import->unmodelled.count; i++) {
        tree_add(arena, unmodelled, NULL, text_node(arena, import->unmodelled.items[i]));
    }
    const Node *caveats = questions->children.count ? tree_set(arena, NULL, "questions", questions) : NULL;
    return unmodelled->children.count ? tree_set(arena, caveats, "not_modelled", unmodelled) : caveats;
}

const char *import_yaml(Arena *arena, const Import *import) {
    Report report = {.arena = arena, .prefix = "# "};
    add_paragraph(&report, "", arena_format(arena, "Imported from %s.", text_joined(arena, import->sources)));
    text_append(arena, &report.text, tree_to_yaml(arena, import->document));
    text_append(arena, &report.text, "\n");
    add_list(&report, "Notes:", &import->remarks);
    if (import->harmless.count) {
        add_paragraph(&report, "", "Left out, since they do not change a step's time or memory:");
        add_paragraph(&report, "  ", text_joined(arena, import->harmless));
    }
    return text_of(&report.text);
}
