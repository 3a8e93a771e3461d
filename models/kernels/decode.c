#include "models/kernels/decode.h"

#include <math.h>

#include "models/kernels/roofline.h"

#define MOST_VECTOR_ROWS 8 /* up to here a product may be dot products, which pad nothing to a tile */
#define MATRIX_ROWS 16     /* that a tensor core multiplies at least */
#define LONG_CACHE 1e6     /* tokens, beside which a kernel's floor is nothing */
/* Of the datasheet's rate, in kernels that do more than multiply. */
#define VECTOR_SHARE 0.5
#define DECODE_ATTENTION_SHARE 0.6

static SustainedRates streaming_rates(const Device *device, double unit_bytes_per_s) {
    SustainedRates rates = sustained_rates(device);
    double knee = device->efficiency.knee;
    double issued_bytes_per_s = fmax(1, device->compute_units) * unit_bytes_per_s;
    rates.bytes_per_s /= pow(1 + pow(rates.bytes_per_s / issued_bytes_per_s, knee), 1 / knee);
    return rates;
}

static double vector_s(const Device *device, SustainedRates rates, double flops) {
    return flops / (datasheet_flops_per_s(device, PRECISION_FP32) * rates.clock * VECTOR_SHARE);
}

KernelCost stored_matmul_cost(const Device *device, MatmulShape shape, const StoredWeights *weights) {
    if (shape.batch <= 0 || shape.m <= 0 || shape.n <= 0 || shape.k <= 0) {
        return memory_cost(device, 0);
    }
    bool thin = shape.m <= MOST_VECTOR_ROWS;
    SustainedRates rates =
        thin ? streaming_rates(device, weights->unit_bytes_per_s) : sustained_rates(device);
    KernelCost work = matmul_arithmetic(device, rates, shape);
    double count = shape.batch * shape.n * shape.k;
    work.bytes += count * (weights->bytes - element_bytes(shape.precision));
    work.seconds *= weights->arithmetic_time;
    if (thin) {
        work.seconds = fmin(work.seconds, vector_s(device, rates, work.flops));
    }
    double unpacked_bytes = thin ? 0 : count * weights->unpacking_bytes;
    double unpacking_s = unpacked_bytes / rates.bytes_per_s;
    rates.bytes_per_s /= weights->memory_time;
    KernelCost cost = roofline_join(device, rates, work);
    cost.memory_bound = (cost.memory_bound * cost.seconds + unpacking_s) / (cost.seconds + unpacking_s);
    cost.seconds += unpacking_s;
    cost.bytes += unpacked_bytes;
    return cost;
}

KernelCost decode_attention_cost(const Device *device, DecodeAttention shape) {
    SustainedRates rates = streaming_rates(device, shape.unit_bytes_per_s);
    double row_flops = LONG_CACHE * 2 * (shape.head_dim + shape.value_dim);
    /* The queries that share a key are the rows of one product. */
    double rows = shape.kv_heads * ceil(shape.heads / shape.kv_heads / MATRIX_ROWS) * MATRIX_ROWS;
    double matrix_s = rows * row_flops /
                      (datasheet_flops_per_s(device, PRECISION_FP16) * rates.clock * DECODE_ATTENTION_SHARE);
    KernelCost cost =
        roofline_join(device, rates,
                      (KernelCost){
                          .seconds = fmin(matrix_s, vector_s(device, rates, shape.heads * row_flops)),
                          .flops = shape.heads * row_flops,
                          .bytes = LONG_CACHE * shape.key_bytes,
                          .occupancy = 1,
                      });
    cost.seconds = (cost.seconds - device->efficiency.kernel_floor_s) / LONG_CACHE;
    cost.flops /= LONG_CACHE;
    cost.bytes /= LONG_CACHE;
    return cost;
}
