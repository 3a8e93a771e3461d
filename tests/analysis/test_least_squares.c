#include <gsl/gsl_errno.h>
#include <math.h>

#include "analysis/fit/least_squares.h"
#include "tests/support/check.h"

#define SIZES 12

/* Times of messages from 1 kB up in steps of 4, on a link of 5 us and 20 GB/s. */
typedef struct {
    double latency_s, bytes_per_s, efficiency;
    double outlier; /* multiplies the last time */
    int calls_left;
    FitParameter parameters[3];
    FitProblem problem;
} Link;

static bool link_residuals(void *context, double *residuals, Error *error) {
    Link *link = context;
    if (link->calls_left-- == 0) {
        return error_input(error, "the model gave up");
    }
    for (int i = 0; i < SIZES; i++) {
        double bytes = 1e3 * pow(4, i);
        double measured = (5e-6 + bytes / 20e9) * (i == SIZES - 1 ? link->outlier : 1);
        residuals[i] = log((link->latency_s + bytes / (link->bytes_per_s * link->efficiency)) / measured);
    }
    return true;
}

static Link *new_link(Arena *arena) {
    Link *link = ARENA_NEW(arena, Link, 1);
    *link = (Link){.latency_s = 1e-4, .bytes_per_s = 1e9, .efficiency = 1, .outlier = 1, .calls_left = -1};
    link->parameters[0] = (FitParameter){"latency", &link->latency_s, .minimum = 1e-7, .maximum = 1e-3};
    link->parameters[1] = (FitParameter){"bandwidth", &link->bytes_per_s, .minimum = 1e8, .maximum = 1e12};
    link->parameters[2] = (FitParameter){"efficiency", &link->efficiency, .minimum = 0.1, .maximum = 1};
    link->problem = (FitProblem){link->parameters, 2, link_residuals, link, .residual_count = SIZES};
    return link;
}

static FitOutcome solve(Arena *arena, const Link *link) {
    FitOutcome outcome;
    Error error = {0};
    assert_ok(least_squares_solve(arena, &link->problem, &outcome, &error), &error);
    return outcome;
}

static void recovers_constants_from_twenty_times_off(void **state) {
    Link *link = new_link(*state);
    FitOutcome outcome = solve(*state, link);
    assert_near(link->latency_s, 5e-6, 1e-5);
    assert_near(link->bytes_per_s, 20e9, 1e-5);
    assert_true(outcome.converged);
    assert_near(outcome.loss_before, SIZES * pow(log(20), 2), 1e-9); /* every time starts 20 times too long */
}

static void stops_at_a_bound_and_can_start_on_one(void **state) {
    Link *link = new_link(*state);
    link->parameters[1].minimum = 1e9;
    link->parameters[1].maximum = 1e10;
    solve(*state, link);
    assert_true(link->bytes_per_s <= 1e10);
    assert_near(link->bytes_per_s, 1e10, 1e-3);
}

static void an_outlier_misleads_only_plain_squares(void **state) {
    Link *link = new_link(*state);
    link->outlier = 10;
    solve(*state, link);
    assert_true(link->bytes_per_s < 16e9);
    link->problem.robust_scale = 0.02;
    solve(*state, link);
    assert_near(link->bytes_per_s, 20e9, 0.01);
}

static void a_prior_and_a_weighted_measurement_meet_in_log_space(void **state) {
    Link *link = new_link(*state);
    link->bytes_per_s = 20e9;
    link->latency_s = 5e-6;
    link->parameters[2].prior = 0.25;
    link->parameters[2].pull = 2;
    /* The largest message alone says 1, with the same weight of 2² as the prior of 0.25. */
    link->problem.weights = (double[SIZES]){[SIZES - 1] = 4};
    link->problem.parameters += 2;
    link->problem.parameter_count = 1;
    link->efficiency = 0.9;
    solve(*state, link);
    assert_near(link->efficiency, 0.5, 1e-3);
}

static void a_product_of_two_constants_counts_once(void **state) {
    Link *link = new_link(*state);
    link->problem.parameter_count = 3;
    int count = 0;
    Error error = {0};
    assert_ok(least_squares_determined(*state, &link->problem, 0.1, &count, &error), &error);
    assert_int_equal(count, 2);
    assert_true(link->parameters[0].sensitivity > 1);
    assert_true(link->parameters[1].sensitivity < 0.01);
    assert_near(link->latency_s, 1e-4, 1e-15);
}

static void failures_are_passed_on(void **state) {
    Error error = {0};
    for (int calls = 0; calls < 8; calls++) {
        Link *link = new_link(*state);
        link->calls_left = calls;
        assert_false(least_squares_solve(*state, &link->problem, NULL, &error));
        assert_contains(error.message, "gave up");
    }
    Link *link = new_link(*state);
    link->outlier = 0;
    assert_false(least_squares_solve(*state, &link->problem, NULL, &error));
    assert_contains(error.message, "measurement 12");
    link->latency_s = 1;
    assert_false(least_squares_solve(*state, &link->problem, NULL, &error));
    assert_contains(error.message, "latency");
}

int main(void) {
    gsl_set_error_handler_off();
    const struct CMUnitTest tests[] = {
        arena_test(recovers_constants_from_twenty_times_off),
        arena_test(stops_at_a_bound_and_can_start_on_one),
        arena_test(an_outlier_misleads_only_plain_squares),
        arena_test(a_prior_and_a_weighted_measurement_meet_in_log_space),
        arena_test(a_product_of_two_constants_counts_once),
        arena_test(failures_are_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
