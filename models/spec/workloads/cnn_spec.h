/* A convolutional network, or any other stack of plain layers: the layer list as the user wrote it, and the
 * operations that it makes of one input. docs/vision.md describes the list. */
#ifndef MODELS_SPEC_WORKLOADS_CNN_SPEC_H
#define MODELS_SPEC_WORKLOADS_CNN_SPEC_H

#include "sim/document/keys.h"

/* Of one sample. A plain vector has a height and a width of 1. */
typedef struct {
    int channels, height, width;
} ImageShape;

typedef enum {
    CNN_CONVOLUTION,
    CNN_LINEAR,
    CNN_BATCH_NORM,
    CNN_LAYER_NORM,
    CNN_GROUP_NORM,
    CNN_ACTIVATION, /* one whose gradient follows from its output, as ReLU's does */
    CNN_SMOOTH_ACTIVATION,
    CNN_MAX_POOL,
    CNN_AVERAGE_POOL,
    CNN_UPSAMPLE,
    CNN_DROPOUT,
    CNN_SCALE,
    CNN_ADD,
    CNN_GATE,
    CNN_CONCAT,
    CNN_KINDS
} CnnKind;

/* Operation i makes tensor i + 1. Tensor 0 is the network's input. */
typedef struct {
    CnnKind kind;
    const char *name;
    const char *layer_name; /* set on the first operation of each copy of a top-level entry */
    IntList inputs;         /* tensors */
    ImageShape in, out;     /* `in` is the first input's */
    int kernel_height, kernel_width, stride, groups;
    bool bias;
} CnnOperation;

typedef struct {
    Origin origin;
    int channels;
    IntList image_size; /* one side, or height and width */
    int classes;
    const Node *layers, *blocks;
    ImageShape input;
    ARRAY(CnnOperation) operations;
} CnnSpec;

extern const KeyTable cnn_keys;

/* Fills in the defaults, and traces the input that the keys describe. */
bool cnn_complete(Arena *arena, CnnSpec *spec, Notes *notes, Error *error);
/* Sets `input` and `operations` from the layer list and `classes`. */
bool cnn_trace(Arena *arena, CnnSpec *spec, ImageShape input, Notes *notes, Error *error);

static inline double image_elements(ImageShape shape) {
    return (double)shape.channels * shape.height * shape.width;
}

double cnn_operation_parameters(const CnnOperation *operation);
double cnn_parameters(const CnnSpec *spec);
/* Of the convolutions and linear layers, for one sample. */
double cnn_forward_flops(const CnnSpec *spec);

#endif
