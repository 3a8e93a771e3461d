/* What rigsim.capture recorded of a PyTorch module: shapes and bytes, and no costs. docs/capture.md describes
 * the file, and analysis/python/rigsim/capture/ writes it. */
#ifndef MODELS_SPEC_CAPTURED_RECORDING_H
#define MODELS_SPEC_CAPTURED_RECORDING_H

#include "sim/base/arena.h"

#define RECORDING_FORMAT "rigsim-captured-model"
#define RECORDING_VERSION 1
#define RECORDING_LIMIT_BYTES (32 << 20)
#define RECORDING_LIMIT_LAYERS 4096
#define RECORDING_LIMIT_OPERATORS 500000 /* in one pass, forward and backward */
#define RECORDING_LIMIT_NUMBER 1e15

/* A size that follows the batch: a + b × batch + c × batch². No term is negative. */
typedef struct {
    double terms[3];
} Amount;

static inline double amount_at(Amount amount, double batch) {
    return amount.terms[0] + batch * (amount.terms[1] + batch * amount.terms[2]);
}

typedef enum {
    RECORDED_LINEAR, /* a matrix product with a weight */
    RECORDED_MATMUL,
    RECORDED_CONVOLUTION,
    RECORDED_ATTENTION,
    RECORDED_SYNC, /* the host reads a value */
    /* The rest are memory-bound. */
    RECORDED_ELEMENTWISE, /* over operands that lie in the same order */
    RECORDED_STRIDED,     /* over operands that are broadcast, sliced or joined */
    RECORDED_INDEXED,     /* pooling, resampling, padding, gathering and copying into another order */
    RECORDED_REDUCTION,
    RECORDED_BATCH_NORM,
    RECORDED_GROUP_NORM,
    RECORDED_LAYER_NORM,
    RECORDED_SOFTMAX,
    RECORDED_UNKNOWN,
    RECORDED_KINDS
} RecordedKind;

/* The places of each kind's sizes. A width is the bytes of one value, and a flag is 0 or 1. */
enum {
    MATMUL_WIDTH,
    MATMUL_BATCH,
    MATMUL_M,
    MATMUL_N,
    MATMUL_K,
    MATMUL_TRANSPOSED,
    MATMUL_SIZES
};
enum {
    CONV_WIDTH,
    CONV_PASS,
    CONV_INPUT_PIXELS,
    CONV_OUTPUT_PIXELS,
    CONV_INPUTS,
    CONV_OUTPUTS,
    CONV_GROUPS,
    CONV_KERNEL_DEPTH,
    CONV_KERNEL_HEIGHT,
    CONV_KERNEL_WIDTH,
    CONV_STRIDE,
    CONV_TRANSPOSED,
    CONV_CHANNELS_LAST,
    CONV_SIZES
};
enum {
    ATTEND_WIDTH,
    ATTEND_BATCH,
    ATTEND_HEADS,
    ATTEND_KV_HEADS,
    ATTEND_QUERIES,
    ATTEND_KEYS,
    ATTEND_HEAD_DIM,
    ATTEND_VALUE_DIM,
    ATTEND_CAUSAL,
    ATTEND_DROPOUT,
    ATTEND_MASKED,
    ATTEND_SIZES
};
enum {
    TRAFFIC_BYTES,       /* of its operands and results, each once */
    TRAFFIC_FUSED_BYTES, /* what is left of those when it is fused with its neighbours */
    TRAFFIC_VALUES,      /* in those tensors */
    TRAFFIC_ROWS,        /* runs of adjacent values that a norm or softmax treats together */
    TRAFFIC_SIZES
};

typedef struct {
    RecordedKind kind;
    const char *name; /* PyTorch's */
    const Amount *sizes;
    int size_count;
} RecordedOperator;

typedef struct {
    const RecordedOperator *what;
    const char *label; /* with its module's name */
} RecordedCall;

typedef ARRAY(RecordedCall) RecordedCalls;

/* One node of autograd's graph. */
typedef struct {
    Amount times; /* more than 1 where the module loops over its samples */
    Amount saved_bytes, fused_saved_bytes;
    RecordedCalls forward, backward;
} RecordedStep;

typedef struct {
    const char *name;
    bool looked_up; /* its weights are an embedding's */
    double trained, frozen_bytes;
    double largest_tensor; /* in parameters */
    int trained_tensors, frozen_tensors;
    Amount checkpoint_bytes;              /* 0 for a layer that is never recomputed */
    Amount forward_bytes, backward_bytes; /* the most that it holds beyond all that it saves */
    ARRAY(RecordedStep) steps;
    int calls;
} RecordedLayer;

/* PyTorch runs other operators, and saves other tensors, in each of these. */
typedef enum {
    MODE_FP32,
    MODE_AUTOCAST, /* fp32 weights, and 16-bit products */
    MODE_HALF,     /* 16-bit weights */
    MODE_COUNT
} RecordingMode;

/* With no layers when the module does not run in that mode. */
typedef struct {
    ARRAY(RecordedLayer) layers; /* the distinct ones */
    ARRAY(int) order;
} RecordedPass;

typedef struct {
    const char *name;
    const char *inputs;                    /* one sample's, for people */
    int batch;                             /* of the example inputs */
    int image_height, image_width, tokens; /* of the first input; 0 when it is not of that kind */
    double input_values;                   /* in one sample */
    double parameters;
    RecordingMode own_mode; /* that leaves the module's weights as they came */
    Strings unknown;        /* the names of the RECORDED_UNKNOWN operators */
    RecordedPass passes[MODE_COUNT];
    /* Counted when it is read. FLOPs are for one sample, and attention's are those without a mask. */
    double forward_flops, backward_flops, convolution_flops;
    bool attends, has_blocks, has_frozen;
} Recording;

extern const char *const recording_mode_names[MODE_COUNT];

/* `file` only names the text in errors. */
bool recording_parse(Arena *arena, const char *file, const char *text, Recording *recording, Error *error);
/* Only the name, the parameters and the sample, of a text exactly as rigsim.capture wrote it. */
bool recording_parse_head(Arena *arena, const char *file, const char *text, Recording *recording,
                          Error *error);
/* Fills in what is counted. */
void recording_count(Recording *recording);

#endif
