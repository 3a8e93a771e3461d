#include "analysis/fit/least_squares.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>

/* A start on a bound would have no slope, so it moves this share of the range inwards. */
#define EDGE 0.01

/* GSL varies unbounded coordinates; a sine folds each into its parameter's range of logarithms. */
typedef struct {
    const FitProblem *problem;
    double *priors;
    double *base, *moved; /* residuals, followed by the pulls */
    double *cached_at;    /* the coordinates of `base` */
    double *best_values;
    double best_loss;
    Error *error;
    bool failed;
} Search;

static double log_range(const FitParameter *parameter) {
    return log(parameter->maximum / parameter->minimum);
}

static double value_at(const FitParameter *parameter, double coordinate) {
    double value = parameter->minimum * exp(log_range(parameter) * (1 + sin(coordinate)) / 2);
    return fmin(parameter->maximum, value);
}

static double coordinate_of(const FitParameter *parameter) {
    double share = log(*parameter->value / parameter->minimum) / log_range(parameter);
    return asin(2 * fmin(1 - EDGE, fmax(EDGE, share)) - 1);
}

static double weight_root(const FitProblem *problem, int row) {
    return problem->weights ? sqrt(problem->weights[row]) : 1;
}

/* Its square is the pseudo-Huber loss. */
static double soften(double residual, double scale) {
    return scale > 0 ? residual * sqrt(2 / (1 + hypot(1, residual / scale))) : residual;
}

static bool raw_residuals(const FitProblem *problem, double *residuals, Error *error) {
    if (!problem->residuals(problem->context, residuals, error)) {
        return false;
    }
    for (int i = 0; i < problem->residual_count; i++) {
        if (!isfinite(residuals[i])) {
            return error_system(error, "the fit's measurement %d has no finite prediction", i + 1);
        }
    }
    return true;
}

static bool evaluate(Search *search, double *rows) {
    const FitProblem *problem = search->problem;
    if (search->failed || !raw_residuals(problem, rows, search->error)) {
        search->failed = true;
        return false;
    }
    double loss = 0;
    for (int i = 0; i < problem->residual_count; i++) {
        rows[i] = weight_root(problem, i) * soften(rows[i], problem->robust_scale);
        loss += rows[i] * rows[i];
    }
    for (int j = 0; j < problem->parameter_count; j++) {
        double pull = problem->parameters[j].pull * log(*problem->parameters[j].value / search->priors[j]);
        rows[problem->residual_count + j] = pull;
        loss += pull * pull;
    }
    if (loss < search->best_loss) {
        search->best_loss = loss;
        for (int j = 0; j < problem->parameter_count; j++) {
            search->best_values[j] = *problem->parameters[j].value;
        }
    }
    return true;
}

/* GSL asks for residuals and slopes at the same point, and one evaluation may be many simulations. */
static bool move_to(Search *search, const gsl_vector *coordinates) {
    bool same = true;
    for (int j = 0; j < search->problem->parameter_count; j++) {
        const FitParameter *parameter = &search->problem->parameters[j];
        double coordinate = gsl_vector_get(coordinates, (size_t)j);
        same = same && coordinate == search->cached_at[j];
        search->cached_at[j] = coordinate;
        *parameter->value = value_at(parameter, coordinate);
    }
    return same || evaluate(search, search->base);
}

static int residuals_for_gsl(const gsl_vector *coordinates, void *context, gsl_vector *rows) {
    Search *search = context;
    if (!move_to(search, coordinates)) {
        return GSL_EBADFUNC;
    }
    for (size_t i = 0; i < rows->size; i++) {
        gsl_vector_set(rows, i, search->base[i]);
    }
    return GSL_SUCCESS;
}

/* A step in the logarithm, towards the side with more room. */
static double log_step(const FitProblem *problem, const FitParameter *parameter) {
    double step = fmin(problem->step > 0 ? problem->step : 1e-4, log_range(parameter) / 2);
    return *parameter->value * exp(step) <= parameter->maximum ? step : -step;
}

static int slopes_for_gsl(const gsl_vector *coordinates, void *context, gsl_matrix *slopes) {
    Search *search = context;
    if (!move_to(search, coordinates)) {
        return GSL_EBADFUNC;
    }
    for (size_t j = 0; j < slopes->size2; j++) {
        const FitParameter *parameter = &search->problem->parameters[j];
        double value = *parameter->value;
        double step = log_step(search->problem, parameter);
        *parameter->value = value * exp(step);
        bool evaluated = evaluate(search, search->moved);
        *parameter->value = value;
        if (!evaluated) {
            return GSL_EBADFUNC;
        }
        double chain = log_range(parameter) * cos(gsl_vector_get(coordinates, j)) / 2;
        for (size_t i = 0; i < slopes->size1; i++) {
            gsl_matrix_set(slopes, i, j, (search->moved[i] - search->base[i]) / step * chain);
        }
    }
    return GSL_SUCCESS;
}

static bool check_problem(const FitProblem *problem, Error *error) {
    if (problem->parameter_count < 1 || problem->residual_count < 1) {
        return error_input(error, "a fit needs at least one constant and one measurement");
    }
    for (int j = 0; j < problem->parameter_count; j++) {
        const FitParameter *parameter = &problem->parameters[j];
        if (!(parameter->minimum > 0 && parameter->minimum < parameter->maximum &&
              isfinite(parameter->maximum) && *parameter->value >= parameter->minimum &&
              *parameter->value <= parameter->maximum)) {
            return error_input(error,
                               "cannot fit %s: it starts at %g, which must lie within positive bounds "
                               "(now %g to %g)",
                               parameter->name, *parameter->value, parameter->minimum, parameter->maximum);
        }
    }
    return true;
}

static void iterate(Search *search, gsl_multifit_nlinear_workspace *workspace, FitOutcome *outcome) {
    int limit = search->problem->iterations > 0 ? search->problem->iterations : 100;
    int stalled = 0;
    while (outcome->iterations < limit && !outcome->converged && !search->failed) {
        double before = gsl_blas_dnrm2(gsl_multifit_nlinear_residual(workspace));
        int status = gsl_multifit_nlinear_iterate(workspace);
        double after = gsl_blas_dnrm2(gsl_multifit_nlinear_residual(workspace));
        outcome->iterations++;
        stalled = after >= before * (1 - 1e-6) ? stalled + 1 : 0;
        outcome->converged = status == GSL_ENOPROG || stalled == 2;
        if (status != GSL_SUCCESS) {
            break;
        }
    }
}

bool least_squares_solve(Arena *arena, const FitProblem *problem, FitOutcome *outcome, Error *error) {
    if (!check_problem(problem, error)) {
        return false;
    }
    size_t columns = (size_t)problem->parameter_count;
    size_t rows = (size_t)problem->residual_count + columns;
    Search search = {.problem = problem,
                     .priors = ARENA_NEW(arena, double, columns),
                     .base = ARENA_NEW(arena, double, rows),
                     .moved = ARENA_NEW(arena, double, rows),
                     .cached_at = ARENA_NEW(arena, double, columns),
                     .best_values = ARENA_NEW(arena, double, columns),
                     .best_loss = INFINITY,
                     .error = error};
    gsl_vector_view start = gsl_vector_view_array(ARENA_NEW(arena, double, columns), columns);
    for (size_t j = 0; j < columns; j++) {
        const FitParameter *parameter = &problem->parameters[j];
        search.priors[j] = parameter->prior > 0 ? parameter->prior : *parameter->value;
        search.cached_at[j] = NAN;
        gsl_vector_set(&start.vector, j, coordinate_of(parameter));
    }
    if (!evaluate(&search, search.base)) {
        return false;
    }
    FitOutcome result = {.loss_before = search.best_loss};

    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    settings.scale = gsl_multifit_nlinear_scale_levenberg; /* all coordinates have the same range */
    gsl_multifit_nlinear_fdf model = {
        .f = residuals_for_gsl, .df = slopes_for_gsl, .n = rows, .p = columns, .params = &search};
    gsl_multifit_nlinear_workspace *workspace =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &settings, rows, columns);
    if (!workspace) {
        return error_system(error, "out of memory for a fit of %zu constants", columns);
    }
    if (gsl_multifit_nlinear_init(&start.vector, &model, workspace) == GSL_SUCCESS) {
        iterate(&search, workspace, &result);
    }
    gsl_multifit_nlinear_free(workspace);

    for (size_t j = 0; j < columns; j++) {
        *problem->parameters[j].value = search.best_values[j];
    }
    result.loss_after = search.best_loss;
    if (outcome) {
        *outcome = result;
    }
    return !search.failed;
}

static gsl_matrix_view new_matrix(Arena *arena, size_t rows, size_t columns) {
    return gsl_matrix_view_array(ARENA_NEW(arena, double, rows *columns), rows, columns);
}

static bool data_slopes(Arena *arena, const FitProblem *problem, gsl_matrix *slopes, Error *error) {
    double *base = ARENA_NEW(arena, double, problem->residual_count);
    double *moved = ARENA_NEW(arena, double, problem->residual_count);
    if (!raw_residuals(problem, base, error)) {
        return false;
    }
    for (int j = 0; j < problem->parameter_count; j++) {
        const FitParameter *parameter = &problem->parameters[j];
        double value = *parameter->value;
        double step = log_step(problem, parameter);
        *parameter->value = value * exp(step);
        bool evaluated = raw_residuals(problem, moved, error);
        *parameter->value = value;
        if (!evaluated) {
            return false;
        }
        for (int i = 0; i < problem->residual_count; i++) {
            gsl_matrix_set(slopes, (size_t)i, (size_t)j,
                           weight_root(problem, i) * (moved[i] - base[i]) / step);
        }
    }
    return true;
}

bool least_squares_determined(Arena *arena, const FitProblem *problem, double threshold, int *count,
                              Error *error) {
    if (!check_problem(problem, error)) {
        return false;
    }
    size_t columns = (size_t)problem->parameter_count;
    /* Rows of zeros make it at least square, as the decomposition requires. */
    gsl_matrix_view slopes = new_matrix(arena, (size_t)problem->residual_count + columns, columns);
    gsl_matrix_view directions = new_matrix(arena, columns, columns);
    double *singular = ARENA_NEW(arena, double, columns);
    gsl_vector_view singular_view = gsl_vector_view_array(singular, columns);
    gsl_vector_view work = gsl_vector_view_array(ARENA_NEW(arena, double, columns), columns);
    if (!data_slopes(arena, problem, &slopes.matrix, error)) {
        return false;
    }
    if (gsl_linalg_SV_decomp(&slopes.matrix, &directions.matrix, &singular_view.vector, &work.vector) !=
        GSL_SUCCESS) {
        return error_system(error, "could not tell how many constants the measurements determine");
    }
    *count = 0;
    for (size_t j = 0; j < columns; j++) {
        *count += singular[j] > threshold;
        double variance = 0;
        for (size_t d = 0; d < columns; d++) {
            double part = gsl_matrix_get(&directions.matrix, j, d) / fmax(singular[d], 1e-9);
            variance += part * part;
        }
        problem->parameters[j].sensitivity = 1 / sqrt(variance);
    }
    return true;
}
