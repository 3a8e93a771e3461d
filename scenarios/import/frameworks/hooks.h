/* What the tables call where data would not do. Private to this folder. */
#ifndef SCENARIOS_IMPORT_FRAMEWORKS_HOOKS_H
#define SCENARIOS_IMPORT_FRAMEWORKS_HOOKS_H

#include "scenarios/import/settings/reading.h"

/* megatron.c */
void megatron_feed_forward(Reading *reading, const Node *row);
void megatron_latent_heads(Reading *reading, const Node *row);
void megatron_expert_layers(Reading *reading, const Node *row);
void megatron_vocabulary(Reading *reading, const Node *row);
void megatron_window(Reading *reading, const Node *row);
void megatron_chunks(Reading *reading, const Node *row);
void megatron_dropout(Reading *reading, const Node *row);
void megatron_optimizer_copies(Reading *reading, const Node *row);

/* batches.c */
void batch_of_deepspeed(Reading *reading, const Node *row);
void batch_of_pairs(Reading *reading, const Node *row);
void batch_at_least(Reading *reading, const Node *row);
void batch_of_responses(Reading *reading, const Node *row);

/* recipes.c */
void recipe_model(Reading *reading, const Node *row);
void recipe_lora_targets(Reading *reading, const Node *row);
void recipe_cut_off(Reading *reading, const Node *row);
void recipe_task(Reading *reading, const Node *row);
void recipe_machines(Reading *reading, const Node *row);
void recipe_shard_group(Reading *reading, const Node *row);
void recipe_offload_activations(Reading *reading, const Node *row);
/* What the name of a config that was not found says about ZeRO. */
void recipe_zero_by_name(Reading *reading, const Setting *setting);

#endif
