/* The keys of a captured model, which say where its recording is. */
#ifndef MODELS_SPEC_CAPTURED_CAPTURED_SPEC_H
#define MODELS_SPEC_CAPTURED_CAPTURED_SPEC_H

#include "models/spec/captured/recording.h"
#include "sim/document/keys.h"

typedef struct {
    Origin origin;
    const Node *file;
    const char *builtin;
    const Recording *recording;
} CapturedSpec;

extern const KeyTable captured_keys;

/* Reads the recording. */
bool captured_complete(Arena *arena, CapturedSpec *spec, Notes *notes, Error *error);
/* Whether the file that the scalar `path` names is a recording. If so, `mapping` is the model that means it.
 */
bool captured_recognise(Arena *arena, const Node *path, const Node **mapping);

#endif
