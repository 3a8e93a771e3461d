#include "models/workloads/workload.h"

#include <math.h>

#include "models/workloads/cnn.h"
#include "models/workloads/graph.h"
#include "models/workloads/samples.h"
#include "models/workloads/transformer.h"

static ModelFigures transformer_figures(const Job *job) {
    const TransformerSpec *spec = &job->model.transformer;
    /* Throughput counts real tokens, and not padding. */
    int tokens = (int)round(samples_mean_tokens(job));
    double sequences = samples_sequences_each(job);
    double side = job->training.image_size;
    double input_bytes = spec->patch_size ? 4 * side * side * spec->channels : 8.0 * tokens;
    return (ModelFigures){.parameters = transformer_parameters(spec),
                          .active_parameters = transformer_active_parameters(spec),
                          .forward_flops_per_sample =
                              sequences * transformer_forward_flops(spec, (int)round(tokens / sequences)),
                          .tokens_per_sample = spec->vocab ? tokens : 0,
                          .input_bytes_per_sample = input_bytes};
}

static ModelFigures cnn_figures(const Job *job) {
    double parameters = cnn_parameters(&job->model.cnn);
    return (ModelFigures){.parameters = parameters,
                          .active_parameters = parameters,
                          .forward_flops_per_sample = cnn_forward_flops(&job->model.cnn),
                          .input_bytes_per_sample = 4 * image_elements(job->model.cnn.input)};
}

static ModelFigures captured_figures(const Job *job) {
    const Recording *recording = job->model.captured.recording;
    double flops = recording->forward_flops;
    return (ModelFigures){.parameters = recording->parameters,
                          .active_parameters = recording->parameters,
                          .forward_flops_per_sample = flops,
                          .passes = flops > 0 ? 1 + recording->backward_flops / flops : 0,
                          .tokens_per_sample = recording->tokens,
                          .input_bytes_per_sample = 4 * recording->input_values};
}

static const struct {
    ModelFigures (*figures)(const Job *job);
    bool (*check)(Arena *arena, const Job *job, Notes *notes, Error *error);
    Network (*network)(Arena *arena, const Job *job, const Device *device, BatchShape batch);
} builders[] = {
    [FORM_TRANSFORMER] = {transformer_figures, transformer_check, transformer_network},
    [FORM_OPERATIONS] = {cnn_figures, cnn_check, cnn_network},
    [FORM_CAPTURED] = {captured_figures, captured_check, graph_network},
};

ModelFigures workload_figures(const Job *job) {
    return builders[model_traits(&job->model).form].figures(job);
}

bool workload_check(Arena *arena, const Job *job, Notes *notes, Error *error) {
    return builders[model_traits(&job->model).form].check(arena, job, notes, error);
}

BatchShape workload_micro_batch(const Job *job) {
    return model_traits(&job->model).form == FORM_TRANSFORMER
               ? samples_largest_batch(job, 1)
               : (BatchShape){.sequences = job->training.micro_batch, .backward = true};
}

Network workload_network(Arena *arena, const Job *job, const Device *device, BatchShape batch) {
    return builders[model_traits(&job->model).form].network(arena, job, device, batch);
}

Network workload_whole_network(Arena *arena, const Job *job, const Device *device, BatchShape batch) {
    Job whole = *job;
    whole.parallel =
        (ParallelSpec){.data = 1, .tensor = 1, .pipeline = 1, .context = 1, .expert = 1, .chunks = 1};
    return workload_network(arena, &whole, device, batch);
}
