/* The models that Hugging Face's libraries have downloaded to this machine. */
#ifndef MODELS_SPEC_HUGGING_FACE_CACHE_H
#define MODELS_SPEC_HUGGING_FACE_CACHE_H

#include "sim/base/arena.h"

/* The path of the config.json of OWNER/NAME, or NULL. */
const char *hub_cache_find(Arena *arena, const char *hub_name);

#endif
