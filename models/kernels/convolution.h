/* What the kernels of an image network cost. convolution.yaml holds the constants, and docs/vision.md the
 * models that use them. */
#ifndef MODELS_KERNELS_CONVOLUTION_H
#define MODELS_KERNELS_CONVOLUTION_H

#include "models/kernels/cost.h"

#define CONVOLUTION_FILE "models/kernels/convolution.yaml"

/* convolution.c says what each one means. */
typedef struct {
    Origin origin;
    double tensor_time, fp32_time, winograd_gain;
    double transpose_traffic;
    double depthwise_traffic, depthwise_rate;
    double nchw_norm_traffic, nhwc_norm_traffic, pointwise_traffic, fused_traffic;
} ConvolutionTuning;

extern const KeyTable convolution_keys;

/* The constants of all stacks, under those of the named one. */
bool convolution_load(Arena *arena, const char *stack, ConvolutionTuning *tuning, Error *error);

typedef enum {
    CONVOLUTION_FORWARD,
    CONVOLUTION_INPUT_GRADIENT,
    CONVOLUTION_WEIGHT_GRADIENT
} ConvolutionPass;

typedef struct {
    double input_pixels, output_pixels; /* over the whole batch */
    double inputs, outputs;             /* channels, over all groups */
    double groups;
    int kernel_height, kernel_width, stride;
    Precision precision;
    bool channels_last;
} ConvolutionShape;

KernelCost convolution_cost(const Device *device, const ConvolutionTuning *tuning, ConvolutionShape shape,
                            ConvolutionPass pass);
/* Tensor cores read channels last, so one pass over channels-first tensors moves these bytes more. */
double convolution_transpose_bytes(const Device *device, const ConvolutionTuning *tuning,
                                   ConvolutionShape shape);

#endif
