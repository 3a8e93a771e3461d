#include "models/workloads/workload.h"

#include "models/workloads/cnn.h"
#include "models/workloads/transformer.h"

static ModelFigures transformer_figures(const Job *job) {
    const TransformerSpec *spec = &job->model.transformer;
    int tokens = transformer_sample_tokens(job);
    double side = job->training.image_size;
    double input_bytes = spec->patch_size ? 4 * side * side * spec->channels : 8.0 * tokens;
    return (ModelFigures){transformer_parameters(spec), transformer_active_parameters(spec),
                          transformer_forward_flops(spec, tokens), spec->vocab ? tokens : 0, input_bytes};
}

static ModelFigures cnn_figures(const Job *job) {
    double parameters = cnn_parameters(&job->model.cnn);
    return (ModelFigures){parameters, parameters, cnn_forward_flops(&job->model.cnn), 0,
                          4 * image_elements(job->model.cnn.input)};
}

static const struct {
    ModelFigures (*figures)(const Job *job);
    bool (*check)(Arena *arena, const Job *job, Notes *notes, Error *error);
    Network (*network)(Arena *arena, const Job *job, const Device *device);
} workloads[] = {
    [MODEL_TRANSFORMER] = {transformer_figures, transformer_check, transformer_network},
    [MODEL_CNN] = {cnn_figures, cnn_check, cnn_network},
    [MODEL_MLP] = {cnn_figures, cnn_check, cnn_network},
};

ModelFigures workload_figures(const Job *job) {
    return workloads[job->model.type].figures(job);
}

bool workload_check(Arena *arena, const Job *job, Notes *notes, Error *error) {
    return workloads[job->model.type].check(arena, job, notes, error);
}

Network workload_network(Arena *arena, const Job *job, const Device *device) {
    return workloads[job->model.type].network(arena, job, device);
}
