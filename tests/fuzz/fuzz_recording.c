/* A captured model's file: its JSON, its limits, and the layers that are built from it. */
#include <assert.h>
#include <math.h>
#include <string.h>

#include "models/workloads/workload.h"
#include "tests/fuzz/harness.h"

#define JOB(settings) "{model: resnet-18, cluster: 1xh100, " settings "}"

static const char *const jobs[] = {
    JOB("training: {precision: tf32, recompute: full}, software: {attention: unfused}"),
    JOB("training: {precision: bf16, recompute: per-op}, software: {layout: nhwc}"),
    JOB("training: {precision: fp8, weights: bf16}, software: {compile: true}"),
};

static void check_layer(const Layer *layer, const char *bytes) {
    double seconds = layer_seconds(layer);
    fuzz_require(isfinite(seconds) && seconds >= 0, "a layer takes a finite time", bytes);
}

bool fuzz_one(Arena *arena, const char *bytes, size_t size, Error *error) {
    Recording recording;
    if (!recording_parse(arena, "model.json", bytes, &recording, error)) {
        return false;
    }
    fuzz_require(isfinite(recording.forward_flops + recording.backward_flops), "the counts are finite",
                 bytes);
    const char *text = jobs[size % COUNT_OF(jobs)];
    const Node *document = NULL;
    Scenarios scenarios = {0};
    fuzz_require(tree_parse(arena, "job", text, strlen(text), &document, error) &&
                     scenario_read(arena, document, &scenarios, error),
                 "the job can be read", error->message);
    assert(scenarios.items);
    Job *job = &scenarios.items[0].job;
    job->model = (Model){MODEL_CAPTURED, recording.name, .captured.recording = &recording};
    const double batches[] = {1, MOST_SAMPLES_IN_BATCH};
    for (int i = 0; i < COUNT_OF(batches); i++) {
        BatchShape batch = {batches[i], .backward = true};
        Network network = workload_whole_network(arena, job, &job->cluster.gpu, batch);
        for (int k = 0; k < network.layers.count; k++) {
            check_layer(network.layers.items[k], bytes);
        }
    }
    return true;
}
