#include "analysis/calibration/choice.h"

#include <math.h>
#include <string.h>

#include "analysis/fit/least_squares.h"

#define MOST_CHOSEN 4
#define FEE 2            /* in squared noises, as in Akaike's criterion */
#define OUTLIER_NOISES 2 /* larger residuals count linearly */
#define NAMED_PULL 0.1

typedef struct {
    const PowerLaws *laws;
    ConstantSet set;
    double values[CHOICE_LIMIT_CONSTANTS];
    FitParameter parameters[CHOICE_LIMIT_CONSTANTS];
    FitProblem problem;
} Trial;

static bool residuals_of(void *context, double *residuals, Error *error) {
    (void)error;
    const Trial *trial = context;
    const PowerLaws *laws = trial->laws;
    memcpy(residuals, laws->residuals, (size_t)laws->reading_count * sizeof *residuals);
    for (int c = 0; c < laws->candidate_count; c++) {
        const PowerLaw *law = &laws->of[c];
        if (law->offsets && !(trial->set >> c & 1)) {
            continue;
        }
        double move = log(trial->values[c] / law->anchor);
        for (int i = 0; i < laws->reading_count; i++) {
            double change = law->exponents[i] * move + (law->offsets ? law->offsets[i] : 0);
            residuals[i] += !law->offsets || change * law->offsets[i] > 0 ? change : 0;
        }
    }
    return true;
}

static double pull_of(const PowerLaws *laws, const Constant *constant) {
    return (laws->named ? NAMED_PULL : 1) * laws->noise / log(constant->factor);
}

static void start_trial(const PowerLaws *laws, ConstantSet set, Trial *trial) {
    trial->laws = laws;
    trial->set = set;
    trial->problem = (FitProblem){trial->parameters,   0,
                                  residuals_of,        trial,
                                  laws->reading_count, .robust_scale = OUTLIER_NOISES * laws->noise,
                                  .iterations = 30};
    for (int c = 0; c < laws->candidate_count; c++) {
        const Constant *constant = laws->candidates[c];
        trial->values[c] = set >> c & 1 ? laws->of[c].anchor : constant->start;
        if (set >> c & 1) {
            trial->parameters[trial->problem.parameter_count++] =
                (FitParameter){constant->key,     &trial->values[c], constant->minimum,
                               constant->maximum, constant->start,   .pull = pull_of(laws, constant)};
        }
    }
}

int choice_most(const PowerLaws *laws) {
    /* Half of the readings are left to show whether the fit is any good. */
    return (int)fmin(MOST_CHOSEN, ceil(laws->reading_count / 2.0));
}

double choice_loss(const PowerLaws *laws, ConstantSet set, const double *values, const double *residuals) {
    double scale = OUTLIER_NOISES * laws->noise, loss = 0;
    for (int i = 0; i < laws->reading_count; i++) {
        loss += 2 * scale * scale * (hypot(1, residuals[i] / scale) - 1);
    }
    for (int c = 0; c < laws->candidate_count; c++) {
        const Constant *constant = laws->candidates[c];
        loss += pow(pull_of(laws, constant) * log(values[c] / constant->start), 2);
    }
    return loss + (laws->named ? 0 : __builtin_popcount(set) * FEE * laws->noise * laws->noise);
}

bool choice_spreads(Arena *arena, const PowerLaws *laws, ConstantSet set, double *spreads, Error *error) {
    Trial trial;
    start_trial(laws, set, &trial);
    int count = 0;
    if (set && !least_squares_determined(arena, &trial.problem, 0, &count, error)) {
        return false;
    }
    for (int c = 0, member = 0; c < laws->candidate_count; c++) {
        spreads[c] = set >> c & 1 ? 1 / trial.parameters[member++].sensitivity : 0;
    }
    return true;
}

int choice_undetermined(const PowerLaws *laws, ConstantSet set, const double *spreads) {
    int worst = -1;
    for (int c = 0; c < laws->candidate_count; c++) {
        if ((set >> c & 1) && laws->noise * spreads[c] > LARGEST_UNCERTAINTY &&
            (worst < 0 || spreads[c] > spreads[worst])) {
            worst = c;
        }
    }
    return worst;
}

typedef struct {
    const PowerLaws *laws;
    ConstantSet set;
    Choice *best;
} Contest;

static bool enter(Arena *scratch, void *context, Error *error) {
    Contest *contest = context;
    const PowerLaws *laws = contest->laws;
    double spreads[CHOICE_LIMIT_CONSTANTS];
    if (!choice_spreads(scratch, laws, contest->set, spreads, error)) {
        return false;
    }
    if (!laws->named && choice_undetermined(laws, contest->set, spreads) >= 0) {
        return true;
    }
    Trial trial;
    start_trial(laws, contest->set, &trial);
    double *residuals = ARENA_NEW(scratch, double, laws->reading_count);
    if ((contest->set && !least_squares_solve(scratch, &trial.problem, NULL, error)) ||
        !residuals_of(&trial, residuals, error)) {
        return false;
    }
    double loss = choice_loss(laws, contest->set, trial.values, residuals);
    if (loss < contest->best->loss) {
        *contest->best = (Choice){contest->set, .loss = loss};
        memcpy(contest->best->values, trial.values, (size_t)laws->candidate_count * sizeof(double));
    }
    return true;
}

bool choice_best(const PowerLaws *laws, ConstantSet allowed, Choice *best, Error *error) {
    *best = (Choice){.loss = INFINITY};
    Contest contest = {laws, .best = best};
    for (contest.set = laws->named ? allowed : 0; contest.set <= allowed; contest.set++) {
        bool eligible = laws->named || ((contest.set & ~allowed) == 0 &&
                                        __builtin_popcount(contest.set) <= choice_most(laws));
        if (eligible && !arena_with_scratch(enter, &contest, error)) {
            return false;
        }
    }
    return true;
}
