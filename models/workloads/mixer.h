/* The two halves of a transformer layer of any shape, each from its normalised input to its output. */
#ifndef MODELS_WORKLOADS_MIXER_H
#define MODELS_WORKLOADS_MIXER_H

#include "models/spec/workloads/transformer_layers.h"
#include "models/workloads/transformer_parts.h"

/* Attention, a recurrence, or both. */
void mixer_tokens(LayerBuilder *builder, const Shard *shard, const LayerShape *layer);
/* The feed-forward block or the experts. */
void mixer_channels(LayerBuilder *builder, const Shard *shard, const LayerShape *layer);
/* What few models add to each layer: its own embedding, and small weights. */
void mixer_extras(LayerBuilder *builder, const Shard *shard);
/* Scales `width` values of each token by a projection of the layer's input. */
void mixer_gate(LayerBuilder *builder, const Shard *shard, double width);
void mixer_recurrence(LayerBuilder *builder, const Shard *shard);

#endif
