/* The keys of a captured model, which say where its recording is. */
#ifndef MODELS_SPEC_CAPTURED_CAPTURED_SPEC_H
#define MODELS_SPEC_CAPTURED_CAPTURED_SPEC_H

#include "models/spec/captured/recording.h"
#include "sim/document/keys.h"

typedef struct {
    Origin origin;
    const Node *file;
    const char *builtin;
    Recording *recording;       /* shared by the copies of this spec */
    const EmbeddedFile *unread; /* a built-in one, of which only the head is read at first */
} CapturedSpec;

extern const KeyTable captured_keys;

/* Reads a file's recording, or as much of a built-in one as a list of models shows. */
bool captured_complete(Arena *arena, CapturedSpec *spec, Notes *notes, Error *error);
/* Reads the rest, which a job needs. */
bool captured_read_passes(Arena *arena, const CapturedSpec *spec, Error *error);
/* Whether the file that the scalar `path` names is a recording. If so, `mapping` is the model that means it.
 */
bool captured_recognise(Arena *arena, const Node *path, const Node **mapping);

#endif
