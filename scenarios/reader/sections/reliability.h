/* The `reliability` section: how often the job is interrupted, and what checkpoints and restarts take. */
#ifndef SCENARIOS_READER_SECTIONS_RELIABILITY_H
#define SCENARIOS_READER_SECTIONS_RELIABILITY_H

#include "sim/document/keys.h"

/* The checkpoint's fields are 0 unless they were given. */
typedef struct {
    Origin origin;
    bool enabled;
    double gpu_mtbf_s;
    double restart_s;
    double checkpoint_interval_s, checkpoint_write_s;
    double checkpoint_bytes, checkpoint_bytes_per_s;
} ReliabilitySpec;

extern const KeyTable reliability_keys;

/* Reads `node` over the defaults. Without one, failures are not simulated. */
bool reliability_read(Arena *arena, const Node *node, ReliabilitySpec *reliability, Notes *notes,
                      Error *error);

#endif
