#include "models/kernels/convolution.h"

#include <math.h>

#include "models/kernels/roofline.h"

#define VECTOR_BYTES 16 /* tensor cores load channels in vectors of this size */
#define NARROWEST_GROUP 32
#define SCALAR_LANES 64 /* of a compute unit */
#define FASTEST_CLOCK_HZ 2.8e9

#define NUMBER(field, low, high, text)                                                                       \
    { KEY(#field, KEY_NUMBER, ConvolutionTuning, field), .minimum = (low), .maximum = (high), .help = (text) }

static const Key rows[] = {
    NUMBER(tensor_time, 0.5, 4,
           "A convolution's arithmetic time on tensor cores, over that of the same matrix product."),
    NUMBER(fp32_time, 0.5, 4, "The same without tensor cores."),
    NUMBER(winograd_gain, 1, 4, "How much faster Winograd's method makes a 3×3 convolution in plain fp32."),
    NUMBER(window_traffic, 0.001, 1,
           "What reading a value again for another window costs, over reading it from memory."),
    NUMBER(transpose_traffic, 0.1, 4,
           "The traffic of turning NCHW tensors for the tensor cores, over one read and one write of each."),
    NUMBER(cache_reuse, 0, 0.8,
           "The share of a small kernel's traffic that the L2 cache keeps from the kernel before."),
    NUMBER(depthwise_traffic, 1, 10, "A depthwise convolution's traffic, over the size of its tensors."),
    NUMBER(depthwise_steps, 1, 100, "Instructions for each of its multiply-adds."),
    NUMBER(plain_depthwise_steps, 1, 100, "The same on 32-bit NCHW tensors, which get no tuned kernel."),
    NUMBER(odd_group_steps, 0.1, 100,
           "Instructions for each multiply-add of an NHWC convolution in narrow groups that have no tuned "
           "kernel."),
    NUMBER(nchw_norm_traffic, 0.5, 5, "An NCHW batch norm's traffic, over that of its eight passes."),
    NUMBER(nchw_norm_steps, 1, 200, "Instructions for each value of each of those passes."),
    NUMBER(nhwc_norm_traffic, 0.5, 5, "An NHWC batch norm's traffic, over that of its eight passes."),
    NUMBER(strided_steps, 1, 200,
           "Instructions for each value of a captured model's broadcasts, slices and joins."),
    NUMBER(indexing_steps, 1, 200,
           "Instructions for each value that a pooling, permuting or summing kernel reads or writes."),
    NUMBER(fused_traffic, 0.2, 5,
           "The traffic of memory-bound kernels under software.compile, over that of the passes left."),
    NUMBER(autotuning_spread, 0, 0.2,
           "The standard deviation of a CNN's time between GPUs that each choose their own kernels, as a "
           "share."),
};
const KeyTable convolution_keys = KEY_TABLE(ConvolutionTuning, rows);

static bool is_depthwise(const ConvolutionShape *shape) {
    return shape->groups > 1 && shape->groups == shape->inputs;
}

/* cuDNN's channels-last kernels take narrow groups only in widths that are powers of two. */
static bool has_odd_groups(const ConvolutionShape *shape) {
    double width = shape->inputs / shape->groups;
    return shape->channels_last && shape->groups > 1 && width < 2 * NARROWEST_GROUP &&
           exp2(round(log2(width))) != width;
}

/* Whether the device has faster units for this type than for fp32. */
static bool uses_tensor_cores(const Device *device, Precision precision) {
    return executed_precision(device, precision) != PRECISION_FP32 &&
           datasheet_flops_per_s(device, precision) > 0;
}

static double window(const ConvolutionShape *shape) {
    return fmax(1, shape->kernel_depth) * shape->kernel_height * shape->kernel_width;
}

static double tensor_bytes(const ConvolutionShape *shape) {
    return (shape->input_pixels * shape->inputs + shape->output_pixels * shape->outputs) *
           element_bytes(shape->precision);
}

/* Designs with twice the usual fp32 lanes have no more for integers and addresses. A clock that no GPU
 * reaches gives them away; a device described by its datasheet is built like one. */
static double steps_per_s(const Device *device, SustainedRates rates) {
    double multiply_adds_per_s = datasheet_flops_per_s(device, PRECISION_FP32) / 2;
    bool doubled = device->custom ||
                   multiply_adds_per_s / fmax(1, device->compute_units) / SCALAR_LANES > FASTEST_CLOCK_HZ;
    return multiply_adds_per_s * rates.clock / (doubled ? 2 : 1);
}

/* What a kernel saves tends to a share of its bytes when they fit the cache, and else of the cache. */
static double uncached_bytes(const Device *device, const ConvolutionTuning *tuning, double bytes) {
    return bytes * (1 - tuning->cache_reuse * device->cache_bytes / fmax(1, bytes + device->cache_bytes));
}

/* A kernel that streams `bytes`, and spends `steps` scalar instructions on finding and using them. */
static KernelCost image_stream_cost(const Device *device, const ConvolutionTuning *tuning, double bytes,
                                    double steps) {
    SustainedRates rates = sustained_rates(device);
    KernelCost work = memory_cost(device, bytes);
    work.bytes = uncached_bytes(device, tuning, bytes);
    work.seconds = steps / steps_per_s(device, rates);
    return roofline_join(device, rates, work);
}

KernelCost streaming_cost(const Device *device, const ConvolutionTuning *tuning, Streaming traffic) {
    const struct {
        double traffic, steps;
    } eager[] = {
        [ACCESS_FLAT] = {1, 0},
        [ACCESS_STRIDED] = {1, traffic.values * tuning->strided_steps},
        [ACCESS_INDEXED] = {1, traffic.values * tuning->indexing_steps},
        [ACCESS_NCHW_NORM] = {tuning->nchw_norm_traffic, traffic.values * tuning->nchw_norm_steps},
        [ACCESS_NHWC_NORM] = {tuning->nhwc_norm_traffic, 0},
    };
    KernelCost cost = traffic.fused
                          ? image_stream_cost(device, tuning, traffic.bytes * tuning->fused_traffic, 0)
                          : image_stream_cost(device, tuning, traffic.bytes * eager[traffic.access].traffic,
                                              eager[traffic.access].steps);
    double memory_s = cost.memory_bound * cost.seconds;
    cost.seconds += (traffic.launches - 1) * device->efficiency.kernel_floor_s;
    cost.memory_bound = memory_s < cost.seconds ? memory_s / cost.seconds : 1;
    return cost;
}

/* The product that the pass amounts to when each window is laid out as a row. */
static MatmulShape implicit_product(const ConvolutionShape *shape, ConvolutionPass pass, bool tensor_cores) {
    double vector = tensor_cores ? VECTOR_BYTES / element_bytes(shape->precision) : 1;
    /* Narrow groups are multiplied side by side, as one wider group that is mostly zeros. */
    double merged = fmin(shape->groups, ceil(NARROWEST_GROUP * shape->groups / shape->outputs));
    double inputs = ceil(shape->inputs / shape->groups * merged / vector) * vector;
    double outputs = ceil(shape->outputs / shape->groups * merged / vector) * vector;
    MatmulShape product = {ceil(shape->groups / merged), shape->output_pixels, outputs,
                           inputs * window(shape), .precision = shape->precision};
    if (pass == CONVOLUTION_INPUT_GRADIENT) {
        product.n = inputs;
        product.k = outputs * window(shape);
    } else if (pass == CONVOLUTION_WEIGHT_GRADIENT) {
        product.m = outputs;
        product.n = inputs * window(shape);
        product.k = shape->output_pixels;
        product.transposed = true;
    }
    return product;
}

static double weights(const ConvolutionShape *shape) {
    return window(shape) * shape->inputs / shape->groups * shape->outputs;
}

static ConvolutionCost dense_cost(const Device *device, const ConvolutionTuning *tuning,
                                  const ConvolutionShape *shape, ConvolutionPass pass) {
    SustainedRates rates = sustained_rates(device);
    bool tensor_cores = uses_tensor_cores(device, shape->precision);
    KernelCost work = matmul_arithmetic(device, rates, implicit_product(shape, pass, tensor_cores));
    work.seconds *= tensor_cores ? tuning->tensor_time : tuning->fp32_time;
    /* Winograd's transforms pay off only when many channels share them. */
    bool wide = shape->groups == 1 && fmin(shape->inputs, shape->outputs) >= NARROWEST_GROUP;
    if (!tensor_cores && wide && shape->kernel_height == 3 && window(shape) == 9 && shape->stride == 1) {
        work.seconds /= tuning->winograd_gain;
    }
    double reread = fmax(0, window(shape) * shape->output_pixels - shape->input_pixels) * shape->inputs;
    work.bytes = tensor_bytes(shape) +
                 (weights(shape) + reread * tuning->window_traffic) * element_bytes(shape->precision);
    work.bytes = uncached_bytes(device, tuning, work.bytes);
    ConvolutionCost cost = {.product = roofline_join(device, rates, work)};
    if (tensor_cores && !shape->channels_last) {
        cost.transposes =
            image_stream_cost(device, tuning, 2 * tensor_bytes(shape) * tuning->transpose_traffic, 0);
    }
    return cost;
}

ConvolutionCost convolution_cost(const Device *device, const ConvolutionTuning *tuning,
                                 ConvolutionShape shape, ConvolutionPass pass) {
    if (shape.transposed) { /* it is an ordinary convolution's input gradient, and the other way round */
        ConvolutionShape own = shape;
        shape.input_pixels = own.output_pixels;
        shape.output_pixels = own.input_pixels;
        shape.inputs = own.outputs;
        shape.outputs = own.inputs;
        pass =
            pass == CONVOLUTION_WEIGHT_GRADIENT ? pass : (ConvolutionPass)(CONVOLUTION_INPUT_GRADIENT - pass);
    }
    double multiply_adds = shape.output_pixels * weights(&shape);
    ConvolutionCost cost = {0};
    if (is_depthwise(&shape)) {
        bool tuned = shape.channels_last || element_bytes(shape.precision) < 4;
        double steps = tuned ? tuning->depthwise_steps : tuning->plain_depthwise_steps;
        cost.product = image_stream_cost(device, tuning, tensor_bytes(&shape) * tuning->depthwise_traffic,
                                         multiply_adds * steps);
    } else if (has_odd_groups(&shape)) {
        cost.product =
            image_stream_cost(device, tuning, tensor_bytes(&shape), multiply_adds * tuning->odd_group_steps);
    } else {
        cost = dense_cost(device, tuning, &shape, pass);
        if (shape.precision == PRECISION_TF32) {
            shape.precision = PRECISION_FP32;
            ConvolutionCost plain = dense_cost(device, tuning, &shape, pass);
            cost = plain.product.seconds < cost.product.seconds + cost.transposes.seconds ? plain : cost;
        }
    }
    cost.product.flops = 2 * multiply_adds;
    return cost;
}
