#include "scenarios/reader/imported/questions.h"

#include <string.h>

#include "sim/base/text.h"

#define LIMIT_NAMED 3 /* settings in the note; the scenario lists them all */

typedef struct {
    Origin origin;
    const char *key, *text, *assumed;
    bool stops;
} QuestionSpec;

typedef struct {
    Origin origin;
    SpecList questions;
    const Node *not_modelled;
} ImportedSpec;

static const Key question_rows[] = {
    {KEY("key", KEY_TEXT, QuestionSpec, key), .help = "The key that answers it."},
    {KEY("text", KEY_TEXT, QuestionSpec, text), .help = "Why it is open."},
    {KEY("assumed", KEY_TEXT, QuestionSpec, assumed),
     .help = "The value that the key has until it is answered."},
    {KEY("stops", KEY_BOOL, QuestionSpec, stops), .help = "Whether no default may stand in."},
};
static const KeyTable question_keys = KEY_TABLE(QuestionSpec, question_rows);
static const Key imported_rows[] = {
    {KEY("questions", KEY_SECTIONS, ImportedSpec, questions), .section = &question_keys,
     .help = "What the input left open."},
    {KEY("not_modelled", KEY_TREE, ImportedSpec, not_modelled), .help = "Its settings that have no key."},
};
static const KeyTable imported_keys = KEY_TABLE(ImportedSpec, imported_rows);

const Key imported_key = {"imported", KEY_TREE,
                          .help = "What 'rigsim import' left open or does not model; answers repeat it."};

static bool is_under(const char *key, const char *section) {
    size_t length = strlen(section);
    return strncmp(key, section, length) == 0 && (key[length] == '.' || !key[length]);
}

bool imported_is_settled(const Node *document, const char *key) {
    const Node *model = tree_get(document, "model");
    const Node *cluster = tree_get(document, "cluster");
    bool is_named = model && (model->kind == NODE_SCALAR || tree_get(model, "base"));
    if (is_under(key, "model") && (is_named || strcmp(key, "model") == 0)) {
        return is_named || tree_get(model, "type") || tree_get(model, "layers");
    }
    if (is_under(key, "cluster") &&
        (tree_get(document, "clusters") || (cluster && cluster->kind == NODE_SCALAR) ||
         tree_get(cluster, "system") || (tree_get(cluster, "gpus") && strcmp(key, "cluster.gpu") != 0))) {
        return true;
    }
    if (strcmp(key, "cluster.gpus") == 0 || strcmp(key, "cluster") == 0) {
        return tree_get(cluster, "nodes") || tree_get(cluster, "gpus_per_node");
    }
    if (strcmp(key, "training.global_batch") == 0 || strcmp(key, "training.accumulation") == 0) {
        return tree_find(document, "training.global_batch") || tree_find(document, "training.accumulation");
    }
    return tree_find(document, key) != NULL;
}

const char *imported_answer(Arena *arena, const char *key, const char *value) {
    return key[0] == '$'      ? arena_format(arena, "rigsim import --var %s=%s", key + 1, value)
           : strchr(key, '.') ? arena_format(arena, "--set %s=%s", key, value)
                              : arena_format(arena, "--%s %s", key, value);
}

static bool is_open(const Node *document, const QuestionSpec *question) {
    const Node *node = tree_find(document, question->key);
    if (question->assumed) {
        bool is_typed = node && node->file && strncmp(node->file, "--", 2) == 0;
        return node && node->text && !is_typed && strcmp(node->text, question->assumed) == 0;
    }
    return !imported_is_settled(document, question->key);
}

static bool note_not_modelled(Arena *arena, const Node *list, Notes *notes, Error *error) {
    Strings named = {0};
    for (int i = 0; i < list->children.count && list->kind == NODE_LIST; i++) {
        const char *text = list->children.items[i]->text;
        if (!text) {
            list = list->children.items[i];
            return tree_error(error, list, "imported.not_modelled", "expected a line of text");
        }
        if (i < LIMIT_NAMED) {
            ARRAY_PUSH(arena, &named,
                       arena_format(arena, "%.*s",
                                    (int)strcspn(text, strncmp(text, "--", 2) == 0 ? " " : ":"), text));
        }
    }
    if (list->kind != NODE_LIST) {
        return tree_error(error, list, "imported.not_modelled", "expected a list");
    }
    int more = list->children.count - named.count;
    if (named.count) {
        notes_add(arena, notes, NOTE_APPROXIMATED, imported_key.name, "Not modelled: %s%s.",
                  text_joined(arena, named),
                  more ? arena_format(arena, " and %d more, which 'rigsim import' lists", more) : "");
    }
    return true;
}

bool imported_read(Arena *arena, const Node *document, Notes *notes, Error *error) {
    ImportedSpec spec = {0};
    if (!keys_read(arena, &imported_keys, tree_stated(document, imported_key.name), imported_key.name, &spec,
                   error)) {
        return false;
    }
    const QuestionSpec *questions = spec.questions.items;
    for (int i = 0; i < spec.questions.count; i++) {
        const QuestionSpec *question = &questions[i];
        if (!question->key || !question->text) {
            return key_error(error, &question->origin, question->key ? "text" : "key", "missing");
        }
        if (!is_open(document, question)) {
            continue;
        }
        if (question->stops) {
            return tree_error(error, question->origin.node, question->key, "%s; give it with %s",
                              question->text, imported_answer(arena, question->key, "VALUE"));
        }
        notes_add(arena, notes, NOTE_WARNING, question->key, "%s is open, and %s stands in: %s.",
                  question->key, question->assumed ? question->assumed : "a default", question->text);
    }
    return !spec.not_modelled || note_not_modelled(arena, spec.not_modelled, notes, error);
}
