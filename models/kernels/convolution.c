#include "models/kernels/convolution.h"

#include <math.h>

#include "models/kernels/roofline.h"

#define VECTOR_BYTES 16 /* tensor cores load channels in vectors of this size */
#define NARROWEST_GROUP 32

extern const EmbeddedFiles models_files;

#define NUMBER(field, low, high, text)                                                                       \
    { KEY(#field, KEY_NUMBER, ConvolutionTuning, field), .minimum = (low), .maximum = (high), .help = (text) }

static const Key rows[] = {
    NUMBER(tensor_time, 0.5, 4,
           "A convolution's arithmetic time on tensor cores, over that of the same matrix product."),
    NUMBER(fp32_time, 0.5, 4, "The same without tensor cores."),
    NUMBER(winograd_gain, 1, 4, "How much faster Winograd's method makes a 3×3 convolution in plain fp32."),
    NUMBER(transpose_traffic, 0, 4,
           "The traffic of turning NCHW tensors for the tensor cores, over one read and one write of each."),
    NUMBER(depthwise_traffic, 1, 10, "A depthwise convolution's traffic, over the size of its tensors."),
    NUMBER(depthwise_rate, 0.01, 1, "The share of the fp32 rate that a depthwise convolution reaches."),
    NUMBER(nchw_norm_traffic, 0.5, 5, "An NCHW batch norm's traffic, over that of its eight passes."),
    NUMBER(nhwc_norm_traffic, 0.5, 5, "The same in NHWC."),
    NUMBER(pointwise_traffic, 0.5, 5,
           "The traffic of an image network's other memory-bound kernels, over the size of their tensors."),
    NUMBER(fused_traffic, 0.2, 5, "Replaces the three above under software.compile."),
};
const KeyTable convolution_keys = KEY_TABLE(ConvolutionTuning, rows);

bool convolution_load(Arena *arena, const char *stack, ConvolutionTuning *tuning, Error *error) {
    const Node *file = NULL;
    return tree_load_embedded(arena, &models_files, CONVOLUTION_FILE, &file, error) &&
           keys_read(arena, &convolution_keys, tree_get(file, "all"), "all", tuning, error) &&
           keys_read(arena, &convolution_keys, tree_get(file, stack), stack, tuning, error);
}

static bool is_depthwise(const ConvolutionShape *shape) {
    return shape->groups > 1 && shape->groups == shape->inputs;
}

/* Whether the device has faster units for this type than for fp32. */
static bool uses_tensor_cores(const Device *device, Precision precision) {
    return executed_precision(device, precision) != PRECISION_FP32 &&
           datasheet_flops_per_s(device, precision) > 0;
}

static double window(const ConvolutionShape *shape) {
    return (double)shape->kernel_height * shape->kernel_width;
}

static double tensor_bytes(const ConvolutionShape *shape) {
    return (shape->input_pixels * shape->inputs + shape->output_pixels * shape->outputs) *
           element_bytes(shape->precision);
}

double convolution_transpose_bytes(const Device *device, const ConvolutionTuning *tuning,
                                   ConvolutionShape shape) {
    bool turned = !shape.channels_last && !is_depthwise(&shape) && uses_tensor_cores(device, shape.precision);
    return turned ? 2 * tensor_bytes(&shape) * tuning->transpose_traffic : 0;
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

KernelCost convolution_cost(const Device *device, const ConvolutionTuning *tuning, ConvolutionShape shape,
                            ConvolutionPass pass) {
    SustainedRates rates = sustained_rates(device);
    double weights = window(&shape) * shape.inputs / shape.groups * shape.outputs;
    KernelCost work = {.flops = 2 * shape.output_pixels * weights,
                       .bytes = tensor_bytes(&shape) + weights * element_bytes(shape.precision)};
    if (is_depthwise(&shape)) {
        double flops_per_s = datasheet_flops_per_s(device, PRECISION_FP32) * rates.clock;
        work.seconds = work.flops / (flops_per_s * tuning->depthwise_rate);
        work.bytes *= tuning->depthwise_traffic;
        work.occupancy = memory_cost(device, work.bytes).occupancy;
        return roofline_join(device, rates, work);
    }
    bool tensor_cores = uses_tensor_cores(device, shape.precision);
    KernelCost arithmetic = matmul_arithmetic(device, rates, implicit_product(&shape, pass, tensor_cores));
    work.seconds = arithmetic.seconds * (tensor_cores ? tuning->tensor_time : tuning->fp32_time);
    work.occupancy = arithmetic.occupancy;
    if (!tensor_cores && shape.kernel_height == 3 && shape.kernel_width == 3 && shape.stride == 1) {
        work.seconds /= tuning->winograd_gain;
    }
    return roofline_join(device, rates, work);
}
