/* What the kernels of an image network cost. The stacks hold the constants, and docs/vision.md the
 * models that use them. */
#ifndef MODELS_KERNELS_CONVOLUTION_H
#define MODELS_KERNELS_CONVOLUTION_H

#include "models/kernels/cost.h"

/* convolution.c says what each one means. */
typedef struct {
    Origin origin;
    double tensor_time, fp32_time, winograd_gain, window_traffic;
    double transpose_traffic, cache_reuse;
    double depthwise_traffic, plain_depthwise_steps, depthwise_steps, odd_group_steps;
    double nchw_norm_traffic, nchw_norm_steps, nhwc_norm_traffic;
    double strided_steps, indexing_steps, fused_traffic;
    double autotuning_spread;
} ConvolutionTuning;

extern const KeyTable convolution_keys;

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
    int kernel_depth; /* of a 3D one; otherwise 0 or 1 */
    bool transposed;  /* each input pixel spreads over a window of the output */
} ConvolutionShape;

typedef struct {
    KernelCost product;
    KernelCost transposes; /* tensor cores read channels last; all 0 when nothing is turned */
} ConvolutionCost;

/* By the fastest method that the precision allows, as a library's autotuner would choose. */
ConvolutionCost convolution_cost(const Device *device, const ConvolutionTuning *tuning,
                                 ConvolutionShape shape, ConvolutionPass pass);

/* How a memory-bound kernel walks its tensors. */
typedef enum {
    ACCESS_FLAT,    /* in wide loads, from one end to the other */
    ACCESS_STRIDED, /* value by value in order, as when an operand is broadcast */
    ACCESS_INDEXED, /* value by value at places that it works out, as pooling does */
    ACCESS_NCHW_NORM,
    ACCESS_NHWC_NORM,
} Access;

typedef struct {
    Access access;
    double bytes, values; /* read and written, over all its passes */
    int launches;         /* with none, a neighbouring kernel moves the bytes */
    bool fused;           /* a compiler wrote it, and made any access flat */
} Streaming;

KernelCost streaming_cost(const Device *device, const ConvolutionTuning *tuning, Streaming traffic);

#endif
