/* The `model` key: a zoo name, a Hugging Face config or a mapping. */
#ifndef MODELS_SPEC_WORKLOADS_MODEL_H
#define MODELS_SPEC_WORKLOADS_MODEL_H

#include "models/spec/captured/captured_spec.h"
#include "models/spec/workloads/cnn_spec.h"
#include "models/spec/workloads/mlp_spec.h"
#include "models/spec/workloads/transformer_spec.h"

typedef enum {
    MODEL_TRANSFORMER,
    MODEL_CNN,
    MODEL_MLP,
    MODEL_CAPTURED
} ModelType;

typedef struct {
    ModelType type;
    const char *name; /* a label only */
    TransformerSpec transformer;
    CnnSpec cnn; /* also what an MLP amounts to */
    MlpSpec mlp;
    CapturedSpec captured;
} Model;

/* What a type of model is read into, and so which builder in models/workloads makes its layers. */
typedef enum {
    FORM_TRANSFORMER, /* Model.transformer */
    FORM_OPERATIONS,  /* the list in Model.cnn */
    FORM_CAPTURED,    /* the recording in Model.captured */
} ModelForm;

/* Ask these, not the type. */
typedef struct {
    ModelForm form;
    bool takes_images;
    bool takes_sequences; /* of training.seq_len tokens, which are text or observations */
    bool takes_text;
    bool needs_environment; /* it is a policy and nothing else */
    bool attends;           /* software.attention matters */
    bool convolves;         /* software.layout and the convolution constants matter */
    bool splittable;        /* the stacks' tensor, context and pipeline parallelism are written for it */
    bool adaptable;         /* by LoRA */
} ModelTraits;

ModelTraits model_traits(const Model *model);

/* A name or a path (relative to the file that gives it) as the mapping that means the same, so that keys
 * can be set beneath it. A mapping stays as it is. */
bool model_expand(Arena *arena, const Node *node, const Node **mapping, Notes *notes, Error *error);
/* The same, with the keys of its `base` merged in. */
bool model_flatten(Arena *arena, const Node *node, const Node **mapping, Notes *notes, Error *error);
bool model_read(Arena *arena, const Node *node, Model *model, Notes *notes, Error *error);
/* A mapping that model_read turns into an equal model. */
const Node *model_write(Arena *arena, const Model *model);
double model_parameters(const Model *model);

/* The values of `model.type` by ModelType, ending in NULL, and the keys of each beside `type`, `name` and
 * `base` (a name or path whose keys the mapping overrides). */
extern const char *const model_type_names[];
const KeyTable *model_type_keys(ModelType type);

#endif
