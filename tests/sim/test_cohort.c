#include <math.h>

#include "sim/engine/cohort.h"
#include "sim/engine/path.h"
#include "tests/support/check.h"

#define MEMBERS 5

/* The oracle keeps every member's own clock, from the same draws. */
static void a_cohort_keeps_the_time_of_its_last_member(void **state) {
    gsl_rng *own = random_stream(*state, 1, 0), *same = random_stream(*state, 1, 0),
            *choices = random_stream(*state, 2, 0);
    Cohort *cohort = cohort_new(*state, MEMBERS);
    double clocks_ps[MEMBERS] = {0}, now_ps = 0;
    for (int task = 0; task < 500; task++) {
        double work_ps = 1 + 100 * gsl_rng_uniform(choices), last_ps = 0, mean_ps = 0;
        for (int i = 0; i < MEMBERS; i++) {
            double drawn_ps = work_ps * random_factor_of_sigma(same, 0.3);
            clocks_ps[i] += drawn_ps;
            mean_ps += drawn_ps / MEMBERS;
            last_ps = fmax(last_ps, clocks_ps[i]);
        }
        double taken_ps = cohort_work_ps(cohort, own, work_ps, 0.3);
        assert_near(taken_ps - cohort->waited_ps, mean_ps, 1e-9);
        now_ps += taken_ps;
        assert_near(now_ps, last_ps, 1e-9);
        double before_ps = 60 * gsl_rng_uniform(choices);
        cohort_hold(cohort, before_ps);
        for (int i = 0; i < MEMBERS; i++) {
            clocks_ps[i] = fmax(clocks_ps[i], now_ps - before_ps);
        }
    }
}

/* The oracle copies whole arrays. */
static void paths_that_share_their_sums_stay_apart(void **state) {
    gsl_rng *choices = random_stream(*state, 3, 0);
    PathPool pool = {.arena = *state};
    Path paths[MEMBERS] = {0};
    struct {
        Picoseconds ps[3];
    } plain[MEMBERS] = {0};
    for (int turn = 0; turn < 2000; turn++) {
        unsigned long to = gsl_rng_uniform_int(choices, MEMBERS),
                      from = gsl_rng_uniform_int(choices, MEMBERS);
        int account = (int)gsl_rng_uniform_int(choices, 3);
        if (turn % 3 == 0) {
            path_assign(&pool, &paths[to], &paths[from]);
            plain[to] = plain[from];
        }
        path_add(&pool, &paths[from], account, turn % 7);
        plain[from].ps[account] += turn % 7;
        for (int i = 0; i < MEMBERS; i++) {
            assert_int_equal(path_ps(&paths[i], account), plain[i].ps[account]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_cohort_keeps_the_time_of_its_last_member),
        arena_test(paths_that_share_their_sums_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
