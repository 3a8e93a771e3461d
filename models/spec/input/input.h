/* The `input` section: a loader and a data set, and the work that they make of one sample.
 * loaders.yaml and datasets.yaml hold those known by name. */
#ifndef MODELS_SPEC_INPUT_INPUT_H
#define MODELS_SPEC_INPUT_INPUT_H

#include "topologies/cluster.h"

#define LOADERS_FILE "models/spec/input/loaders.yaml"

/* input.c says what each field means. */
typedef struct {
    Origin origin;
    const char *name, *description, *source;
    bool synthetic, decodes_images, overlaps_copy;
    double decode_s, augment_s;
    double gpu_traffic_bytes, gpu_memory_bytes;
    double element_bytes;
} DataLoader;

typedef struct {
    Origin origin;
    const char *name; /* of the one it is based on, or NULL */
    const char *description, *source;
    double samples, bytes_per_sample; /* 0 when unknown */
} Dataset;

/* What loaders.yaml says of hosts. */
typedef struct {
    Origin origin;
    const char *source;
    double second_thread_gain, cache_share, cache_exponent;
} LoaderHost;

typedef struct {
    Origin origin;
    const char *loader_name;
    const Node *dataset_node;
    int workers_per_node;
    int prefetch;
    double cpu_s_per_sample;
    LoaderHost host; /* from here on nothing is a key */
    DataLoader loader;
    Dataset dataset;
} InputSpec;

extern const KeyTable input_keys, loader_keys, loader_host_keys, dataset_keys;

Strings loader_names(Arena *arena);
Strings dataset_names(Arena *arena);
/* `name` is one of those. */
bool loader_load(Arena *arena, const char *name, DataLoader *loader, Error *error);
bool dataset_load(Arena *arena, const char *name, Dataset *dataset, Error *error);

/* Fills in the defaults for a model that takes images, or else text. */
bool input_resolve(Arena *arena, InputSpec *input, bool images, const HostSpec *host, Notes *assumptions,
                   Notes *notes, Error *error);
const Node *input_write(Arena *arena, const InputSpec *input);

/* What one sample costs on its way to the GPU. */
typedef struct {
    double storage_bytes; /* that the page cache does not hold */
    double core_s;
    double cores; /* that a node's workers can keep busy */
    double copied_bytes;
    double gpu_traffic_bytes, gpu_memory_bytes;
} SampleWork;

/* `model_bytes` is a sample as the model reads it: 4 bytes for each value of an image, 8 for each token. */
SampleWork input_sample_work(const InputSpec *input, const HostSpec *host, double model_bytes);
/* The share of reads that the page cache answers, from the second epoch on. */
double input_cache_hits(const InputSpec *input, const HostSpec *host);

#endif
