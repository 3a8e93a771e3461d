/* A model as a policy: its input is an observation, and its outputs are the actions and a value. */
#ifndef MODELS_SPEC_RL_POLICY_H
#define MODELS_SPEC_RL_POLICY_H

#include "models/spec/rl/environment.h"
#include "models/spec/workloads/model.h"

/* Refuses a language model, at the `rl` section. */
bool policy_check_kind(Arena *arena, const Node *node, const Node *rl, Error *error);
/* Reads the `model` key, with the sizes of its ends taken from the environment. */
bool policy_read(Arena *arena, const Node *node, const RlEnvironment *environment, Model *model, Notes *notes,
                 Error *error);

/* Whether each token is one observation, so that a sample of training is a run of steps. */
static inline bool policy_has_memory(const Model *model) {
    return model->type == MODEL_TRANSFORMER && model->transformer.features > 0;
}

#endif
