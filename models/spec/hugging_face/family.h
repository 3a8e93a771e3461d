/* Applies a family's rules in models/families/ to one config. */
#ifndef MODELS_SPEC_HUGGING_FACE_FAMILY_H
#define MODELS_SPEC_HUGGING_FACE_FAMILY_H

#include "sim/document/keys.h"

typedef struct {
    const Node *root;
    const Node *text_model; /* the root, or the part of it that describes the text model */
    const Node *type;       /* model_type, or NULL */
    const Node *class;      /* the first of architectures, or NULL; one of the two is there */
    const char *task;       /* the end of the class's name, such as CausalLM or Model, or "" */
} Config;

/* A mapping with those of `keys` that the config sets. Each has the line of what it was made from. */
bool family_translate(Arena *arena, const Config *config, const KeyTable *keys, const Node **mapping,
                      Notes *notes, Error *error);

#endif
