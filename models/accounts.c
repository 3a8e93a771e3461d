#include "models/accounts.h"

#include <assert.h>

#include "sim/engine/program.h"

static_assert(ACCOUNT_COUNT <= ACCOUNT_LIMIT && POOL_COUNT <= POOL_LIMIT,
              "the engine must have room for each");
static_assert(STREAM_COMPUTE == MAIN_STREAM, "the breakdown is that of the compute stream");

const char *const account_names[ACCOUNT_COUNT + 1] = {
    [ACCOUNT_COMPUTE] = "compute",
    [ACCOUNT_TENSOR] = "tensor_communication",
    [ACCOUNT_CONTEXT] = "context_communication",
    [ACCOUNT_EXPERT] = "expert_communication",
    [ACCOUNT_DATA] = "data_communication",
    [ACCOUNT_PIPELINE] = "pipeline_communication",
    [ACCOUNT_BUBBLE] = "pipeline_bubble",
    [ACCOUNT_OPTIMIZER] = "optimizer",
    [ACCOUNT_OFFLOAD] = "offload",
    [ACCOUNT_HOST] = "host",
    [ACCOUNT_INPUT] = "input_wait",
    [ACCOUNT_ENVIRONMENT] = "environment_wait",
    [ACCOUNT_INFERENCE] = "policy_inference",
    [ACCOUNT_ROLLOUT_COPY] = "rollout_communication",
    [ACCOUNT_ROLLOUT_WAIT] = "actor_wait",
    [ACCOUNT_LEARNER_WAIT] = "learner_wait",
    [ACCOUNT_PROMPTS] = "prompts",
    [ACCOUNT_DECODING] = "decoding",
    [ACCOUNT_REQUEST_WAIT] = "request_wait",
    [ACCOUNT_HANDOVER] = "weight_handover",
};

const char *const account_labels[ACCOUNT_COUNT + 1] = {
    [ACCOUNT_COMPUTE] = "computing",
    [ACCOUNT_TENSOR] = "tensor-parallel traffic",
    [ACCOUNT_CONTEXT] = "context-parallel traffic",
    [ACCOUNT_EXPERT] = "sending tokens to experts",
    [ACCOUNT_DATA] = "sharing gradients and weights",
    [ACCOUNT_PIPELINE] = "sending between pipeline stages",
    [ACCOUNT_BUBBLE] = "waiting for other pipeline stages",
    [ACCOUNT_OPTIMIZER] = "updating the weights",
    [ACCOUNT_OFFLOAD] = "offloading to the host",
    [ACCOUNT_HOST] = "waiting for the CPU to issue work",
    [ACCOUNT_INPUT] = "waiting for input data",
    [ACCOUNT_ENVIRONMENT] = "waiting for environments",
    [ACCOUNT_INFERENCE] = "choosing actions",
    [ACCOUNT_ROLLOUT_COPY] = "moving observations and rollouts",
    [ACCOUNT_ROLLOUT_WAIT] = "waiting for the actors",
    [ACCOUNT_LEARNER_WAIT] = "waiting for the learners",
    [ACCOUNT_PROMPTS] = "reading prompts",
    [ACCOUNT_DECODING] = "generating tokens",
    [ACCOUNT_REQUEST_WAIT] = "waiting for requests",
    [ACCOUNT_HANDOVER] = "handing weights to the generator",
};

/* Okabe and Ito's colours for the commonest work. The others were chosen to stay apart from them, and from
 * each other, under each kind of colour blindness. */
const char *const account_colours[ACCOUNT_COUNT + 1] = {
    [ACCOUNT_COMPUTE] = "#0072B2",      [ACCOUNT_TENSOR] = "#E69F00",
    [ACCOUNT_CONTEXT] = "#F0E442",      [ACCOUNT_EXPERT] = "#CC79A7",
    [ACCOUNT_DATA] = "#D55E00",         [ACCOUNT_PIPELINE] = "#882255",
    [ACCOUNT_BUBBLE] = "#E0E0E0",       [ACCOUNT_OPTIMIZER] = "#009E73",
    [ACCOUNT_OFFLOAD] = "#5B2BB5",      [ACCOUNT_HOST] = "#1A1A1A",
    [ACCOUNT_INPUT] = "#6B4A14",        [ACCOUNT_ENVIRONMENT] = "#99E699",
    [ACCOUNT_INFERENCE] = "#9977FF",    [ACCOUNT_ROLLOUT_COPY] = "#FF2D5A",
    [ACCOUNT_ROLLOUT_WAIT] = "#B4B4A5", [ACCOUNT_LEARNER_WAIT] = "#FFC369",
    [ACCOUNT_PROMPTS] = "#9800F8",      [ACCOUNT_DECODING] = "#280070",
    [ACCOUNT_REQUEST_WAIT] = "#B0C8E0", [ACCOUNT_HANDOVER] = "#B808A0",
};

const char *work_colour(Account account, Phase phase) {
    if (account == ACCOUNT_COMPUTE && phase == PHASE_FORWARD) {
        return "#56B4E9";
    }
    return account == ACCOUNT_COMPUTE && phase == PHASE_RECOMPUTE ? "#1B3F73" : account_colours[account];
}

const char *const pool_names[POOL_COUNT + 1] = {"weights",     "gradients",    "optimizer",
                                                "activations", "logits",       "buffers",
                                                "rollouts",    "environments", "kv_cache"};
const char *const phase_names[PHASE_COUNT + 1] = {"other",     "forward", "recompute", "backward",
                                                  "optimizer", "input",   "rollout"};
const char *const stream_names[STREAM_COUNT + 1] = {
    "compute",         "data",          "model",           "host_copy", "send_forward",
    "receive_forward", "send_backward", "receive_backward"};
