/* A Hugging Face config.json as the `model` mapping that means the same. */
#ifndef MODELS_SPEC_WORKLOADS_HUGGING_FACE_H
#define MODELS_SPEC_WORKLOADS_HUGGING_FACE_H

#include "sim/document/tree.h"

/* `path` is the file or its folder. */
bool hugging_face_load(Arena *arena, const char *path, const Node **mapping, Notes *notes, Error *error);

#endif
