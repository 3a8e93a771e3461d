/* The device fit and the files that it reads and writes, in a temporary folder. */
#include <ftw.h>
#include <gsl/gsl_errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/fit/constants_file.h"
#include "analysis/fit/fit_devices.h"
#include "analysis/fit/records.h"
#include "models/kernels/cost.h"
#include "sim/base/text.h"
#include "tests/support/check.h"

typedef struct {
    Arena arena;
    char *path;
} Folder;

static int open_folder(void **state) {
    static const char *const subfolders[] = {"kernels", "topologies", "topologies/catalog"};
    Folder *folder = *state = calloc(1, sizeof *folder);
    const char *parent = getenv("TMPDIR");
    folder->path = mkdtemp(arena_format(&folder->arena, "%s/rigsim-fit-XXXXXX", parent ? parent : "/tmp"));
    int status = folder->path ? 0 : -1;
    for (int i = 0; i < COUNT_OF(subfolders) && status == 0; i++) {
        status = mkdir(arena_format(&folder->arena, "%s/%s", folder->path, subfolders[i]), 0700);
    }
    return status;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int close_folder(void **state) {
    Folder *folder = *state;
    int status = nftw(folder->path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    arena_free(&folder->arena);
    free(folder);
    return status;
}

static const char *put(Folder *folder, const char *name, const char *text) {
    const char *path = arena_format(&folder->arena, "%s/%s", folder->path, name);
    Error error = {0};
    assert_ok(constants_file_save(&folder->arena, &(ConstantsFile){.path = path, .text = text}, &error),
              &error);
    return path;
}

static void rewriting_keeps_comments_and_units(void **state) {
    Folder *folder = *state;
    Arena *arena = &folder->arena;
    const char *path = put(folder, "a.yaml",
                           "# top\na:\n  delay: 2 us   # fitted: why\n  rate: 100Gb/s\n"
                           "b:\n  delay: 1e-3\n  flow: {x: 1}\n  word: no\n");
    ConstantsFile file;
    Error error = {0};
    assert_ok(constants_file_load(arena, path, &file, &error), &error);
    assert_ok(constants_file_set(arena, &file, "a.delay", 3.14159e-6, UNIT_SECONDS, &error), &error);
    assert_ok(constants_file_set(arena, &file, "a.rate", 25e9, UNIT_BYTES_PER_S, &error), &error);
    assert_ok(constants_file_set(arena, &file, "b.delay", 12346, UNIT_NONE, &error), &error);
    assert_false(constants_file_set(arena, &file, "b.flow.x", 2, UNIT_NONE, &error));
    assert_contains(error.message, "a.yaml:7");
    assert_false(constants_file_set(arena, &file, "b.word", 2, UNIT_NONE, &error));
    assert_false(constants_file_set(arena, &file, "b.absent", 2, UNIT_NONE, &error));
    assert_ok(constants_file_save(arena, &file, &error), &error);
    assert_ok(constants_file_load(arena, path, &file, &error), &error);
    assert_string_equal(file.text, "# top\na:\n  delay: 3.142 us   # fitted: why\n  rate: 200Gb/s\n"
                                   "b:\n  delay: 12350\n  flow: {x: 1}\n  word: no\n");
    assert_string_equal(constants_file_comment(arena, &file, "a.delay"), "fitted: why");
    assert_string_equal(constants_file_comment(arena, &file, "a.rate"), "");
}

static void tables_keep_quotes_and_lines(void **state) {
    Folder *folder = *state;
    Arena *arena = &folder->arena;
    const Node *rows = NULL;
    Error error = {0};
    double value = 0;
    const char *path = put(folder, "a.csv", "x,note\r\n1.5,\"a,\"\"b\"\"\nc\"\r\n\n7x,");
    assert_ok(records_load_csv(arena, path, &rows, &error), &error);
    assert_int_equal(rows->children.count, 2);
    assert_string_equal(record_text(rows->children.items[0], "note"), "a,\"b\"\nc");
    assert_ok(record_number(rows->children.items[0], "x", &value, &error), &error);
    assert_near(value, 1.5, 1e-15);
    assert_false(record_number(rows->children.items[1], "x", &value, &error));
    assert_contains(error.message, "a.csv:5");
    assert_false(records_load_csv(arena, put(folder, "b.csv", "x,y\n1\n"), &rows, &error));
    assert_contains(error.message, "b.csv:2: expected 2 fields");
    assert_false(records_load_csv(arena, put(folder, "b.csv", "x\n\"1\n"), &rows, &error));

    path = put(folder, "a.jsonl", "{\"a\": 1}\n\n{\"a\": {\"b\": \"two\"}}\n");
    assert_ok(records_load_json_lines(arena, path, &rows, &error), &error);
    assert_string_equal(record_text(rows->children.items[1], "a.b"), "two");
    assert_int_equal(tree_find(rows->children.items[1], "a.b")->line, 3);
    assert_false(records_load_json_lines(arena, put(folder, "b.jsonl", "{}\n{\"a\": \n"), &rows, &error));
    assert_contains(error.message, "b.jsonl:2");
}

static void the_fit_recovers_a_made_up_device(void **state) {
    Folder *folder = *state;
    Arena *arena = &folder->arena;
    Error error = {0};
    ConstantsFile file;
    Device device;
    assert_ok(constants_file_load(arena, SOURCE_DIR "/" EFFICIENCY_FILE, &file, &error), &error);
    assert_ok(device_load(arena, "a40", &device, &error), &error);
    assert_ok(efficiency_read(arena, file.root, "a40", &device.efficiency, &error), &error);
    const Node *before = file.root;
    device.efficiency.sustained_clock = 1;
    device.efficiency.matmul_16bit = 0.6;
    device.efficiency.memory = 0.7;
    TextBuilder table = {0};
    text_append(arena, &table, "id,source,gpu,dtype,batch,m,n,k,time_us\n");
    for (int i = 0; i < 64; i++) {
        MatmulShape shape = {1, 1100 << (i % 4), 512 << (i / 4 % 4), 512 << (i / 16),
                             .precision = PRECISION_FP16};
        text_append(arena, &table,
                    arena_format(arena, "g%d,vidur,a40,fp16,1,%g,%g,%g,%g\n", i, shape.m, shape.n, shape.k,
                                 1e6 * matmul_cost(&device, shape).seconds));
    }
    put(folder, "kernels/gemm.csv", text_of(&table));
    put(folder, "kernels/attention.csv", "id\n");
    /* 70% of the A40's 696 GB/s. */
    put(folder, "kernels/peaks.csv", "gpu,quantity,value\na40,memory_bandwidth_add,487.2\nabacus,x,1\n");
    const char *path = put(folder, EFFICIENCY_FILE, file.text);

    char *printed = ARENA_NEW(arena, char, 8192);
    FILE *report = fmemopen(printed, 8191, "w");
    bool fitted = fit_devices(arena, folder->path, folder->path, report, &error);
    fclose(report);
    assert_ok(fitted, &error);
    assert_contains(printed, "Left out: 'abacus'");
    assert_ok(constants_file_load(arena, path, &file, &error), &error);
    assert_ok(efficiency_read(arena, file.root, "a40", &device.efficiency, &error), &error);
    assert_near(device.efficiency.matmul_16bit, 0.6, 0.02);
    assert_near(device.efficiency.memory, 0.7, 0.02);
    assert_string_equal(record_text(file.root, "a40.flash2_forward"),
                        record_text(before, "a40.flash2_forward"));
    assert_string_equal(record_text(file.root, "h100.memory"), record_text(before, "h100.memory"));
}

int main(void) {
    gsl_set_error_handler_off();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(rewriting_keeps_comments_and_units, open_folder, close_folder),
        cmocka_unit_test_setup_teardown(tables_keep_quotes_and_lines, open_folder, close_folder),
        cmocka_unit_test_setup_teardown(the_fit_recovers_a_made_up_device, open_folder, close_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
