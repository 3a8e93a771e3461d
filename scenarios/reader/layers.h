/* A scenario is built in layers: overlays, the file that includes them, then each --set. */
#ifndef SCENARIOS_READER_LAYERS_H
#define SCENARIOS_READER_LAYERS_H

#include "scenarios/reader/scenario.h"

/* tree_merge for the values at the dotted `path` ("" for whole documents), expanding names as needed. */
bool layers_merge(Arena *arena, const Node *under, const Node *over, const char *path, const Node **merged,
                  Error *error);
/* `document` without the keys that say in another way what the dotted `key` is about to say. */
const Node *layers_without_rivals(Arena *arena, const Node *document, const char *key);
/* Whether a `cluster` value is a cluster of its own, and not keys to share among `clusters`. */
bool layers_is_whole_cluster(const Node *cluster);
/* `document` over the overlays that it names, and without its `include`. */
bool layers_include(Arena *arena, const Node **document, Error *error);
/* Fails when a mapping has so many keys that merging it would be slow. */
bool layers_check_size(const Node *node, Error *error);

#endif
