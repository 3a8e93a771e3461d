#include "sim/engine/random.h"
#include "sim/engine/share.h"
#include "tests/support/check.h"

enum {
    X,
    Y,
    Z
};

static void assert_rates(Arena *arena, Share *share, const double *rates, int count) {
    share_solve(share);
    for (int flow = 0; flow < count; flow++) {
        assert_near(share_rate(share, flow), rates[flow], 1e-12);
    }
    assert_true(share_distance_from_full_solve(share, arena) < 1e-12);
}

static void what_a_held_flow_leaves_goes_to_the_others(void **state) {
    Share *share = share_new(*state, 2, 3);
    const Demand a[] = {{X, 1}}, b[] = {{X, 1}, {Y, 0.5}}, c[] = {{Y, 1}};
    share_add(share, 0, a, 1);
    share_add(share, 1, b, 2);
    share_add(share, 2, c, 1);
    assert_true(share_distance_from_full_solve(share, *state) == 0.5); /* all still at rate 1 */
    assert_rates(*state, share, (double[]){0.5, 0.5, 0.75}, 3);
    assert_near(share_load(share, Y), 1, 1e-12);
    /* Without A, Y fills at 1 / (1/2 + 1). */
    share_remove(share, 0);
    assert_int_equal(share_solve(share)->count, 2);
    assert_near(share_rate(share, 1), 2.0 / 3, 1e-12);
    assert_near(share_rate(share, 2), 2.0 / 3, 1e-12);
    assert_near(share_load(share, X), 2.0 / 3, 1e-12);
}

static void resources_fill_one_after_another(void **state) {
    Share *share = share_new(*state, 3, 4);
    const Demand a[] = {{X, 3}}, b[] = {{X, 1}, {Y, 1}}, c[] = {{Y, 1.5}, {Z, 0.5}}, d[] = {{Z, 1}};
    share_add(share, 0, a, 1);
    share_add(share, 1, b, 2);
    share_add(share, 2, c, 2);
    share_add(share, 3, d, 1);
    /* X fills at 1/4. C gets (1 - 1/4) / 1.5 = 1/2 on Y, which leaves D 1 - 1/4 of Z. */
    assert_rates(*state, share, (double[]){0.25, 0.25, 0.5, 0.75}, 4);
}

static void demands_that_just_fit_change_nothing(void **state) {
    Share *share = share_new(*state, 1, 9);
    const Demand ninth[] = {{X, 1.0 / 9}};
    for (int flow = 0; flow < 9; flow++) {
        share_add(share, flow, ninth, 1);
    }
    assert_int_equal(share_solve(share)->count, 0);
}

static void a_full_resource_does_not_hold_a_flow_that_asks_nothing_of_it(void **state) {
    Share *share = share_new(*state, 2, 3);
    const Demand greedy[] = {{X, 1}}, elsewhere[] = {{X, 0}, {Y, 1}};
    share_add(share, 0, greedy, 1);
    share_add(share, 1, greedy, 1);
    share_add(share, 2, elsewhere, 2);
    assert_rates(*state, share, (double[]){0.5, 0.5, 1}, 3);
}

enum {
    RESOURCES = SHARE_WIDE_DEMANDS + 8,
    FLOWS = 50,
    WIDE_FLOWS = 2, /* the first */
    USUAL_DEMANDS = 4
};

static void add_random_flow(Share *share, int flow, Demand *demands, gsl_rng *random) {
    static const double round_amounts[] = {0, 0.25, 0.5, 1, 2};
    bool wide = flow < WIDE_FLOWS;
    int count = wide ? SHARE_WIDE_DEMANDS : 1 + (int)gsl_rng_uniform_int(random, USUAL_DEMANDS);
    int resource = (int)gsl_rng_uniform_int(random, RESOURCES);
    bool rounded = gsl_rng_uniform(random) < 0.5; /* so that resources often fill together */
    for (int i = 0; i < count; i++) {
        resource = (resource + 1 + (wide ? 0 : (int)gsl_rng_uniform_int(random, 5))) % RESOURCES;
        demands[i] = (Demand){resource, rounded ? round_amounts[gsl_rng_uniform_int(random, 5)]
                                                : gsl_rng_uniform(random)};
    }
    share_add(share, flow, demands, count);
}

static void solving_only_what_changed_agrees_with_solving_everything(void **state) {
    gsl_rng *random = random_stream(*state, 2, 0);
    Share *share = share_new(*state, RESOURCES, FLOWS);
    Demand demands[FLOWS][SHARE_WIDE_DEMANDS];
    double told[FLOWS] = {0}; /* the last rate that the solver reported; 0 for a flow that is absent */
    for (int turn = 0; turn < 5000; turn++) {
        for (int changes = 1 + (int)gsl_rng_uniform_int(random, 4); changes > 0; changes--) {
            int flow = (int)gsl_rng_uniform_int(random, FLOWS);
            if (told[flow] > 0) {
                share_remove(share, flow);
            } else {
                add_random_flow(share, flow, demands[flow], random);
            }
            told[flow] = told[flow] > 0 ? 0 : 1;
        }
        const FlowList *changed = share_solve(share);
        for (int i = 0; i < changed->count; i++) {
            told[changed->items[i]] = share_rate(share, changed->items[i]);
        }
        assert_true(share_distance_from_full_solve(share, *state) < 1e-7);
        for (int flow = 0; flow < FLOWS; flow++) {
            assert_true(told[flow] == 0 || told[flow] == share_rate(share, flow));
        }
        for (int resource = 0; resource < RESOURCES; resource++) {
            assert_true(share_load(share, resource) < 1 + 1e-7);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(what_a_held_flow_leaves_goes_to_the_others),
        arena_test(resources_fill_one_after_another),
        arena_test(demands_that_just_fit_change_nothing),
        arena_test(a_full_resource_does_not_hold_a_flow_that_asks_nothing_of_it),
        arena_test(solving_only_what_changed_agrees_with_solving_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
