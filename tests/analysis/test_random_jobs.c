/* Seeded random jobs, checked for what must hold of every one. RIGSIM_SEEDS asks for more of them. */
#include <math.h>

#include "models/workforce/validate.h"
#include "tests/support/job.h"
#include "tests/support/random_job.h"

#define USUAL_SEEDS 120

typedef struct {
    int resources;
    double *carried_s; /* each link's load, summed over time */
    double fullest;
} LinkWatch;

static void watch_rates(void *context, const Share *share, Picoseconds start_ps, Picoseconds end_ps) {
    LinkWatch *watch = context;
    for (int r = 0; r < watch->resources; r++) {
        watch->carried_s[r] += share_load(share, r) * clock_to_s(end_ps - start_ps);
        watch->fullest = fmax(watch->fullest, share_load(share, r));
    }
}

static void require(bool holds, const char *what, const char *job) {
    if (!holds) {
        fail_msg("%s, in\n%s", what, job);
    }
}

/* Returns the traffic of all links together, in bytes. */
static double run_watched(Arena *arena, Simulation *simulation, const char *job) {
    Error error = {0};
    require(workforce_validate(arena, &simulation->workforce, &error), error.message, job);
    require(simulation_fold(arena, simulation, &error), error.message, job);
    int resources = simulation->folding.world.resources;
    LinkWatch watch = {resources, ARENA_NEW(arena, double, resources), 0};
    require(simulation_run(arena, simulation, &(Observer){.context = &watch, .rates = watch_rates}, &error),
            error.message, job);
    require(watch.fullest <= 1 + 1e-6, "a link ran past its capacity", job);
    double bytes = 0;
    for (int r = 0; r < resources; r++) {
        double asked_s = simulation->outcome.resource_busy_s[r];
        require(fabs(watch.carried_s[r] - asked_s) <= 1e-5 * asked_s + 1e-9,
                "a link carried other bytes than were sent", job);
        Representative links = simulation->folding.links.items[r];
        bytes += asked_s * links.count * fabric_link_capacity(simulation->fabric, links.first);
    }
    return bytes;
}

static void check_accounts(const Simulation *simulation, const char *job) {
    double step_s = simulation_step_s(simulation);
    for (int t = 0; t < simulation->folding.world.threads.count; t++) {
        double sum_s = 0;
        for (int account = 0; account < ACCOUNT_COUNT; account++) {
            sum_s += simulation->outcome.thread_accounts[t].seconds[account];
        }
        require(fabs(sum_s / 2 / step_s - 1) < 1e-9, "a rank's accounts do not add up to the step", job);
    }
    require(fabs(clock_to_s(simulation->outcome.step_ends_ps[1]) / step_s - 1) < 1e-6,
            "the first step differs from the second", job);
}

static void test_random_jobs_keep_the_invariants(void **state) {
    (void)state;

    long seeds = random_job_count(USUAL_SEEDS), folded_jobs = 0;
    for (long seed = 0; seed < seeds; seed++) {
        Arena arena = {0};
        const char *job = random_job(&arena, seed, 9);
        Simulation *folded = prepared_of(&arena, job), *again = prepared_of(&arena, job),
                   *whole = prepared_of(&arena, job);
        whole->job->simulation.fold = false;
        double folded_bytes = run_watched(&arena, folded, job), whole_bytes = run_watched(&arena, whole, job);
        require(run_watched(&arena, again, job) == folded_bytes &&
                    simulation_step_s(again) == simulation_step_s(folded),
                "a rerun differs", job);
        require(fabs(simulation_step_s(folded) / simulation_step_s(whole) - 1) < 0.001,
                "folded and unfolded times differ", job);
        require(fabs(folded_bytes - whole_bytes) <= 1e-5 * whole_bytes, "folded and unfolded traffic differ",
                job);
        require(whole->folding.simulated.count == cluster_gpus(&whole->job->cluster),
                "fold: false left ranks out", job);
        check_accounts(folded, job);
        folded_jobs += folded->folding.simulated.count < whole->folding.simulated.count;
        arena_free(&arena);
    }
    assert_true(folded_jobs > seeds / 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_jobs_keep_the_invariants)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
