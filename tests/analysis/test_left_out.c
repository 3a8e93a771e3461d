/* The files of errors, from fits whose left-out errors are set by hand. */
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/fit/left_out.h"
#include "tests/support/check.h"
#include "tests/support/yaml.h"

static void add_run(Arena *arena, RunFit *fit, const char *source, const char *cluster, const char *stack,
                    double left_out_error) {
    const char *row = arena_format(arena,
                                   "{source: %s, trust: core, scenario: {model: gpt2, cluster: %s, parallel: "
                                   "{zero: 0}, software: {stack: %s}}}",
                                   source, cluster, stack);
    MeasuredRun run;
    Error error = {0};
    assert_ok(run_fit_read(arena, yaml_of(arena, row), NULL, NULL, &run, &error), &error);
    run.left_out_residual = log1p(left_out_error);
    ARRAY_PUSH(arena, &fit->runs, run);
}

typedef struct {
    const Node *time, *memory;
    char report[1024];
} Saved;

static Saved saved_from(Arena *arena, const RunFit *fit) {
    const char *parent = getenv("TMPDIR");
    const char *root = mkdtemp(arena_format(arena, "%s/rigsim-errors-XXXXXX", parent ? parent : "/tmp"));
    const char *analysis = arena_format(arena, "%s/analysis", root);
    const char *folder = arena_format(arena, "%s/errors", analysis);
    const char *time = arena_format(arena, "%s/transformer.yaml", folder);
    const char *memory = arena_format(arena, "%s/memory.yaml", folder);
    assert_int_equal(mkdir(analysis, 0700) + mkdir(folder, 0700), 0);
    Saved saved = {0};
    FILE *report = fmemopen(saved.report, sizeof saved.report, "w");
    Error error = {0};
    assert_ok(left_out_error_save(arena, fit, fit->runs.count, "transformer", root, report, &error) &&
                  left_out_memory_save(arena, fit, root, report, &error) &&
                  tree_load(arena, time, &saved.time, &error) &&
                  tree_load(arena, memory, &saved.memory, &error),
              &error);
    assert_int_equal(fclose(report) + unlink(time) + unlink(memory), 0);
    assert_int_equal(rmdir(folder), 0);
    assert_int_equal(rmdir(analysis), 0);
    assert_int_equal(rmdir(root), 0);
    return saved;
}

static void each_group_keeps_its_own_error(void **state) {
    RunFit fit = {0};
    add_run(*state, &fit, "a", "1xh100", "pytorch", 0.05);
    add_run(*state, &fit, "b", "2xh100", "pytorch", -0.08);
    add_run(*state, &fit, "c", "4xb200", "megatron", 0.3);
    add_run(*state, &fit, "rough", "8xb200", "megatron", -0.9);
    fit.runs.items[3].core = false;
    Saved saved = saved_from(*state, &fit);
    assert_string_equal(tree_get(saved.time, "most_gpus")->text, "4");
    assert_string_equal(tree_get(saved.time, "error")->text, "30.0%");
    const Node *group = tree_get(tree_get(saved.time, "groups"), "cluster.gpu h100-sxm");
    assert_string_equal(tree_get(group, "sources")->text, "2");
    assert_string_equal(tree_get(group, "error")->text, "8.0%");
    assert_string_equal(tree_get(saved.memory, "shortfall")->text, "8.0%");
}

/* Five H100 runs are 10% high and five A100 runs 12% low, so only a ratio between the two GPUs is off. */
static void speed_ups_between_different_gpus_are_judged_apart(void **state) {
    RunFit fit = {0};
    for (int gpus = 1; gpus <= 5; gpus++) {
        add_run(*state, &fit, "a", arena_format(*state, "%dxh100", gpus), "pytorch", 0.1);
        add_run(*state, &fit, "a", arena_format(*state, "%dxa100", gpus), "pytorch", -0.12);
    }
    Saved saved = saved_from(*state, &fit);
    assert_string_equal(tree_get(saved.time, "same_gpu_speed_up_error")->text, "0.0%");
    assert_string_equal(tree_get(saved.time, "other_gpu_speed_up_error")->text, "25.0%"); /* 1.1 / 0.88 */
}

/* Its own error would put the second run in range; the first's does not. */
static void a_source_is_judged_by_the_range_of_the_others(void **state) {
    RunFit fit = {0};
    add_run(*state, &fit, "a", "1xh100", "pytorch", 0.05);
    add_run(*state, &fit, "b", "1xh100", "pytorch", 0.2);
    Saved saved = saved_from(*state, &fit);
    assert_contains(saved.report, " 50.0\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(each_group_keeps_its_own_error),
        arena_test(speed_ups_between_different_gpus_are_judged_apart),
        arena_test(a_source_is_judged_by_the_range_of_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
