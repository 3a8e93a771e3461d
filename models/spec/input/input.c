#include "models/spec/input/input.h"

#include <assert.h>
#include <math.h>

#include "sim/base/names.h"

#define DATASETS_FILE "models/spec/input/datasets.yaml"
#define DEFAULT_IMAGE_LOADER "torchvision"
#define DEFAULT_IMAGE_DATASET "imagenet"
#define DEFAULT_PREFETCH 2
/* A loader's figures are for one of ImageNet's files, cropped to 224 pixels a side. */
#define REFERENCE_FILE_BYTES 114e3
#define REFERENCE_VALUES (3 * 224 * 224)
#define MODEL_VALUE_BYTES 4

extern const EmbeddedFiles models_files;

static const Key loader_rows[] = {
    {KEY("description", KEY_TEXT, DataLoader, description), .help = "What it stands for."},
    {KEY("source", KEY_TEXT, DataLoader, source), .help = "Where its figures come from."},
    {KEY("synthetic", KEY_BOOL, DataLoader, synthetic), .help = "The samples are on the GPU already."},
    {KEY("decodes_images", KEY_BOOL, DataLoader, decodes_images), .help = "It cannot load text."},
    {KEY("overlaps_copy", KEY_BOOL, DataLoader, overlaps_copy),
     .help = "It copies a batch to the GPU beside the kernels of the batch before."},
    {KEY("decode_time", KEY_NUMBER, DataLoader, decode_s), .unit = UNIT_SECONDS, .maximum = 1,
     .help = "One core's time to decode an image; it grows with the file."},
    {KEY("augment_time", KEY_NUMBER, DataLoader, augment_s), .unit = UNIT_SECONDS, .maximum = 1,
     .help = "One core's time to crop, resize and collate an image; it grows with the pixels made."},
    {KEY("gpu_traffic", KEY_NUMBER, DataLoader, gpu_traffic_bytes), .unit = UNIT_BYTES, .maximum = 1e9,
     .help = "The GPU's work to decode an image, as memory traffic of the same duration."},
    {KEY("gpu_memory", KEY_NUMBER, DataLoader, gpu_memory_bytes), .unit = UNIT_BYTES, .maximum = 1e9,
     .help = "The decoder's buffers on the GPU, for each image of a micro-batch."},
    {KEY("element_bytes", KEY_NUMBER, DataLoader, element_bytes), .maximum = 8,
     .help = "Bytes copied to the GPU for each value of an image."},
};
const KeyTable loader_keys = KEY_TABLE(DataLoader, loader_rows);

static const Key host_rows[] = {
    {KEY("source", KEY_TEXT, LoaderHost, source), .help = "Where these figures come from."},
    {KEY("second_thread_gain", KEY_NUMBER, LoaderHost, second_thread_gain), .maximum = 0.5,
     .help = "What a second worker on a core adds to the first one's rate, as a share of it."},
    {KEY("cache_share", KEY_NUMBER, LoaderHost, cache_share), .maximum = 1,
     .help = "The share of a node's RAM that the page cache gets."},
    {KEY("cache_exponent", KEY_NUMBER, LoaderHost, cache_exponent), .minimum = 1, .maximum = 4,
     .help = "A cache with room for a share of shuffled data answers that share to this power of the reads."},
};
const KeyTable loader_host_keys = KEY_TABLE(LoaderHost, host_rows);

/* A scenario may give the first three. */
static const Key dataset_rows[] = {
    {KEY("base", KEY_TEXT, Dataset, name), .help = "A data set's name, whose figures the other keys change."},
    {KEY("samples", KEY_NUMBER, Dataset, samples), .minimum = 1, .maximum = 1e15,
     .help = "Images or sequences in one epoch."},
    {KEY("bytes_per_sample", KEY_NUMBER, Dataset, bytes_per_sample), .unit = UNIT_BYTES, .minimum = 1,
     .maximum = 1e11, .help = "The mean size of one sample in storage."},
    {KEY("description", KEY_TEXT, Dataset, description), .help = "What it holds."},
    {KEY("source", KEY_TEXT, Dataset, source), .help = "Where its figures come from."},
};
const KeyTable dataset_keys = {dataset_rows, 3, sizeof(Dataset)};
static const KeyTable dataset_file_keys = KEY_TABLE(Dataset, dataset_rows);

static const Key input_rows[] = {
    {KEY("loader", KEY_TEXT, InputSpec, loader_name),
     .help = "The data loader, by name; by default torchvision for images and synthetic for text."},
    {KEY("dataset", KEY_TREE, InputSpec, dataset_node), .section = &dataset_keys,
     .help = "A data set's name, or its size; by default imagenet for images."},
    {KEY("workers_per_node", KEY_INT, InputSpec, workers_per_node), .minimum = 1, .maximum = 1 << 20,
     .help = "The loader's processes or threads on a node, over all its GPUs; by default one for each core."},
    {KEY("prefetch", KEY_INT, InputSpec, prefetch), .minimum = 1, .maximum = 64,
     .help = "Micro-batches that the loader may prepare ahead of each GPU; by default 2."},
    {KEY("cpu_time_per_sample", KEY_NUMBER, InputSpec, cpu_s_per_sample), .unit = UNIT_SECONDS,
     .minimum = 1e-9, .maximum = 1000,
     .help = "One core's time to prepare a sample, in place of the loader's."},
};
const KeyTable input_keys = KEY_TABLE(InputSpec, input_rows);

Strings loader_names(Arena *arena) {
    return tree_embedded_keys(arena, &models_files, LOADERS_FILE, "loaders");
}

Strings dataset_names(Arena *arena) {
    return tree_embedded_keys(arena, &models_files, DATASETS_FILE, "datasets");
}

static bool load(Arena *arena, const char *path, const char *key, const KeyTable *table, void *spec,
                 Error *error) {
    const Node *file = NULL;
    return tree_load_embedded(arena, &models_files, path, &file, error) &&
           keys_read(arena, table, tree_find(file, key), key, spec, error);
}

bool loader_load(Arena *arena, const char *name, DataLoader *loader, Error *error) {
    *loader = (DataLoader){.name = name};
    return load(arena, LOADERS_FILE, keys_path(arena, "loaders", name), &loader_keys, loader, error);
}

bool dataset_load(Arena *arena, const char *name, Dataset *dataset, Error *error) {
    *dataset = (Dataset){.name = name};
    return load(arena, DATASETS_FILE, keys_path(arena, "datasets", name), &dataset_file_keys, dataset, error);
}

static bool resolve_dataset(Arena *arena, InputSpec *input, bool images, Error *error) {
    const Node *node = input->dataset_node;
    Dataset own = {0};
    if (node && node->kind == NODE_SCALAR) {
        own.name = node->text;
    } else if (!keys_read(arena, &dataset_keys, node, "input.dataset", &own, error)) {
        return false;
    }
    if (!own.name && !images) {
        input->dataset = own;
        return true;
    }
    Strings names = dataset_names(arena);
    assert(names.items);
    const char *wanted = own.name ? own.name : DEFAULT_IMAGE_DATASET;
    int index = names_find(wanted, names.items, names.count);
    if (index < 0) {
        return key_unknown(
            error, &input->origin, "dataset",
            "unknown data set '%.60s' (any other is a mapping of samples and bytes_per_sample); %s", wanted,
            names_suggest(arena, wanted, names.items, names.count));
    }
    if (!images) {
        return key_error(error, &input->origin, "dataset",
                         "%s holds images, but the model takes text; give samples and bytes_per_sample",
                         names.items[index]);
    }
    Dataset *dataset = &input->dataset;
    if (!dataset_load(arena, names.items[index], dataset, error)) {
        return false;
    }
    dataset->origin = own.origin;
    dataset->samples = own.samples > 0 ? own.samples : dataset->samples;
    dataset->bytes_per_sample = own.bytes_per_sample > 0 ? own.bytes_per_sample : dataset->bytes_per_sample;
    return true;
}

static bool resolve_loader(Arena *arena, InputSpec *input, bool images, Error *error) {
    const char *wanted = input->loader_name;
    if (!wanted) {
        bool described = GIVEN(input, cpu_s_per_sample) || input->dataset.bytes_per_sample > 0;
        wanted = images ? DEFAULT_IMAGE_LOADER : described ? "custom" : "synthetic";
    }
    Strings names = loader_names(arena);
    assert(names.items);
    int index = names_find(wanted, names.items, names.count);
    if (index < 0) {
        return key_unknown(error, &input->origin, "loader",
                           "unknown loader '%.60s' (any other is custom, with cpu_time_per_sample); %s",
                           wanted, names_suggest(arena, wanted, names.items, names.count));
    }
    input->loader_name = names.items[index];
    DataLoader *loader = &input->loader;
    if (!loader_load(arena, input->loader_name, loader, error)) {
        return false;
    }
    if (loader->decodes_images && !images) {
        return key_error(error, &input->origin, "loader",
                         "%s decodes images, but the model takes text; give cpu_time_per_sample instead",
                         loader->name);
    }
    if (images && !loader->synthetic && !loader->decodes_images && !GIVEN(input, cpu_s_per_sample)) {
        return key_error(error, &input->origin, "cpu_time_per_sample",
                         "missing; a %s loader needs one core's time for an image, such as 5 ms",
                         loader->name);
    }
    return load(arena, LOADERS_FILE, "host", &loader_host_keys, &input->host, error);
}

static void note_idle_keys(Arena *arena, const InputSpec *input, Notes *notes) {
    for (const Key *key = input_rows; key < input_rows + COUNT_OF(input_rows); key++) {
        if (key->offset >= offsetof(InputSpec, workers_per_node) &&
            origin_given(&input->origin, key->offset)) {
            notes_add(arena, notes, NOTE_NO_EFFECT, keys_path(arena, "input", key->name),
                      "input.%s has no effect: %s.", key->name,
                      GIVEN(input, loader_name)
                          ? "a synthetic loader does no work"
                          : "text is free to load unless input.cpu_time_per_sample is set");
        }
    }
}

bool input_resolve(Arena *arena, InputSpec *input, bool images, const HostSpec *host, Notes *assumptions,
                   Notes *notes, Error *error) {
    if (!resolve_dataset(arena, input, images, error) || !resolve_loader(arena, input, images, error)) {
        return false;
    }
    if (input->loader.synthetic) {
        note_idle_keys(arena, input, notes);
        return true;
    }
    input->workers_per_node = GIVEN(input, workers_per_node) ? input->workers_per_node : host->cpu_cores;
    input->prefetch = GIVEN(input, prefetch) ? input->prefetch : DEFAULT_PREFETCH;
    if (!GIVEN(input, workers_per_node) || (images && (!GIVEN(input, loader_name) || !input->dataset_node))) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "input",
                  "The %s loader reads %s with %d workers on each node (input).", input->loader.name,
                  images && !input->dataset_node ? input->dataset.name : "the data", input->workers_per_node);
    }
    const Dataset *dataset = &input->dataset;
    if (images && GIVEN(dataset, samples) && !GIVEN(dataset, name) && !GIVEN(dataset, bytes_per_sample)) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "input.dataset.bytes_per_sample",
                  "Files of %s, as in %s (input.dataset.bytes_per_sample).",
                  units_format(arena, dataset->bytes_per_sample, UNIT_BYTES), dataset->name);
    }
    double hits = input_cache_hits(input, host);
    if (hits < 1) {
        notes_add(arena, assumptions, NOTE_REMARK, "input.dataset",
                  "The data set's %s exceed a node's page cache, so %.0f%% of it is read from storage at %s.",
                  units_format(arena, dataset->samples * dataset->bytes_per_sample, UNIT_BYTES),
                  100 * (1 - hits), units_format(arena, host->storage_bytes_per_s, UNIT_BYTES_PER_S));
    }
    return true;
}

const Node *input_write(Arena *arena, const InputSpec *input) {
    InputSpec written = *input;
    if (!input->dataset_node && input->dataset.name && !input->loader.synthetic) {
        written.dataset_node = tree_scalar(arena, input->dataset.name, true);
    }
    return keys_write(arena, &input_keys, &written);
}

double input_cache_hits(const InputSpec *input, const HostSpec *host) {
    double bytes = input->dataset.samples * input->dataset.bytes_per_sample;
    double room_bytes = host->memory_bytes * input->host.cache_share;
    return bytes <= room_bytes ? 1 : pow(room_bytes / bytes, input->host.cache_exponent);
}

SampleWork input_sample_work(const InputSpec *input, const HostSpec *host, double model_bytes) {
    const DataLoader *loader = &input->loader;
    double values = model_bytes / MODEL_VALUE_BYTES;
    double file_size = input->dataset.bytes_per_sample / REFERENCE_FILE_BYTES;
    double alone_s = GIVEN(input, cpu_s_per_sample)
                         ? input->cpu_s_per_sample
                         : loader->decode_s * file_size + loader->augment_s * values / REFERENCE_VALUES;
    double doubled = fmin(1, fmax(0, (double)input->workers_per_node / host->cpu_cores - 1));
    /* Without a count of samples, the data is taken to be too much to cache. */
    double misses = input->dataset.samples > 0 ? 1 - input_cache_hits(input, host) : 1;
    return (SampleWork){
        .storage_bytes = input->dataset.bytes_per_sample * misses,
        .core_s = alone_s / (1 + input->host.second_thread_gain * doubled),
        .cores = fmin(input->workers_per_node, host->cpu_cores),
        .copied_bytes = values * loader->element_bytes,
        .gpu_traffic_bytes = loader->gpu_traffic_bytes * file_size,
        .gpu_memory_bytes = loader->gpu_memory_bytes * file_size,
    };
}
