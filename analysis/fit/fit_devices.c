#include "analysis/fit/fit_devices.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <string.h>

#include "analysis/fit/constants_file.h"
#include "analysis/fit/kernel_samples.h"
#include "analysis/fit/least_squares.h"

#define ROBUST_SCALE 0.04      /* the scatter between neighbouring shapes */
#define OTHER_SHAPE_WEIGHT 0.1 /* against 1 for a shape that training uses */
#define BANDWIDTH_WEIGHT 20    /* each figure sums up a whole benchmark */
#define SHAPE_PULL 0.15        /* being off the default by a factor e costs as much as one poor timing */
#define METHOD_PULL 0.04

typedef ARRAY(double) Numbers;

typedef struct {
    const char *name;
    Efficiency efficiency;
    ARRAY(const KernelSample *) samples;
    Numbers weights;
    ARRAY(FitParameter) parameters;
} ProfileFit;

typedef struct {
    Arena *arena;
    KernelData data;
    ConstantsFile file;
    FILE *report;
} Fitting;

static const char *key_path(const Fitting *fitting, const char *profile, const char *key) {
    return arena_format(fitting->arena, "%s.%s", profile, key);
}

static bool is_marked(const Fitting *fitting, const char *profile, const char *key, const char *mark) {
    const char *comment =
        constants_file_comment(fitting->arena, &fitting->file, key_path(fitting, profile, key));
    return strncmp(comment, mark, strlen(mark)) == 0;
}

/* Whether it has timings of 16-bit products by shape. */
static bool has_products(const KernelData *data, const Device *device) {
    for (int i = 0; i < data->samples.count; i++) {
        const KernelSample *sample = &data->samples.items[i];
        if (sample->series->device == device && sample->series->method.kind == SAMPLE_MATMUL &&
            (sample->matmul.precision == PRECISION_BF16 || sample->matmul.precision == PRECISION_FP16)) {
            return true;
        }
    }
    return false;
}

/* As a100-sxm-80gb is after a100, and l40s is not after l40. */
static bool is_named_after(const Device *device, const char *profile) {
    size_t length = strlen(profile);
    return strncmp(device->name, profile, length) == 0 &&
           (!device->name[length] || device->name[length] == '-');
}

/* A device that merely borrows a profile has no say in it, unless it has timings by shape. Nor has one whose
 * timings go to a profile of its own. */
static bool belongs_to(const Fitting *fitting, const Device *device, const char *profile) {
    if (strcmp(device->profile, profile) == 0) {
        return is_named_after(device, profile) || has_products(&fitting->data, device);
    }
    return is_named_after(device, profile) && !is_marked(fitting, device->profile, "memory", "fitted");
}

static bool profile_residuals(void *context, double *residuals, Error *error) {
    (void)error;
    const ProfileFit *fit = context;
    for (int i = 0; i < fit->samples.count; i++) {
        const KernelSample *sample = fit->samples.items[i];
        residuals[i] = log(kernel_sample_predict(sample, &fit->efficiency) / sample->seconds);
    }
    return true;
}

static void collect_samples(const Fitting *fitting, ProfileFit *fit) {
    for (int i = 0; i < fitting->data.series.count; i++) {
        KernelSeries *series = fitting->data.series.items[i];
        if (belongs_to(fitting, series->device, fit->name)) {
            series->profile = fit->name;
        }
    }
    for (int i = 0; i < fitting->data.samples.count; i++) {
        const KernelSample *sample = &fitting->data.samples.items[i];
        if (sample->series->profile == fit->name) {
            double weight = sample->training ? 1 : OTHER_SHAPE_WEIGHT;
            ARRAY_PUSH(fitting->arena, &fit->samples, sample);
            ARRAY_PUSH(fitting->arena, &fit->weights,
                       sample->series->method.kind == SAMPLE_MEMORY ? BANDWIDTH_WEIGHT : weight);
        }
    }
}

/* Rates differ widely between devices and are well measured; the other constants are neither. */
static bool is_rate(const Efficiency *of, const double *field) {
    const double *rates[] = {&of->memory,
                             &of->matmul_fp32,
                             &of->matmul_tf32,
                             &of->matmul_16bit,
                             &of->matmul_fp8,
                             &of->flash1.forward,
                             &of->flash1.backward,
                             &of->flash2.forward,
                             &of->flash2.backward,
                             &of->flash3.forward,
                             &of->flash3.backward,
                             &of->fp8_attention_forward,
                             &of->fp8_attention_backward};
    bool found = false;
    for (int i = 0; i < COUNT_OF(rates); i++) {
        found |= field == rates[i];
    }
    return found;
}

/* Each starts from the default and not from the last fit, so that the same tables give the same file. */
static void add_constants(const Fitting *fitting, const Efficiency *defaults, ProfileFit *fit) {
    for (int i = 0; i < efficiency_keys.count; i++) {
        const Key *key = &efficiency_keys.keys[i];
        if (key->type != KEY_NUMBER || !is_marked(fitting, fit->name, key->name, "fitted")) {
            continue;
        }
        double *value = (double *)((char *)&fit->efficiency + key->offset);
        memcpy(value, (const char *)defaults + key->offset, sizeof *value);
        ARRAY_PUSH(fitting->arena, &fit->parameters,
                   (FitParameter){key->name, value, key->minimum, key->maximum,
                                  .pull = is_rate(&fit->efficiency, value) ? SHAPE_PULL / 10 : SHAPE_PULL});
    }
}

static void add_method_parameter(Arena *arena, ProfileFit *fit, double *value, double start, double minimum,
                                 double maximum) {
    *value = start;
    ARRAY_PUSH(arena, &fit->parameters,
               (FitParameter){"a benchmark's overhead", value, minimum, maximum, .pull = METHOD_PULL});
}

static void add_methods(const Fitting *fitting, ProfileFit *fit) {
    for (int i = 0; i < fitting->data.series.count; i++) {
        KernelSeries *series = fitting->data.series.items[i];
        if (series->profile != fit->name) {
            continue;
        }
        if (series->method.launch) {
            add_method_parameter(fitting->arena, fit, &series->launch_s, 8e-6, 1e-7, 2e-4);
        }
        if (series->method.traffic) {
            add_method_parameter(fitting->arena, fit, &series->extra_bytes_per_element, 5, 1, 16);
        }
        if (series->method.clock != CLOCK_STEADY) {
            add_method_parameter(fitting->arena, fit, &series->clock_gain, 0.1, 0.005, 0.4);
        }
        if (series->method.clock == CLOCK_BURST) {
            add_method_parameter(fitting->arena, fit, &series->burst_s, 5e-4, 5e-5, 5e-3);
        }
    }
}

static bool fit_profile(Fitting *fitting, const char *name, Error *error) {
    Arena *arena = fitting->arena;
    ProfileFit fit = {.name = name};
    Efficiency defaults;
    if (!efficiency_read(arena, fitting->file.root, "defaults", &defaults, error) ||
        !efficiency_read(arena, fitting->file.root, name, &fit.efficiency, error)) {
        return false;
    }
    add_constants(fitting, &defaults, &fit);
    int constants = fit.parameters.count;
    if (constants > 0) {
        collect_samples(fitting, &fit);
    }
    if (fit.samples.count == 0) {
        return true;
    }
    add_methods(fitting, &fit);
    FitProblem problem = {.parameters = fit.parameters.items,
                          .parameter_count = fit.parameters.count,
                          .residuals = profile_residuals,
                          .context = &fit,
                          .residual_count = fit.samples.count,
                          .weights = fit.weights.items,
                          .robust_scale = ROBUST_SCALE};
    if (!least_squares_solve(arena, &problem, NULL, error) ||
        !least_squares_determined(arena, &problem, ROBUST_SCALE, &(int){0}, error)) {
        return false;
    }
    for (int i = 0; i < constants; i++) {
        const FitParameter *parameter = &fit.parameters.items[i];
        const char *path = key_path(fitting, name, parameter->name);
        Unit unit = keys_find(&efficiency_keys, parameter->name, NULL)->unit;
        if (parameter->sensitivity < ROBUST_SCALE) {
            fprintf(fitting->report, "%s keeps its value: the timings do not determine it\n", path);
        } else if (!constants_file_set(arena, &fitting->file, path, *parameter->value, unit, error)) {
            return false;
        }
    }
    return true;
}

static double best_share(const BestRate *best) {
    return best->flops_per_s / datasheet_flops_per_s(best->device, PRECISION_BF16);
}

static bool set_peak(Fitting *fitting, const Device *device, double share, Error *error) {
    const Node *profiles = fitting->file.root;
    for (int i = 0; i < profiles->children.count; i++) {
        const char *profile = profiles->children.items[i]->key;
        if (is_named_after(device, profile) && is_marked(fitting, profile, "matmul_16bit", "peak")) {
            return constants_file_set(fitting->arena, &fitting->file,
                                      key_path(fitting, profile, "matmul_16bit"), share, UNIT_NONE, error);
        }
    }
    return true;
}

/* A device that cannot reach its datasheet even at best is held back by power, and loses more when
 * the work goes on. So sustained over best is a line in best over datasheet, drawn through the
 * devices that have both figures and not extended beyond them. */
static bool fit_peaks(Fitting *fitting, Error *error) {
    Arena *arena = fitting->arena;
    const KernelData *data = &fitting->data;
    Numbers shares = {0};
    Numbers ratios = {0};
    for (int i = 0; i < data->best_rates.count; i++) {
        const BestRate *best = &data->best_rates.items[i];
        Efficiency fitted;
        if (!efficiency_read(arena, fitting->file.root, best->device->profile, &fitted, error)) {
            return false;
        }
        if (has_products(data, best->device) &&
            is_marked(fitting, best->device->profile, "matmul_16bit", "fitted")) {
            ARRAY_PUSH(arena, &shares, best_share(best));
            ARRAY_PUSH(arena, &ratios, fitted.matmul_16bit / best_share(best));
        }
    }
    size_t count = (size_t)shares.count;
    double lowest = 0;
    double highest = 0;
    if (count > 0) {
        gsl_stats_minmax(&lowest, &highest, shares.items, 1, count);
    }
    if (highest <= lowest) {
        fputs("Rates marked 'peak' keep their values: two devices need both timings and a best rate\n",
              fitting->report);
        return true;
    }
    double intercept = 0;
    double slope = 0;
    double unused[4];
    gsl_fit_linear(shares.items, 1, ratios.items, 1, count, &intercept, &slope, unused, unused + 1,
                   unused + 2, unused + 3);
    for (int i = 0; i < data->best_rates.count; i++) {
        const BestRate *best = &data->best_rates.items[i];
        double ratio = intercept + slope * fmin(highest, fmax(lowest, best_share(best)));
        if (!set_peak(fitting, best->device, ratio * best_share(best), error)) {
            return false;
        }
    }
    return true;
}

static void print_errors(FILE *report, Numbers *errors) {
    size_t count = (size_t)errors->count;
    if (count == 0) {
        fprintf(report, " %5d %6s %5s", 0, "-", "-");
        return;
    }
    gsl_sort(errors->items, 1, count);
    fprintf(report, " %5zu %6.1f %5.1f", count,
            gsl_stats_quantile_from_sorted_data(errors->items, 1, count, 0.5),
            gsl_stats_quantile_from_sorted_data(errors->items, 1, count, 0.9));
}

/* One line for the samples of `kind` on `device`; NULL means any device, and then any label. */
static void report_line(const Fitting *fitting, const Device *device, SampleKind kind, const char *label) {
    Numbers all = {0};
    Numbers training = {0};
    const char *worst = "";
    double worst_percent = 0;
    for (int i = 0; i < fitting->data.samples.count; i++) {
        const KernelSample *sample = &fitting->data.samples.items[i];
        const KernelSeries *series = sample->series;
        if (series->method.kind != kind ||
            (device && (series->device != device || strcmp(series->label, label) != 0))) {
            continue;
        }
        double percent =
            100 * (kernel_sample_predict(sample, &series->device->efficiency) / sample->seconds - 1);
        ARRAY_PUSH(fitting->arena, &all, fabs(percent));
        if (sample->training) {
            ARRAY_PUSH(fitting->arena, &training, fabs(percent));
        }
        if (sample->training && fabs(percent) > fabs(worst_percent)) {
            worst = kind == SAMPLE_MEMORY ? "" : sample->id;
            worst_percent = percent;
        }
    }
    fprintf(fitting->report, "%-16s %-16s", device ? device->name : "all", label);
    print_errors(fitting->report, &all);
    fputs("  ", fitting->report);
    print_errors(fitting->report, &training);
    fprintf(fitting->report, " %+6.0f %s\n", worst_percent, worst);
}

static bool first_of_its_label(const KernelData *data, int index) {
    const KernelSeries *series = data->series.items[index];
    for (int i = 0; i < index; i++) {
        if (data->series.items[i]->device == series->device &&
            strcmp(data->series.items[i]->label, series->label) == 0) {
            return false;
        }
    }
    return true;
}

static bool report_errors(Fitting *fitting, Error *error) {
    const KernelData *data = &fitting->data;
    fprintf(fitting->report,
            "%-33s %18s   %18s\n%-16s %-16s  rows median   p90    rows median   p90  worst\n",
            "Error in % of the measured time", "all shapes", "training shapes", "device", "kernel");
    for (int d = 0; d < data->devices.count; d++) {
        Device *device = data->devices.items[d];
        if (!efficiency_read(fitting->arena, fitting->file.root, device->profile, &device->efficiency,
                             error)) {
            return false;
        }
        for (int i = 0; i < data->series.count; i++) {
            const KernelSeries *series = data->series.items[i];
            if (series->device == device && first_of_its_label(data, i)) {
                report_line(fitting, device, series->method.kind, series->label);
            }
        }
    }
    report_line(fitting, NULL, SAMPLE_MATMUL, "products");
    report_line(fitting, NULL, SAMPLE_ATTENTION, "attention");
    report_line(fitting, NULL, SAMPLE_MEMORY, "bandwidth");
    for (int i = 0; i < data->left_out.count; i++) {
        fprintf(fitting->report, "Left out: %s\n", data->left_out.items[i]);
    }
    return true;
}

static void report_methods(const Fitting *fitting) {
    fprintf(fitting->report, "\nWhat the benchmarks add, fitted and then dropped\n%-16s %-16s %-28s %s\n",
            "device", "kernel", "source", "launch us  bytes/element  clock %");
    for (int i = 0; i < fitting->data.series.count; i++) {
        const KernelSeries *series = fitting->data.series.items[i];
        if (series->launch_s > 0 || series->clock_gain > 0) {
            fprintf(fitting->report, "%-16s %-16s %-28s %9.1f %14.1f %+8.0f\n", series->device->name,
                    series->label, series->source, series->launch_s * 1e6, series->extra_bytes_per_element,
                    100 * series->clock_gain);
        }
    }
}

bool fit_devices(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report,
                 Error *error) {
    Fitting fitting = {.arena = arena, .report = report};
    const char *path = arena_format(arena, "%s/%s", source_dir, EFFICIENCY_FILE);
    if (!constants_file_load(arena, path, &fitting.file, error) ||
        !kernel_data_load(arena, reference_dir, &fitting.data, error)) {
        return false;
    }
    const Node *profiles = fitting.file.root;
    if (!profiles || profiles->kind != NODE_MAP) {
        return error_input(error, "%s: expected a mapping of efficiency profiles", path);
    }
    for (int i = 0; i < profiles->children.count; i++) {
        if (!fit_profile(&fitting, profiles->children.items[i]->key, error)) {
            return false;
        }
    }
    if (!fit_peaks(&fitting, error) || !report_errors(&fitting, error)) {
        return false;
    }
    report_methods(&fitting);
    return constants_file_save(arena, &fitting.file, error);
}
