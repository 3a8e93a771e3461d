#include <string.h>

#include "tests/support/check.h"
#include "topologies/efficiency.h"

extern const EmbeddedFiles topologies_files;

static const Node *parse(Arena *arena, const char *text) {
    const Node *root = NULL;
    Error error = {0};
    assert_ok(tree_parse(arena, "test.yaml", text, strlen(text), &root, &error), &error);
    return root;
}

static void every_profile_has_every_constant_and_its_own_source(void **state) {
    const Node *profiles = NULL;
    Error error = {0};
    assert_ok(tree_load_embedded(*state, &topologies_files, EFFICIENCY_FILE, &profiles, &error), &error);
    for (int i = 0; i < profiles->children.count; i++) {
        const Node *profile = profiles->children.items[i];
        Efficiency efficiency;
        assert_ok(efficiency_load(*state, profile->key, &efficiency, &error), &error);
        assert_non_null(tree_get(profile, "source"));
        assert_int_equal(keys_write(*state, &efficiency_keys, &efficiency)->children.count,
                         efficiency_keys.count);
    }
}

static void a_profile_inherits_only_from_above(void **state) {
    const Node *profiles = parse(*state, "a: {memory: 0.5, knee: 2}\n"
                                         "b: {inherits: a, knee: 3}\n"
                                         "c: {inherits: c}\n");
    Efficiency efficiency;
    Error error = {0};
    assert_ok(efficiency_read(*state, profiles, "b", &efficiency, &error), &error);
    assert_near(efficiency.memory, 0.5, 1e-12);
    assert_near(efficiency.knee, 3, 1e-12);
    assert_false(efficiency_read(*state, profiles, "c", &efficiency, &error));
    assert_contains(error.message, "test.yaml:3");
}

static void an_unknown_profile_is_given_the_nearest(void **state) {
    Efficiency efficiency;
    Error error = {0};
    assert_false(efficiency_load(*state, "gaudy2", &efficiency, &error));
    assert_contains(error.message, "gaudi2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_profile_has_every_constant_and_its_own_source),
        arena_test(a_profile_inherits_only_from_above),
        arena_test(an_unknown_profile_is_given_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
