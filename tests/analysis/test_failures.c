#include <math.h>

#include "analysis/cost/failures.h"
#include "tests/support/check.h"

#define HOUR 3600.0
#define DAY (24 * HOUR)

/* Daly (2006): the mean time for a job whose failures are exponential and may strike a restart too. */
static double daly_goodput(const FailureModel *model, double interval_s) {
    double mtbf_s = model->mtbf_s;
    return interval_s /
           (mtbf_s * exp(model->restart_s / mtbf_s) * expm1((interval_s + model->write_s) / mtbf_s));
}

/* His estimate of the best interval, which is Young's (1974) square root with two more terms. */
static double daly_interval_s(const FailureModel *model) {
    double ratio = model->write_s / (2 * model->mtbf_s);
    return sqrt(2 * model->write_s * model->mtbf_s) * (1 + sqrt(ratio) / 3 + ratio / 9) - model->write_s;
}

static Goodput simulated(Arena *arena, FailureModel model) {
    Goodput goodput;
    assert_true(failures_simulate(arena, &model, &goodput));
    assert_near(goodput.goodput + goodput.writing + goodput.repeating + goodput.restarting, 1, 1e-9);
    return goodput;
}

static void goodput_and_the_best_interval_are_dalys(void **state) {
    const FailureModel models[] = {
        {.mtbf_s = 3 * HOUR, .restart_s = 600, .write_s = 30},
        {.mtbf_s = 48 * DAY, .restart_s = 600, .write_s = 5},
        {.mtbf_s = HOUR, .restart_s = 1200, .write_s = 300},
        {.mtbf_s = 600, .restart_s = 1200, .write_s = 10}, /* it fails more often than it can restart */
    };
    for (int i = 0; i < COUNT_OF(models); i++) {
        for (int days = 0; days <= 200; days += 200) {
            FailureModel model = models[i];
            model.step_s = 0.5;
            model.work_s = days * DAY;
            model.seed = 1;
            Goodput found = simulated(*state, model);
            assert_near(found.best_interval_s, daly_interval_s(&model), 0.1);
            assert_near(1 - found.goodput, 1 - daly_goodput(&model, found.interval_s), 0.03);
            assert_near(found.goodput, daly_goodput(&model, daly_interval_s(&model)), 0.01);
        }
    }
}

static void a_given_interval_is_kept_in_whole_steps_and_loses_to_the_best(void **state) {
    FailureModel model = {.work_s = 30 * DAY,
                          .step_s = 7,
                          .mtbf_s = 3 * HOUR,
                          .restart_s = 600,
                          .write_s = 30,
                          .interval_s = 2 * HOUR};
    Goodput found = simulated(*state, model);
    assert_near(found.interval_s, 1029 * 7, 1e-12); /* 7200 / 7 = 1028.6 */
    assert_near(found.goodput, daly_goodput(&model, found.interval_s), 0.01);
    assert_near(found.best_goodput, daly_goodput(&model, daly_interval_s(&model)), 0.01);
    assert_true(found.lucky < 0.99 && found.unlucky > 1.01);
}

static void a_job_that_never_fails_pays_only_for_its_checkpoints(void **state) {
    FailureModel model = {.work_s = 1000, .step_s = 1, .mtbf_s = 1e13, .write_s = 10, .interval_s = 100};
    /* Nine of them: the tenth interval ends the job. */
    assert_near(simulated(*state, model).goodput, 1000.0 / 1090, 1e-9);
}

static void a_short_job_goes_without_checkpoints_that_would_never_finish(void **state) {
    FailureModel model = {
        .work_s = HOUR, .step_s = 1, .mtbf_s = 3 * HOUR, .restart_s = 600, .write_s = 10 * DAY};
    Goodput found = simulated(*state, model);
    model.write_s = 0;
    assert_near(found.goodput, daly_goodput(&model, HOUR), 0.03);
    assert_true(found.writing == 0);
}

static void a_job_that_cannot_advance_is_refused(void **state) {
    FailureModel model = {.work_s = 365 * DAY, .step_s = 1, .mtbf_s = 1, .restart_s = 600, .write_s = 10};
    Goodput found;
    assert_false(failures_simulate(*state, &model, &found));
    model = (FailureModel){
        .work_s = 365 * DAY, .step_s = 1, .mtbf_s = HOUR, .write_s = 10, .interval_s = 7 * DAY};
    assert_false(failures_simulate(*state, &model, &found));
    assert_true(found.best_goodput > 0.9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(goodput_and_the_best_interval_are_dalys),
        arena_test(a_given_interval_is_kept_in_whole_steps_and_loses_to_the_best),
        arena_test(a_job_that_never_fails_pays_only_for_its_checkpoints),
        arena_test(a_short_job_goes_without_checkpoints_that_would_never_finish),
        arena_test(a_job_that_cannot_advance_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
