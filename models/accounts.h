/* The names that rigsim gives to the engine's numbered accounts, pools, phases, payloads and streams. */
#ifndef MODELS_ACCOUNTS_H
#define MODELS_ACCOUNTS_H

typedef enum {
    ACCOUNT_COMPUTE,
    ACCOUNT_TENSOR,
    ACCOUNT_CONTEXT,
    ACCOUNT_EXPERT,
    ACCOUNT_DATA,
    ACCOUNT_PIPELINE,
    ACCOUNT_BUBBLE,
    ACCOUNT_OPTIMIZER,
    ACCOUNT_OFFLOAD,
    ACCOUNT_HOST,
    ACCOUNT_INPUT,
    ACCOUNT_ENVIRONMENT,
    ACCOUNT_INFERENCE,
    ACCOUNT_ROLLOUT_COPY,
    ACCOUNT_ROLLOUT_WAIT,
    ACCOUNT_LEARNER_WAIT,
    ACCOUNT_PROMPTS,
    ACCOUNT_DECODING,
    ACCOUNT_REQUEST_WAIT,
    ACCOUNT_HANDOVER,
    ACCOUNT_COUNT,
} Account;

typedef enum {
    POOL_WEIGHTS,
    POOL_GRADIENTS,
    POOL_OPTIMIZER,
    POOL_ACTIVATIONS,
    POOL_LOGITS,
    POOL_BUFFERS,
    POOL_ROLLOUTS,
    POOL_ENVIRONMENTS,
    POOL_CACHE,
    POOL_COUNT,
} Pool;

typedef enum {
    PHASE_OTHER,
    PHASE_FORWARD,
    PHASE_RECOMPUTE,
    PHASE_BACKWARD,
    PHASE_OPTIMIZER,
    PHASE_INPUT,
    PHASE_ROLLOUT,
    PHASE_COUNT,
} Phase;

/* What a transfer carries. */
typedef enum {
    PAYLOAD_OTHER,
    PAYLOAD_WEIGHTS,
    PAYLOAD_GRADIENTS,
} Payload;

typedef enum {
    STREAM_COMPUTE, /* the engine's main stream */
    STREAM_DATA,
    STREAM_MODEL, /* tensor, context and expert traffic beside compute */
    STREAM_HOST_COPY,
    STREAM_SEND_FORWARD,
    STREAM_RECEIVE_FORWARD,
    STREAM_SEND_BACKWARD,
    STREAM_RECEIVE_BACKWARD,
    STREAM_COUNT,
} StreamName;

/* Each ends in NULL. */
extern const char *const account_names[];   /* as in the JSON */
extern const char *const account_labels[];  /* for people */
extern const char *const account_colours[]; /* "#RRGGBB", in every picture */
extern const char *const pool_names[];
extern const char *const phase_names[];
extern const char *const stream_names[];

/* On a timeline: the account's colour, with computing shaded by its phase. */
const char *work_colour(Account account, Phase phase);

#endif
