/* What to do about a job that is slow or does not fit. Every remedy is a few settings, which are applied to
 * the scenario as --set would apply them, and simulated. Only those that help are kept. */
#ifndef ANALYSIS_ANSWER_ADVICE_ADVICE_H
#define ANALYSIS_ANSWER_ADVICE_ADVICE_H

#include "analysis/run/result.h"

/* A smaller gain is within the error of any prediction. */
#define WORTHWHILE_SPEEDUP 1.03

typedef enum {
    ADVICE_NONE,
    ADVICE_USUAL, /* a counted amount of work, which grows with the share of the step that is lost */
    ADVICE_MORE,  /* every remedy, however long that takes */
} AdviceLevel;

/* What a remedy changes, the least first. */
typedef enum {
    CHANGES_PLAN,
    CHANGES_SOFTWARE,
    CHANGES_JOB, /* what is learnt: the batch, the arithmetic, the optimizer, the weights that train */
    CHANGES_HARDWARE,
} Change;

/* Both end in NULL. */
extern const char *const advice_level_names[], *const change_names[];

typedef struct {
    const char *label;
    Change changes;
    Strings settings; /* KEY=VALUE */
    const char *plan;
    bool searched; /* for that plan */
    MemoryReport memory;
    double least_memory_bytes;                       /* on a slower plan; NAN unless the job did not fit */
    double step_time_s, samples_per_s, tokens_per_s; /* NAN for one that fits but was too long to simulate */
    double speedup;                                  /* of throughput */
} Remedy;

struct Advice {
    ARRAY(Remedy) remedies;
    bool complete;                     /* no remedy was passed over for want of work */
    double gain_over_one_node;         /* throughput, when the network is blamed; or NAN */
    double enough_network_bytes_per_s; /* for a node, past which little is gained; or NAN */
    const char *enough_network;
    double largest_parameters; /* of a model of this shape that would fit; 0 for none, NAN when not asked */
    double largest_seq_len;    /* likewise */
};

typedef struct {
    AdviceLevel level;
    const Node *document; /* that the scenario was read from */
} AdviceRequest;

/* `asked` is the scenario as it was read, and `result` its answer. */
void result_add_advice(Arena *arena, AdviceRequest request, int threads, const Scenario *asked,
                       Result *result);
/* A new reference; null for NULL. */
json_t *advice_json(const Advice *advice);

#endif
