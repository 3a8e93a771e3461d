/* Bytes and launches are those of PEFT 0.22 under autocast, as the Trainer runs it. */
#include "models/workloads/adapter.h"

#include "models/spec/weights.h"

static bool drops(const LayerBuilder *builder) {
    return builder->batch.backward && builder->job->training.lora_dropout > 0;
}

/* Its second product adds into the layer's result. Unsloth gives that up for dropout. */
static bool is_fused(const LayerBuilder *builder) {
    return builder->kernels->fused_pointwise ||
           (builder->job->stack.tuning.fused_adapters && !drops(builder));
}

/* Its input is cast to the adapter's fp32, or from the stream's, and to 16 bits for the product. */
static int input_casts(const LayerBuilder *builder) {
    if (is_fused(builder) || job_trained_bytes(builder->job) <= builder->element_bytes) {
        return 0;
    }
    return builder->wide_input ? 1 : 2;
}

double adapter_saved_bytes(const LayerBuilder *builder, bool shared) {
    /* Among 16-bit weights autocast may be off, and then the copy stays in fp32. */
    double bytes = input_casts(builder) > 0 && !builder->autocast ? 4 : builder->element_bytes;
    if (drops(builder)) {
        return bytes + 1;
    }
    return input_casts(builder) > 0 || !shared ? bytes : 0;
}

static void multiply(LayerBuilder *builder, const Adapter *adapter, double m, double n, double k,
                     bool transposed) {
    layer_matmul(builder, adapter->name,
                 (MatmulShape){adapter->copies, m, n, k, builder->precision, .transposed = transposed});
}

/* The casts and the dropout of its input, or of that input's gradient. */
static void prepare(LayerBuilder *builder, const Adapter *adapter) {
    int casts = input_casts(builder);
    double dropout_bytes = drops(builder) ? 1 + 2 * (casts > 0 ? 4 : builder->element_bytes) : 0;
    /* The step casts the two matrices only where all weights are in fp32. */
    int weight_casts = job_trained_bytes(builder->job) > builder->element_bytes &&
                               !job_casts_trained(builder->job) && !builder->job->software.compile
                           ? 2
                           : 0;
    layer_stream(builder, adapter->name,
                 adapter->copies * adapter->tokens * adapter->inputs * (6 * casts + dropout_bytes),
                 casts + drops(builder) + weight_casts);
}

void adapter_forward(LayerBuilder *builder, Adapter adapter) {
    double rank = builder->job->training.lora_rank;
    prepare(builder, &adapter);
    multiply(builder, &adapter, adapter.tokens, rank, adapter.inputs, false);
    multiply(builder, &adapter, adapter.tokens, adapter.outputs, rank, false);
    /* Its output is scaled, and added to the layer's. */
    double output_bytes = adapter.copies * adapter.tokens * adapter.outputs * builder->element_bytes;
    layer_stream(builder, adapter.name, output_bytes * (is_fused(builder) ? 1 : 5),
                 is_fused(builder) ? 1 : 2);
}

void adapter_backward(LayerBuilder *builder, Adapter adapter) {
    double rank = builder->job->training.lora_rank;
    multiply(builder, &adapter, adapter.tokens, rank, adapter.outputs, false);
    multiply(builder, &adapter, adapter.outputs, rank, adapter.tokens, true);
    multiply(builder, &adapter, adapter.tokens, adapter.inputs, rank, false);
    multiply(builder, &adapter, rank, adapter.inputs, adapter.tokens, true);
    prepare(builder, &adapter);
    /* The output's gradient is scaled, and the input's is added to the layer's. */
    double input_bytes = adapter.inputs * (builder->wide_input ? 4 : builder->element_bytes);
    double bytes =
        is_fused(builder) ? input_bytes : 3 * input_bytes + 2 * adapter.outputs * builder->element_bytes;
    layer_stream(builder, adapter.name, adapter.copies * adapter.tokens * bytes, is_fused(builder) ? 1 : 2);
}
