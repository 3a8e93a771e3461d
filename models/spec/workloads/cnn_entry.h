/* One entry of a CNN's layer list, with its sizes worked out. */
#ifndef MODELS_SPEC_WORKLOADS_CNN_ENTRY_H
#define MODELS_SPEC_WORKLOADS_CNN_ENTRY_H

#include "sim/document/keys.h"

/* In the order in which an entry's keys decide its kind: {conv: 8, norm: batch} is a convolution. */
typedef enum {
    ENTRY_BLOCK,
    ENTRY_CONV,
    ENTRY_LINEAR,
    ENTRY_POOL,
    ENTRY_RESIDUAL,
    ENTRY_GATE,
    ENTRY_CONCAT,
    ENTRY_UPSAMPLE,
    ENTRY_DROPOUT,
    ENTRY_SCALE,
    ENTRY_NORM,
    ENTRY_ACTIVATION,
} CnnEntryKind;

/* Those from CNN_FIRST_SMOOTH_ACTIVATION on need their input for the backward pass. */
extern const char *const cnn_activation_names[];
#define CNN_FIRST_SMOOTH_ACTIVATION 5

/* A name that sizes may use. */
typedef struct {
    const char *name;
    int value;
    bool used;
} CnnSize;

typedef ARRAY(CnnSize) CnnSizes;

typedef struct {
    Origin origin;
    CnnEntryKind kind;
    const char *name; /* its kind's, or its block's */
    int outputs;      /* channels or features */
    IntList kernel, padding;
    int stride, dilation, groups, size, upsample, repeat;
    bool bias, scale;
    int pool, norm, activation; /* max, average; batch, layer, group; cnn_activation_names */
    double dropout;
    const Node *branches, *shortcut;
    CnnSizes arguments; /* of a block */
} CnnEntry;

/* `sizes` holds the names that are in reach; those that the entry uses are marked. */
bool cnn_entry_read(Arena *arena, const Node *node, const char *path, CnnSizes *sizes, CnnEntry *entry,
                    Error *error);

#endif
