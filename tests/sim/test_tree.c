#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"
#include "tests/support/check.h"
#include "tests/support/yaml.h"

static const char *refusal(Arena *arena, const char *text, size_t size) {
    const Node *root = NULL;
    Error error = {0};
    assert_false(tree_parse(arena, "t.yaml", text, size, &root, &error));
    assert_int_equal(error.kind, ERROR_INPUT);
    return arena_format(arena, "%s", error.message);
}

static const char *as_json(Arena *arena, const Node *root) {
    json_t *json = tree_to_json(root);
    char *dumped = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY);
    const char *text = arena_format(arena, "%s", dumped);
    free(dumped);
    json_decref(json);
    return text;
}

static const char *repeated(Arena *arena, const char *piece, int times) {
    TextBuilder text = {0};
    for (int i = 0; i < times; i++) {
        text_append(arena, &text, piece);
    }
    return text_of(&text);
}

static void values_know_their_lines(void **state) {
    const Node *root = yaml_of(*state, "# title\na:\n  b: &x 1\n\n  c:\n    - 2\n    - *x\n");
    assert_int_equal(tree_find(root, "a")->line, 2);
    assert_int_equal(tree_find(root, "a.b")->line, 3);
    assert_int_equal(tree_find(root, "a.c")->children.items[1]->line, 7);
    assert_null(tree_find(root, "a.b.c"));
}

static void own_keys_beat_merged_ones_and_earlier_merges_beat_later(void **state) {
    const Node *root = yaml_of(*state, "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}\n");
    assert_string_equal(as_json(*state, tree_get(root, "c")), "{\"x\":3,\"y\":1,\"z\":2}");
}

static void json_that_is_no_yaml_is_read(void **state) {
    const Node *root = yaml_of(*state, "\t{\"a\": \"\\ud83d\\ude80\", \"b\": [1.5, true, null]}");
    assert_string_equal(as_json(*state, root), "{\"a\":\"\U0001F680\",\"b\":[1.5,true,null]}");
}

static void mistakes_are_named_with_their_line(void **state) {
    static const char *const cases[][2] = {
        {"a: 1\nb: 2\na: 3\n", "t.yaml:3: a: duplicate key, first given on line 1"},
        {"a:\n\tb: 1\n", "t.yaml:2: this line is indented with a tab"},
        {"a: 1\nb:2\nc: 3\n", "t.yaml:2: a space must follow the colon"},
        {"a: 1\nb:\u00a02\nc: 3\n", "t.yaml:2: this line has a no-break space"},
        {"a: 1\nb: caf\xE9\n", "t.yaml:2: this is not UTF-8"},
        {"a: {b: 1,000}\n", "t.yaml:1: b: the comma in '1,000' is ambiguous"},
        {"```yaml\na: 1\n```\n", "t.yaml:1: this line is a Markdown fence"},
        {"// title\n{\n \"a\": 1\n}\n", "t.yaml:1: a comment starts with #"},
        {"a: 1\n---\nb: 2\n", "t.yaml:2: a second YAML document"},
        {"a: &a [*a]\n", "t.yaml:1: the alias *a is inside its own anchor"},
        {"a: 1\nb: *c\n", "t.yaml:2: the alias *c has no anchor"},
        {"a: {<<: 1}\n", "a merge key takes a mapping"},
        {"a: !!binary aGk=\n", "is not supported"},
        {"a: \"x\\0y\"\n", "NUL"},
        {"[1]: 2\n", "a key must be a name"},
        {"a: [1,\nb: 2\n", "that starts on line 1"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(refusal(*state, cases[i][0], strlen(cases[i][0])), cases[i][1]);
    }
}

static const char *nested(Arena *arena, int depth, const char *inner) {
    return arena_format(arena, "%s%s%s", repeated(arena, "[", depth), inner, repeated(arena, "]", depth));
}

static void nesting_ends_at_its_limit_also_through_aliases(void **state) {
    Arena *arena = *state;
    assert_non_null(yaml_of(arena, nested(arena, TREE_LIMIT_DEPTH, "1")));
    const char *text = nested(arena, TREE_LIMIT_DEPTH + 1, "1");
    assert_contains(refusal(arena, text, strlen(text)), "limit of 64 levels");
    text = arena_format(arena, "a: &a %s\nb: %s\n", nested(arena, 40, "1"), nested(arena, 40, "*a"));
    assert_contains(refusal(arena, text, strlen(text)), "t.yaml:2: nested more deeply");
}

static void anchors_and_their_expansion_end_at_their_limits(void **state) {
    Arena *arena = *state;
    assert_non_null(yaml_of(arena, repeated(arena, "- &a 1\n", TREE_LIMIT_ANCHORS)));
    const char *text = repeated(arena, "- &a 1\n", TREE_LIMIT_ANCHORS + 1);
    assert_contains(refusal(arena, text, strlen(text)), "t.yaml:1001: more than the limit of 1000 anchors");
    /* 64,000 bytes count as 1,001 values, and 501 copies of them are over 500,000. */
    text = arena_format(arena, "- &a %s\n%s", repeated(arena, "x", 64000), repeated(arena, "- *a\n", 500));
    assert_contains(refusal(arena, text, strlen(text)), "limit of 500000 values");
}

static void changes_leave_the_original_alone(void **state) {
    Arena *arena = *state;
    const Node *root = yaml_of(arena, "{a: {b: 1, c: 2}, d: [3]}");
    assert_string_equal(as_json(arena, tree_set(arena, root, "a.e.f", yaml_of(arena, "x"))),
                        "{\"a\":{\"b\":1,\"c\":2,\"e\":{\"f\":\"x\"}},\"d\":[3]}");
    assert_string_equal(as_json(arena, tree_set(arena, root, "a.b", NULL)), "{\"a\":{\"c\":2},\"d\":[3]}");
    assert_string_equal(as_json(arena, tree_merge(arena, root, yaml_of(arena, "{a: {c: 5}, d: [4]}"))),
                        "{\"a\":{\"b\":1,\"c\":5},\"d\":[4]}");
    assert_string_equal(as_json(arena, root), "{\"a\":{\"b\":1,\"c\":2},\"d\":[3]}");
}

static void awkward_text_is_written_so_that_it_reads_back(void **state) {
    static const char *const texts[] = {"",     "null", "yes", "3090",  "1e3",    "a: b",
                                        "a #b", "- a",  " a ", "\"\\",  "a\nb",   "\x1B",
                                        "*a",   "...",  "---", "{a,b}", "\u2028", "<<"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        Node *root = tree_new(*state, NODE_MAP);
        tree_add(*state, root, texts[i], tree_scalar(*state, texts[i], true));
        assert_string_equal(as_json(*state, yaml_of(*state, tree_to_yaml(*state, root))),
                            as_json(*state, root));
    }
}

static void paths_start_beside_the_file_that_gives_them(void **state) {
    static const char *const cases[][3] = {
        {"jobs/a.yaml", "b.yaml", "jobs/b.yaml"}, {"jobs/a.yaml", "/b.yaml", "/b.yaml"},
        {"a.yaml", "b.yaml", "b.yaml"},           {"--set", "-", "./-"},
        {"/dev/fd/63", "b.yaml", "b.yaml"},       {"jobs/a.yaml", "~/b.yaml", "/home/me/b.yaml"},
    };
    setenv("HOME", "/home/me", 1);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(tree_path(*state, &(Node){.file = cases[i][0], .text = cases[i][1]}),
                            cases[i][2]);
    }
}

static void assert_same_tree(const Node *a, const Node *b) {
    assert_true(a->kind == b->kind && a->line == b->line && a->quoted == b->quoted && a->blank == b->blank &&
                a->aliased == b->aliased && a->children.count == b->children.count);
    assert_string_equal(a->file, b->file);
    assert_string_equal(a->key ? a->key : "none", b->key ? b->key : "none");
    assert_string_equal(a->text ? a->text : "none", b->text ? b->text : "none");
    for (int i = 0; i < a->children.count; i++) {
        assert_same_tree(a->children.items[i], b->children.items[i]);
    }
}

static void trees_that_the_build_made_are_those_of_their_text(void **state) {
    extern const EmbeddedFiles topologies_files, models_files, analysis_files;
    const EmbeddedFiles *folders[] = {&topologies_files, &models_files, &analysis_files};
    for (int f = 0; f < COUNT_OF(folders); f++) {
        int built = 0;
        for (const EmbeddedFile *file = folders[f]->items; file < folders[f]->items + folders[f]->count;
             file++) {
            const Node *parsed = NULL;
            Error error;
            if (file->tree) {
                assert_ok(tree_parse(*state, file->path, file->text, file->size, &parsed, &error), &error);
                assert_same_tree(file->tree, parsed);
                built++;
            }
        }
        assert_true(built > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(trees_that_the_build_made_are_those_of_their_text),
        arena_test(values_know_their_lines),
        arena_test(own_keys_beat_merged_ones_and_earlier_merges_beat_later),
        arena_test(json_that_is_no_yaml_is_read),
        arena_test(mistakes_are_named_with_their_line),
        arena_test(nesting_ends_at_its_limit_also_through_aliases),
        arena_test(anchors_and_their_expansion_end_at_their_limits),
        arena_test(changes_leave_the_original_alone),
        arena_test(awkward_text_is_written_so_that_it_reads_back),
        arena_test(paths_start_beside_the_file_that_gives_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
