/* What each Hugging Face architecture's config means. Private to the config reader. */
#ifndef MODELS_SPEC_WORKLOADS_HUGGING_FACE_FAMILIES_H
#define MODELS_SPEC_WORKLOADS_HUGGING_FACE_FAMILIES_H

#include "sim/document/tree.h"

/* One config on its way to a mapping. The first fault stays in `error`, and later reads give 0. */
typedef struct {
    Arena *arena;
    const Node *written;
    const Node *defaults;
    const char *head; /* what follows the family's prefix in its class name, or "" */
    const Node *mapping;
    Strings defaulted; /* sizes that the file leaves out */
    Notes *notes;
    Error *error;
    bool failed;
} Translation;

typedef struct {
    const char *model_type;
    const char *class_prefix;
    const char *block;    /* YAML: the model keys that the architecture fixes */
    const char *defaults; /* YAML: what Transformers assumes for config keys that are left out */
    void (*translate)(Translation *config);
} HuggingFaceFamily;

/* Ends in a row without a model_type. */
extern const HuggingFaceFamily hugging_face_families[];

#endif
