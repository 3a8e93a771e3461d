#include "sim/engine/cohort.h"

Cohort *cohort_new(Arena *arena, int members) {
    Cohort *cohort = arena_alloc(arena, 1, sizeof *cohort + (size_t)members * sizeof(double));
    cohort->members = members;
    return cohort;
}

void cohort_hold(Cohort *cohort, double before_ps) {
    for (int i = 0; i < cohort->members; i++) {
        cohort->leads_ps[i] = cohort->leads_ps[i] < before_ps ? cohort->leads_ps[i] : before_ps;
    }
}

double cohort_work_ps(Cohort *cohort, gsl_rng *stream, double work_ps, double sigma) {
    double last_ps = 0, sum_ps = 0;
    for (int i = 0; i < cohort->members; i++) {
        double own_ps = work_ps * random_factor_of_sigma(stream, sigma);
        sum_ps += own_ps;
        cohort->leads_ps[i] -= own_ps;
        last_ps = -cohort->leads_ps[i] > last_ps ? -cohort->leads_ps[i] : last_ps;
    }
    for (int i = 0; i < cohort->members; i++) {
        cohort->leads_ps[i] += last_ps;
    }
    cohort->waited_ps = last_ps - sum_ps / cohort->members;
    return last_ps;
}
