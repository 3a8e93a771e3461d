#include "analysis/fit/fit_vision.h"

#include "analysis/fit/measured_runs.h"

/* A constant, what it is pulled towards, and how hard. `owner` is a stack or a loader; NULL for all. */
typedef struct {
    const char *owner, *key;
    double prior, pull;
} Prior;

static const Prior convolution_priors[] = {
    {NULL, "tensor_time", 1.1, 0.2},           {NULL, "fp32_time", 1.1, 0.2},
    {NULL, "winograd_gain", 2, 0.2}, /* F(2×2, 3×3) needs 2.25 times fewer multiplications */
    {NULL, "window_traffic", 0.5, 0.05},       {NULL, "transpose_traffic", 0.7, 0.1},
    {NULL, "depthwise_traffic", 2, 0.05},      {NULL, "depthwise_steps", 10, 0.05},
    {NULL, "plain_depthwise_steps", 20, 0.05}, {NULL, "nchw_norm_traffic", 1.1, 0.2},
    {NULL, "nchw_norm_steps", 25, 0.05},       {NULL, "nhwc_norm_traffic", 1, 0.2},
    {NULL, "indexing_steps", 25, 0.05},        {NULL, "speed_spread", 0.02, 0.03},
    {"native", "fused_traffic", 1, 0.03},      {"xla", "fused_traffic", 1.25, 0.03},
};

/* From the loaders' own published rates. */
static const Prior loader_priors[] = {
    {NULL, "second_thread_gain", 0.3, 0.1},
    {"torchvision", "augment_time", 4.2e-3, 0.2},
    {"tf-data", "augment_time", 1.5e-3, 0.1},
    {"dali-gpu", "gpu_traffic", 20e6, 0.05},
};

/* `spec_offset` is that of the table's spec in a Job. */
static RunConstant constant_of(Arena *arena, ConstantsFile *file, const char *section, const KeyTable *keys,
                               size_t spec_offset, const Prior *prior) {
    const Key *key = keys_find(keys, prior->key, NULL);
    return (RunConstant){file,
                         keys_path(arena, section, prior->key),
                         key,
                         spec_offset + key->offset,
                         .prior = prior->prior,
                         .pull = prior->pull};
}

static void add_constants(Arena *arena, ConstantsFile *convolution, ConstantsFile *loaders, RunFit *fit) {
    for (int i = 0; i < COUNT_OF(convolution_priors); i++) {
        const Prior *prior = &convolution_priors[i];
        RunConstant constant = constant_of(arena, convolution, prior->owner ? prior->owner : "all",
                                           &convolution_keys, offsetof(Job, stack.tuning.convolution), prior);
        constant.stack = prior->owner;
        ARRAY_PUSH(arena, &fit->constants, constant);
    }
    for (int i = 0; i < COUNT_OF(loader_priors); i++) {
        const Prior *prior = &loader_priors[i];
        RunConstant constant =
            prior->owner
                ? constant_of(arena, loaders, keys_path(arena, "loaders", prior->owner), &loader_keys,
                              offsetof(Job, input.loader), prior)
                : constant_of(arena, loaders, "host", &loader_host_keys, offsetof(Job, input.host), prior);
        constant.loader = prior->owner;
        ARRAY_PUSH(arena, &fit->constants, constant);
    }
}

bool fit_vision(Arena *arena, const char *reference_dir, const char *source_dir, FILE *report, Error *error) {
    ConstantsFile convolution;
    ConstantsFile loaders;
    RunFit fit = {0};
    if (!constants_file_load(arena, arena_format(arena, "%s/" CONVOLUTION_FILE, source_dir), &convolution,
                             error) ||
        !constants_file_load(arena, arena_format(arena, "%s/" LOADERS_FILE, source_dir), &loaders, error) ||
        !run_fit_load(arena, arena_format(arena, "%s/cases/vision.jsonl", reference_dir), &fit, error)) {
        return false;
    }
    add_constants(arena, &convolution, &loaders, &fit);
    if (!run_fit_solve(arena, &fit, error) || !constants_file_save(arena, &convolution, error) ||
        !constants_file_save(arena, &loaders, error)) {
        return false;
    }
    run_fit_report(arena, &fit, report);
    fprintf(report, "\nWrote %d constants to %s and %s\n", fit.constants.count, convolution.path,
            loaders.path);
    return true;
}
