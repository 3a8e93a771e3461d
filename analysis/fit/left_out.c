#include "analysis/fit/left_out.h"

#include <math.h>
#include <string.h>

#include "analysis/cost/range.h"
#include "analysis/cost/traits.h"
#include "analysis/run/default_headroom.h"
#include "analysis/studies/error_spread.h"
#include "sim/base/text.h"

/* Pairs grow with the square of a source's size, so those of a large source are thinned evenly. */
#define PAIRS_PER_SOURCE 40
/* Fewer pairs than this say nothing of their worst tenth. */
#define FEWEST_PAIRS 10

typedef struct {
    const MeasuredRun *run;
    const char *source, *file;
    const char *job, *cluster; /* as text, to find pairs */
    Traits groups, traits;
    double error;
    bool in_range;
} Case;

typedef ARRAY(Case) Cases;

static const char *text_at(Arena *arena, const Node *written, const char *path) {
    const Node *node = tree_find(written, path);
    return !node ? "" : node->text ? node->text : tree_to_yaml(arena, node);
}

static Case case_of(Arena *arena, const Node *rules, const MeasuredRun *run) {
    const Job *job = &run->scenario->job;
    const Node *written = scenario_write(arena, run->scenario);
    const char *path = job->cluster.origin.node->file, *slash = strrchr(path, '/');
    return (Case){
        .run = run,
        .source = run->source,
        .file = slash ? slash + 1 : path,
        .job =
            arena_format(arena, "%s %s %s %s", text_at(arena, written, "model"),
                         text_at(arena, written, "training.seq_len"),
                         text_at(arena, written, "training.precision"), text_at(arena, written, "inference")),
        .cluster = text_at(arena, written, "cluster"),
        .groups = traits_of(arena, rules, "groups", job, written),
        .traits = traits_of(arena, rules, "traits", job, written),
        .error = expm1(run->left_out_residual),
    };
}

static Strings sources_of(Arena *arena, const Cases *cases) {
    Strings sources = {0};
    for (int i = 0; i < cases->count; i++) {
        strings_add(arena, &sources, "%s", cases->items[i].source);
    }
    return sources;
}

typedef bool CaseTest(const Case *item, const char *text);

static bool is_from(const Case *item, const char *source) {
    return strcmp(item->source, source) == 0;
}

static bool is_not_from(const Case *item, const char *source) {
    return !is_from(item, source);
}

static bool is_in_file(const Case *item, const char *file) {
    return strcmp(item->file, file) == 0;
}

static bool is_in_group(const Case *item, const char *group) {
    for (int i = 0; i < item->groups.count; i++) {
        if (strcmp(item->groups.items[i].name, group) == 0) {
            return true;
        }
    }
    return false;
}

static Cases those(Arena *arena, const Cases *cases, CaseTest *test, const char *text) {
    Cases chosen = {0};
    for (int i = 0; i < cases->count; i++) {
        if (test(&cases->items[i], text)) {
            ARRAY_PUSH(arena, &chosen, cases->items[i]);
        }
    }
    return chosen;
}

static ErrorSpread spread_of(Arena *arena, const Cases *cases) {
    RelativeErrors errors = {0};
    for (int i = 0; i < cases->count; i++) {
        ARRAY_PUSH(arena, &errors, cases->items[i].error);
    }
    return error_spread(arena, &errors);
}

/* Of every two runs of one job on different clusters, with the same kind of GPU or not. */
static RelativeErrors pair_errors(Arena *arena, const Cases *cases, bool same_gpu) {
    RelativeErrors errors = {0};
    const Case *end = cases->items + cases->count;
    for (const Case *a = cases->items; a < end; a++) {
        for (const Case *b = a + 1; b < end; b++) {
            bool alike = strcmp(a->run->job->cluster.gpu.name, b->run->job->cluster.gpu.name) == 0;
            if (alike == same_gpu && strcmp(a->job, b->job) == 0 && strcmp(a->cluster, b->cluster) != 0) {
                ARRAY_PUSH(arena, &errors, (1 + a->error) / (1 + b->error) - 1);
            }
        }
    }
    return errors;
}

static double speed_up_error(Arena *arena, const Cases *cases, bool same_gpu) {
    Strings sources = sources_of(arena, cases);
    RelativeErrors kept = {0};
    for (int s = 0; s < sources.count; s++) {
        Cases own = those(arena, cases, is_from, sources.items[s]);
        RelativeErrors all = pair_errors(arena, &own, same_gpu);
        for (int i = 0; i < all.count; i += (all.count + PAIRS_PER_SOURCE - 1) / PAIRS_PER_SOURCE) {
            ARRAY_PUSH(arena, &kept, all.items[i]);
        }
    }
    /* Without pairs to check, it is the error of a ratio of two independent times. */
    return kept.count >= FEWEST_PAIRS ? error_spread(arena, &kept).ninetieth
                                      : M_SQRT2 * spread_of(arena, cases).ninetieth;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Strings sorted_names(Arena *arena, const Cases *cases, bool of_groups) {
    Strings names = {0};
    for (const Case *item = cases->items; item < cases->items + cases->count; item++) {
        const Traits *traits = of_groups ? &item->groups : &item->traits;
        for (int i = 0; i < traits->count; i++) {
            strings_add(arena, &names, "%s", traits->items[i].name);
        }
    }
    if (names.items) {
        qsort((void *)names.items, (size_t)names.count, sizeof *names.items, by_name);
    }
    return names;
}

static const char *errors_text(Arena *arena, const Cases *cases) {
    double most_gpus = 0;
    for (int i = 0; i < cases->count; i++) {
        most_gpus = fmax(most_gpus, cluster_gpus(&cases->items[i].run->job->cluster));
    }
    TextBuilder text = {0};
    text_append(
        arena, &text,
        arena_format(
            arena,
            "# Written by rigsim-fit. An error is the 90th percentile of |predicted / measured - 1|,\n"
            "# with each run's source left out of the fit. A speed-up is between two clusters.\n"
            "runs: %d\nsources: %d\nmost_gpus: %.0f\nerror: %.1f%%\n"
            "same_gpu_speed_up_error: %.1f%%\nother_gpu_speed_up_error: %.1f%%\ngroups:\n",
            cases->count, sources_of(arena, cases).count, most_gpus, 100 * spread_of(arena, cases).ninetieth,
            100 * speed_up_error(arena, cases, true), 100 * speed_up_error(arena, cases, false)));
    Strings groups = sorted_names(arena, cases, true), traits = sorted_names(arena, cases, false);
    for (int i = 0; i < groups.count; i++) {
        Cases group = those(arena, cases, is_in_group, groups.items[i]);
        text_append(arena, &text,
                    arena_format(arena, "  %s: {runs: %d, sources: %d, error: %.1f%%}\n", groups.items[i],
                                 group.count, sources_of(arena, &group).count,
                                 100 * spread_of(arena, &group).ninetieth));
    }
    text_append(arena, &text, "traits:\n");
    for (int i = 0; i < traits.count; i++) {
        text_append(arena, &text, arena_format(arena, "  - %s\n", traits.items[i]));
    }
    return text_of(&text);
}

/* Judges the runs of `source` by the ranges that the other sources give. */
static bool check_ranges(Arena *arena, const Node *rules, Cases *cases, const char *source, Error *error) {
    Cases others = those(arena, cases, is_not_from, source);
    if (others.count == 0) {
        return true;
    }
    const char *text = errors_text(arena, &others);
    const Node *errors = NULL;
    if (!tree_parse(arena, "the other sources' errors", text, strlen(text), &errors, error)) {
        return false;
    }
    for (Case *item = cases->items; item < cases->items + cases->count; item++) {
        if (is_from(item, source)) {
            Range range;
            if (!range_from(arena, rules, errors, item->run->scenario, &range, error)) {
                return false;
            }
            double real = 1 / (1 + item->error);
            item->in_range = real >= range.low && real <= range.high;
        }
    }
    return true;
}

static void print_row(Arena *arena, const Cases *cases, const char *label, FILE *report) {
    int inside = 0;
    for (int i = 0; i < cases->count; i++) {
        inside += cases->items[i].in_range;
    }
    ErrorSpread spread = spread_of(arena, cases);
    fprintf(report, "%-26s%6d%10.1f%7.1f%7.1f%10.1f\n", label, cases->count, 100 * spread.median,
            100 * spread.mean, 100 * spread.ninetieth, 100.0 * inside / cases->count);
}

static void print_cases(Arena *arena, const Cases *cases, const char *workload, FILE *report) {
    Strings files = {0};
    for (int i = 0; i < cases->count; i++) {
        strings_add(arena, &files, "%s", cases->items[i].file);
    }
    fprintf(report, "%-26s%6s%10s%7s%7s%10s\n", "each source left out, %", "cases", "median", "mean", "90th",
            "in range");
    for (int i = 0; i < files.count && files.count > 1; i++) {
        Cases part = those(arena, cases, is_in_file, files.items[i]);
        print_row(arena, &part, files.items[i], report);
    }
    print_row(arena, cases, arena_format(arena, "all %s runs", workload), report);
}

bool left_out_error_save(Arena *arena, const RunFit *fit, int count, const char *workload,
                         const char *source_dir, FILE *report, Error *error) {
    const Node *rules = NULL;
    if (!range_rules(arena, &rules, error)) {
        return false;
    }
    Cases cases = {0};
    for (int i = 0; i < count; i++) {
        if (fit->runs.items[i].core) {
            Case item = case_of(arena, rules, &fit->runs.items[i]);
            ARRAY_PUSH(arena, &cases, item);
        }
    }
    if (cases.count == 0) {
        return true;
    }
    Strings sources = sources_of(arena, &cases);
    for (int i = 0; i < sources.count; i++) {
        if (!check_ranges(arena, rules, &cases, sources.items[i], error)) {
            return false;
        }
    }
    print_cases(arena, &cases, workload, report);
    ConstantsFile file = {arena_format(arena, "%s/" ERRORS_FILE_FORMAT, source_dir, workload),
                          errors_text(arena, &cases), NULL};
    return constants_file_save(arena, &file, error);
}

bool left_out_memory_save(Arena *arena, const RunFit *fit, const char *source_dir, FILE *report,
                          Error *error) {
    RelativeErrors shortfalls = {0};
    for (const MeasuredRun *run = fit->runs.items; run < fit->runs.items + fit->runs.count; run++) {
        if (run->core) {
            ARRAY_PUSH(arena, &shortfalls, fmax(0, -expm1(run->left_out_residual)));
        }
    }
    if (shortfalls.count == 0) {
        return true;
    }
    double shortfall = error_spread(arena, &shortfalls).ninetieth;
    fprintf(report, "memory is at least %.1f%% too low in the worst tenth of %d runs, each source left out\n",
            100 * shortfall, shortfalls.count);
    ConstantsFile file = {
        arena_format(arena, "%s/" MEMORY_ERRORS_FILE, source_dir),
        arena_format(
            arena,
            "# Written by rigsim-fit. The 90th percentile of 1 - predicted / measured memory, with each\n"
            "# run's source left out of the fit.\nruns: %d\nshortfall: %.1f%%\n",
            shortfalls.count, 100 * shortfall),
        NULL};
    return constants_file_save(arena, &file, error);
}
