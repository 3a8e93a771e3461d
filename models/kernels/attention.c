/* Fused attention: each compute unit takes a block of one head's queries and walks over the keys
 * that the block can see. The backward pass walks the same scores and recomputes them. */
#include <math.h>

#include "models/kernels/roofline.h"

#define BLOCK 128.0          /* tokens along each edge of a block of scores */
#define REFERENCE_HEAD 128.0 /* the head size at which the profile's rates hold */
#define HEAD_STEP 32.0       /* kernels exist for multiples of this head size */

AttentionKernel attention_newest(const Device *device) {
    return (AttentionKernel)device->efficiency.attention_generation;
}

static AttentionKernel executed_kernel(const Device *device, AttentionKernel wanted) {
    AttentionKernel kernel = wanted < attention_newest(device) ? wanted : attention_newest(device);
    return kernel == ATTENTION_UNFUSED ? ATTENTION_FLASH1 : kernel;
}

bool attention_takes_fp8(const Device *device, AttentionKernel kernel) {
    return executed_kernel(device, kernel) == ATTENTION_FLASH3 && device->flops.per_s[PRECISION_FP8] > 0;
}

static const FlashEfficiency *flash_efficiency(const Efficiency *efficiency, AttentionKernel kernel) {
    if (kernel == ATTENTION_FLASH1) {
        return &efficiency->flash1;
    }
    return kernel == ATTENTION_FLASH2 ? &efficiency->flash2 : &efficiency->flash3;
}

/* The first generation has kernels only for powers of two. */
static double padded_head(AttentionKernel kernel, double size) {
    double steps = ceil(size / HEAD_STEP);
    return HEAD_STEP * (kernel == ATTENTION_FLASH1 ? exp2(ceil(log2(steps))) : steps);
}

/* Forward there is one product over each of the two sizes; backward three and two. */
static double flops_per_score(double head_dim, double value_dim, bool backward) {
    return 2 * (backward ? 3 * head_dim + 2 * value_dim : head_dim + value_dim);
}

static double most_keys_seen(const AttentionShape *shape) {
    return shape->window > 0 ? fmin(shape->window, shape->keys) : shape->keys;
}

/* Under a causal mask the queries are the last tokens, and each sees one key more than the one
 * before it, until the window is full. */
static double mean_keys_seen(const AttentionShape *shape) {
    double most = most_keys_seen(shape);
    if (!shape->causal) {
        return most;
    }
    double first = fmin(most, fmax(0, shape->keys - shape->queries));
    double growing = most - first;
    return most - growing * growing / (2 * fmin(shape->queries, shape->keys));
}

/* The softmax stays in fp32, so fp8 gains less than its datasheet says. */
static double peak_flops_per_s(const Device *device, const AttentionShape *shape) {
    if (shape->precision != PRECISION_FP8) {
        return datasheet_flops_per_s(device, shape->precision);
    }
    const Efficiency *efficiency = &device->efficiency;
    return datasheet_flops_per_s(device, PRECISION_BF16) *
           (shape->backward ? efficiency->fp8_attention_backward : efficiency->fp8_attention_forward);
}

/* The time of one score on one compute unit. */
static double score_seconds(const Device *device, const AttentionShape *shape, AttentionKernel kernel,
                            double clock) {
    const FlashEfficiency *flash = flash_efficiency(&device->efficiency, kernel);
    double flops_per_s =
        peak_flops_per_s(device, shape) * clock * (shape->backward ? flash->backward : flash->forward);
    double reference_flops = flops_per_score(REFERENCE_HEAD, REFERENCE_HEAD, shape->backward);
    double size = flops_per_score(padded_head(kernel, shape->head_dim), padded_head(kernel, shape->value_dim),
                                  shape->backward) /
                  reference_flops;
    /* Larger heads spread the softmax thinner but need smaller blocks, and gain nothing. */
    double relative = fmax(size, flash->softmax_share + (1 - flash->softmax_share) * size);
    if (shape->dropout) {
        /* Both passes draw the same random numbers, beside 2.5 times the arithmetic going backward. */
        relative += flash->dropout_cost / (shape->backward ? 2.5 : 1);
    }
    return relative * reference_flops * fmax(1, device->compute_units) / flops_per_s;
}

KernelCost attention_cost(const Device *device, AttentionShape shape) {
    if (shape.batch <= 0 || shape.heads <= 0 || shape.queries <= 0 || shape.keys <= 0 ||
        shape.head_dim <= 0) {
        return memory_cost(device, 0);
    }
    shape.kv_heads = shape.kv_heads > 0 ? shape.kv_heads : shape.heads;
    shape.value_dim = shape.value_dim > 0 ? shape.value_dim : shape.head_dim;
    AttentionKernel kernel = executed_kernel(device, shape.kernel);
    bool fp8 = shape.precision == PRECISION_FP8 && attention_takes_fp8(device, kernel);
    if (element_bytes(shape.precision) < 2 && !fp8) {
        shape.precision = PRECISION_BF16;
    }
    SustainedRates rates = sustained_rates(device);
    double key_s = BLOCK * score_seconds(device, &shape, kernel, rates.clock);

    /* Blocks that a mask cuts through are computed whole: half a block more at each edge. */
    double all_keys = ceil(shape.keys / BLOCK) * BLOCK;
    double most = most_keys_seen(&shape);
    double mean = mean_keys_seen(&shape);
    double edges = (shape.causal ? BLOCK / 2 : 0) + (most < shape.keys ? BLOCK / 2 : all_keys - shape.keys);
    double setup = flash_efficiency(&device->efficiency, kernel)->setup_keys / (shape.backward ? 2.5 : 1);
    double mean_block_s = (fmin(all_keys, mean + edges) + setup) * key_s;
    double longest_block_s = (fmin(all_keys, most + edges) + setup) * key_s;

    double blocks = shape.batch * shape.heads * ceil(shape.queries / BLOCK);
    double busy_s = blocks * mean_block_s / fmax(1, device->compute_units);
    double seconds = fmax(longest_block_s, busy_s + device->efficiency.attention_tail * longest_block_s);

    double query_elements = shape.batch * shape.heads * shape.queries;
    double key_elements = shape.batch * shape.kv_heads * shape.keys;
    double tensor_bytes =
        (query_elements + key_elements) * (shape.head_dim + shape.value_dim) * element_bytes(shape.precision);
    KernelCost cost = roofline_join(
        device, rates,
        (KernelCost){
            .seconds = seconds,
            .flops = query_elements * mean * flops_per_score(shape.head_dim, shape.value_dim, shape.backward),
            .bytes = shape.backward ? 2 * tensor_bytes : tensor_bytes,
            .occupancy = busy_s / seconds,
        });
    if (!shape.backward) {
        return cost;
    }

    /* One pass before reads the output and its gradient and clears an fp32 gradient of the queries,
     * and one after reads that and writes it in the working type. */
    double working_bytes = element_bytes(shape.precision);
    KernelCost passes = memory_cost(device, query_elements * (2 * shape.value_dim * working_bytes +
                                                              shape.head_dim * (8 + working_bytes)));
    double waiting_s = cost.memory_bound * cost.seconds + passes.memory_bound * passes.seconds;
    cost.seconds += passes.seconds + device->efficiency.kernel_floor_s;
    cost.bytes += passes.bytes;
    cost.memory_bound = waiting_s / cost.seconds;
    return cost;
}
