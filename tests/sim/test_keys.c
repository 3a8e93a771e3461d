#include "sim/base/names.h"
#include "sim/document/keys.h"
#include "tests/support/check.h"
#include "tests/support/yaml.h"

typedef struct {
    Origin origin;
    double bytes_per_s;
} Port;

typedef struct {
    Origin origin;
    bool fast;
    int count;
    int colour;
    const char *label;
    IntList sizes;
    Port port;
    SpecList spares;
} Box;

static const char *const colours[] = {"red", "sea-green", NULL};
static const Key port_rows[] = {
    {KEY("speed", KEY_NUMBER, Port, bytes_per_s), .unit = UNIT_BYTES_PER_S, .minimum = 1e3, .maximum = 1e12},
};
static const KeyTable port_keys = KEY_TABLE(Port, port_rows);
static const Key box_rows[] = {
    {KEY("fast", KEY_BOOL, Box, fast)},
    {KEY("count", KEY_INT, Box, count), .minimum = 1, .maximum = 1e12},
    {KEY("colour", KEY_CHOICE, Box, colour), .choices = colours},
    {KEY("label", KEY_TEXT, Box, label)},
    {KEY("sizes", KEY_INTS, Box, sizes), .minimum = 1, .maximum = 9},
    {KEY("port", KEY_SECTION, Box, port), .section = &port_keys},
    {KEY("spares", KEY_SECTIONS, Box, spares), .section = &port_keys},
};
static const KeyTable box_keys = KEY_TABLE(Box, box_rows);

static Box box_of(Arena *arena, const char *text) {
    Box box = {.count = 7};
    Error error = {0};
    assert_ok(keys_read(arena, &box_keys, yaml_of(arena, text), "box", &box, &error), &error);
    return box;
}

static void every_type_is_read_and_written(void **state) {
    Box box = box_of(*state, "{fast: On, count: '1_000', colour: Sea_Green, label: ' é ', sizes: 4,\n"
                             " port: {speed: 8 Gb/s}, spares: [{speed: 1 MB/s}]}");
    assert_true(box.fast);
    assert_int_equal(box.count, 1000);
    assert_int_equal(box.colour, 1);
    assert_near(box.port.bytes_per_s, 1e9, 0);
    assert_string_equal(tree_to_yaml(*state, keys_write(*state, &box_keys, &box)),
                        "fast: true\ncount: 1000\ncolour: sea-green\nlabel: é\nsizes: [4]\n"
                        "port:\n  speed: 1 GB/s\nspares:\n- speed: 1 MB/s\n");
}

static void absent_and_null_keys_keep_their_defaults(void **state) {
    Box box = box_of(*state, "{fast: no, count: null}");
    assert_true(GIVEN(&box, fast));
    assert_false(GIVEN(&box, count) || GIVEN(&box, port));
    assert_int_equal(box.count, 7);
}

static void mistakes_name_the_line_the_key_and_the_fix(void **state) {
    static const struct {
        const char *yaml;
        ErrorKind kind;
        int line;
        const char *key;
        const char *named; /* a name or a bound that the message offers */
    } cases[] = {
        {"fast: true\ncuont: 1", ERROR_UNKNOWN_NAME, 2, "box.cuont", "'count'"},
        {"Count: 1", ERROR_UNKNOWN_NAME, 1, "box.Count", "'count'"},
        {"zzz: 1", ERROR_UNKNOWN_NAME, 1, "box.zzz", "spares"},
        {"port.speed: 1 GB/s", ERROR_UNKNOWN_NAME, 1, "box.port.speed", "port: {speed"},
        {"{count:1}", ERROR_UNKNOWN_NAME, 1, "box.count:1", ""},
        {"count:", ERROR_INPUT, 1, "box.count", ""},
        {"count: 0", ERROR_INPUT, 1, "box.count", "least 1"},
        {"count: 3e9", ERROR_INPUT, 1, "box.count", "2147483647"},
        {"count: 1.5", ERROR_INPUT, 1, "box.count", ""},
        {"count: 4k", ERROR_INPUT, 1, "box.count", "4096"},
        {"count: [1]", ERROR_INPUT, 1, "box.count", ""},
        {"fast: 1", ERROR_INPUT, 1, "box.fast", "true"},
        {"colour: rde", ERROR_UNKNOWN_NAME, 1, "box.colour", "'red'"},
        {"label: \"a\\e[0m\"", ERROR_INPUT, 1, "box.label", ""},
        {"sizes: []", ERROR_INPUT, 1, "box.sizes", ""},
        {"sizes:\n- 1\n- 10", ERROR_INPUT, 3, "box.sizes", "'10'"},
        {"port: 5", ERROR_INPUT, 1, "box.port", ""},
        {"spares:\n- {}\n- speed: 0 Gb/s", ERROR_INPUT, 3, "box.spares[1].speed", "1 kB/s"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Box box = {0};
        Error error = {0};
        assert_false(keys_read(*state, &box_keys, yaml_of(*state, cases[i].yaml), "box", &box, &error));
        assert_string_equal(error.key, cases[i].key);
        assert_int_equal(error.kind, cases[i].kind);
        assert_int_equal(error.line, cases[i].line);
        assert_contains(error.message, cases[i].named);
    }
}

static void a_later_check_points_at_the_key_or_else_its_section(void **state) {
    Box box = box_of(*state, "fast: true\ncount: 2\nport: {}");
    Error error = {0};
    key_error_set(&error, ERROR_INPUT, &box.origin, "count", "odd");
    assert_string_equal(error.key, "box.count");
    assert_int_equal(error.line, 2);
    key_error_set(&error, ERROR_INPUT, &box.port.origin, "speed", "slow");
    assert_string_equal(error.key, "box.port.speed");
    assert_int_equal(error.line, 3);
}

static void dotted_paths_find_their_fields(void **state) {
    (void)state;
    size_t offset = 0;
    assert_ptr_equal(keys_find(&box_keys, "port.speed", &offset), port_rows);
    assert_int_equal(offset, offsetof(Box, port.bytes_per_s));
    assert_null(keys_find(&box_keys, "count.speed", NULL));
    assert_null(keys_find(&box_keys, "por", NULL));
}

static void only_near_names_are_suggested(void **state) {
    (void)state;
    static const char *const names[] = {"pipeline", "tensor", "data"};
    assert_int_equal(names_nearest("tesnor", names, 3), 1);
    assert_int_equal(names_nearest("pipeline_parallel", names, 3), 0);
    assert_int_equal(names_nearest("zero", names, 3), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_type_is_read_and_written),
        arena_test(absent_and_null_keys_keep_their_defaults),
        arena_test(mistakes_name_the_line_the_key_and_the_fix),
        arena_test(a_later_check_points_at_the_key_or_else_its_section),
        cmocka_unit_test(dotted_paths_find_their_fields),
        cmocka_unit_test(only_near_names_are_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
