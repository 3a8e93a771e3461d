#include "models/parallel/step/training.h"
#include "models/workforce/validate.h"
#include "tests/support/job.h"

static double step_flops(Arena *arena, const Job *job, ShapeClasses classes) {
    Workforce workforce = {0};
    Error error = {0};
    training_build(arena, job, (TrainingSetup){.classes = classes}, &workforce, &(Notes){0});
    assert_ok(workforce_validate(arena, &workforce, &error), &error);
    return workforce.roles.items[1].threads.items[0].step->flops;
}

static void test_each_micro_batch_does_the_work_of_its_class(void **state) {
    const Job *job = prepared_of(*state, "model: gpt2-xl\ncluster: 4xh100\nparallel: {pipeline: 2, data: 2}\n"
                                         "training: {micro_batch: 1, accumulation: 8}\n")
                         ->job;
    BatchShape shapes[] = {workload_micro_batch(job), workload_micro_batch(job)};
    shapes[1].new_tokens /= 4;
    double long_flops = step_flops(*state, job, (ShapeClasses){0});
    double short_flops = step_flops(*state, job, (ShapeClasses){1, &shapes[1], NULL});
    assert_true(short_flops < long_flops / 3);
    const int class_of[] = {0, 1, 1, 0, 1, 0, 1, 1};
    assert_near(step_flops(*state, job, (ShapeClasses){2, shapes, class_of}),
                (3 * long_flops + 5 * short_flops) / 8, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(test_each_micro_batch_does_the_work_of_its_class)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
