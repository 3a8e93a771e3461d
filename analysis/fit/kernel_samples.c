#include "analysis/fit/kernel_samples.h"

#include <math.h>
#include <string.h>

#include "analysis/fit/records.h"
#include "sim/base/names.h"

#define STREAMED_BYTES GIB /* bandwidth figures are for arrays of about this size */

/* From each source's description of its own method. Any other source may include a launch. */
static const BenchmarkMethod methods[] = {
    {"aiconfigurator", SAMPLE_MATMUL, .clock = CLOCK_BURST},
    {"aiconfigurator", SAMPLE_ATTENTION, .clock = CLOCK_BURST, .launch = true, .traffic = true},
    {"aiconfigurator-fp8-with-cast", SAMPLE_MATMUL, .clock = CLOCK_BURST, .launch = true, .traffic = true},
    {"azure-guide", SAMPLE_MATMUL, .launch = true, .padded = true},
    {"deepbench", SAMPLE_MATMUL, .launch = true, .padded = true},
    {"llmcompass", SAMPLE_MATMUL, .clock = CLOCK_RESTED, .launch = true},
    {"vidur", SAMPLE_MATMUL, .launch = false},
};

static const struct {
    const char *name;
    AttentionKernel kernel;
} attention_kernels[] = {
    {"flash-attention-1", ATTENTION_FLASH1}, {"flash-attention-2", ATTENTION_FLASH2},
    {"flash-attention-3", ATTENTION_FLASH3}, {"flash-attention-sglang", ATTENTION_FLASH2},
    {"trtllm-gen", ATTENTION_FLASH3},        {"cudnn", ATTENTION_FLASH3},
    {"cudnn-pytorch", ATTENTION_FLASH3},
};

static BenchmarkMethod method_of(const char *source, SampleKind kind) {
    for (int i = 0; i < COUNT_OF(methods); i++) {
        if (methods[i].kind == kind && strcmp(methods[i].source, source) == 0) {
            return methods[i];
        }
    }
    return (BenchmarkMethod){source, kind, .launch = kind != SAMPLE_MEMORY};
}

/* NULL, with a note, when the catalogue lacks it. */
static Device *find_device(Arena *arena, KernelData *data, const Node *row) {
    const char *name = record_text(row, "gpu");
    for (int i = 0; i < data->devices.count; i++) {
        if (names_equal(data->devices.items[i]->name, name)) {
            return data->devices.items[i];
        }
    }
    Device *device = ARENA_NEW(arena, Device, 1);
    Error error = {0};
    if (!device_load(arena, name, device, &error)) {
        strings_add(arena, &data->left_out, "'%s', which is not in the catalogue", name);
        return NULL;
    }
    device->name = name;
    ARRAY_PUSH(arena, &data->devices, device);
    return device;
}

static KernelSeries *find_series(Arena *arena, KernelData *data, Device *device, const char *source,
                                 SampleKind kind, const char *label) {
    for (int i = 0; i < data->series.count; i++) {
        KernelSeries *series = data->series.items[i];
        if (series->device == device && strcmp(series->source, source) == 0 &&
            strcmp(series->label, label) == 0) {
            return series;
        }
    }
    KernelSeries *series = ARENA_NEW(arena, KernelSeries, 1);
    *series =
        (KernelSeries){.label = label, .source = source, .device = device, .method = method_of(source, kind)};
    ARRAY_PUSH(arena, &data->series, series);
    return series;
}

static bool positive(const Node *row, const char *column, double *value, Error *error) {
    return record_number(row, column, value, error) &&
           (*value > 0 || tree_error(error, row, column, "expected a number above 0, but found %g", *value));
}

static bool read_precision(Arena *arena, const Node *row, Precision *precision, Error *error) {
    const char *name = record_text(row, "dtype");
    int index = names_find(name, precision_names, PRECISION_INT8);
    if (index < 0) {
        return tree_unknown(error, row, "dtype", "unknown type '%s'; %s", name,
                            names_suggest(arena, name, precision_names, PRECISION_INT8));
    }
    *precision = (Precision)index;
    return true;
}

static bool read_matmul(Arena *arena, KernelData *data, const Node *row, Device *device, Error *error) {
    KernelSample sample = {.id = record_text(row, "id")};
    MatmulShape *shape = &sample.matmul;
    if (!read_precision(arena, row, &shape->precision, error) ||
        !positive(row, "batch", &shape->batch, error) || !positive(row, "m", &shape->m, error) ||
        !positive(row, "n", &shape->n, error) || !positive(row, "k", &shape->k, error) ||
        !positive(row, "time_us", &sample.seconds, error)) {
        return false;
    }
    sample.seconds *= 1e-6;
    sample.series = find_series(arena, data, device, record_text(row, "source"), SAMPLE_MATMUL,
                                arena_format(arena, "matmul %s", precision_names[shape->precision]));
    if (sample.series->method.padded) {
        shape->n = ceil(shape->n / 16) * 16;
        shape->k = ceil(shape->k / 16) * 16;
    }
    sample.training = shape->batch > 1 || (shape->m >= 1024 && shape->n >= 512 && shape->k >= 512);
    ARRAY_PUSH(arena, &data->samples, sample);
    return true;
}

static bool read_attention(Arena *arena, KernelData *data, const Node *row, Device *device, Error *error) {
    KernelSample sample = {.id = record_text(row, "id")};
    AttentionShape *shape = &sample.attention;
    if (!read_precision(arena, row, &shape->precision, error) ||
        !positive(row, "batch", &shape->batch, error) || !positive(row, "heads", &shape->heads, error) ||
        !positive(row, "kv_heads", &shape->kv_heads, error) ||
        !positive(row, "seq_len", &shape->keys, error) ||
        !positive(row, "head_dim", &shape->head_dim, error) ||
        !positive(row, "time_us", &sample.seconds, error)) {
        return false;
    }
    const char *kernel = record_text(row, "kernel");
    for (int i = 0; i < COUNT_OF(attention_kernels); i++) {
        if (strcmp(attention_kernels[i].name, kernel) == 0) {
            shape->kernel = attention_kernels[i].kernel;
        }
    }
    if (shape->kernel == ATTENTION_UNFUSED) {
        strings_add(arena, &data->left_out, "%s attention in %s, which is not modelled", kernel,
                    precision_names[shape->precision]);
        return true;
    }
    shape->queries = shape->keys;
    shape->value_dim = shape->head_dim;
    shape->causal = strcmp(record_text(row, "causal"), "true") == 0;
    shape->backward = strcmp(record_text(row, "pass"), "bwd") == 0;
    sample.seconds *= 1e-6;
    sample.series = find_series(arena, data, device, record_text(row, "source"), SAMPLE_ATTENTION,
                                arena_format(arena, "flash%d %s%s", shape->kernel,
                                             shape->backward ? "backward" : "forward",
                                             shape->precision == PRECISION_FP8 ? " fp8" : ""));
    sample.training = shape->keys >= 1024;
    ARRAY_PUSH(arena, &data->samples, sample);
    return true;
}

static void add_best_rate(Arena *arena, KernelData *data, Device *device, double flops_per_s) {
    for (int i = 0; i < data->best_rates.count; i++) {
        BestRate *best = &data->best_rates.items[i];
        if (best->device == device) {
            best->reports++;
            best->flops_per_s += (flops_per_s - best->flops_per_s) / best->reports;
            return;
        }
    }
    ARRAY_PUSH(arena, &data->best_rates, (BestRate){device, flops_per_s, 1});
}

static bool read_peak(Arena *arena, KernelData *data, const Node *row, Device *device, Error *error) {
    const char *quantity = record_text(row, "quantity");
    double value = 0;
    if (!positive(row, "value", &value, error)) {
        return false;
    }
    if (strstr(quantity, "memory_bandwidth") == quantity) {
        ARRAY_PUSH(
            arena, &data->samples,
            (KernelSample){.id = quantity,
                           .series = find_series(arena, data, device, "peaks", SAMPLE_MEMORY, "bandwidth"),
                           .bytes = STREAMED_BYTES,
                           .seconds = STREAMED_BYTES / (value * 1e9),
                           .training = true});
    } else if (strcmp(quantity, "matmul_bf16_best") == 0) {
        add_best_rate(arena, data, device, value * 1e12);
    }
    return true;
}

bool kernel_data_load(Arena *arena, const char *reference_dir, KernelData *data, Error *error) {
    static const struct {
        const char *name;
        bool (*read)(Arena *, KernelData *, const Node *, Device *, Error *);
    } tables[] = {{"gemm", read_matmul}, {"attention", read_attention}, {"peaks", read_peak}};
    *data = (KernelData){0};
    for (int t = 0; t < COUNT_OF(tables); t++) {
        const Node *rows = NULL;
        const char *path = arena_format(arena, "%s/kernels/%s.csv", reference_dir, tables[t].name);
        if (!records_load_csv(arena, path, &rows, error)) {
            return false;
        }
        for (int i = 0; i < rows->children.count; i++) {
            const Node *row = rows->children.items[i];
            Device *device = find_device(arena, data, row);
            if (device && !tables[t].read(arena, data, row, device, error)) {
                return false;
            }
        }
    }
    return true;
}

static double clock_of(const KernelSample *sample) {
    const KernelSeries *series = sample->series;
    if (series->method.clock == CLOCK_BURST) {
        return 1 + series->clock_gain * series->burst_s / (series->burst_s + sample->seconds);
    }
    return 1 + series->clock_gain;
}

double kernel_sample_predict(const KernelSample *sample, const Efficiency *efficiency) {
    const KernelSeries *series = sample->series;
    Device device = *series->device;
    device.efficiency = *efficiency;
    device.efficiency.sustained_clock = clock_of(sample);
    if (series->method.kind == SAMPLE_MEMORY) {
        return memory_cost(&device, sample->bytes).seconds;
    }
    const AttentionShape *attention = &sample->attention;
    bool is_matmul = series->method.kind == SAMPLE_MATMUL;
    double extra_elements =
        is_matmul ? sample->matmul.batch * sample->matmul.m * sample->matmul.k
                  : 2 * attention->batch * attention->kv_heads * attention->keys * attention->head_dim;
    KernelCost kernel =
        is_matmul ? matmul_cost(&device, sample->matmul) : attention_cost(&device, *attention);
    return kernel.seconds + series->launch_s +
           extra_elements * series->extra_bytes_per_element /
               (device.memory_bytes_per_s * efficiency->memory);
}
