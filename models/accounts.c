#include "models/accounts.h"

#include <assert.h>

#include "sim/program.h"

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
};

const char *const pool_names[POOL_COUNT + 1] = {"weights",     "gradients", "optimizer",
                                                "activations", "logits",    "buffers"};
const char *const phase_names[PHASE_COUNT + 1] = {"other",     "forward", "recompute", "backward",
                                                  "optimizer", "input",   "rollout"};
const char *const stream_names[STREAM_COUNT + 1] = {
    "compute",         "data",          "model",           "host_copy", "send_forward",
    "receive_forward", "send_backward", "receive_backward"};
