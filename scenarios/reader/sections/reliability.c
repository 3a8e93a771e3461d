#include "scenarios/reader/sections/reliability.h"

#include "scenarios/reader/sections/section.h"
#include "topologies/operation.h"

#define SECONDS(name, field, least, most, sentence)                                                          \
    KEY(name, KEY_NUMBER, ReliabilitySpec, field), .unit = UNIT_SECONDS, .minimum = (least),                 \
                                                   .maximum = (most), .help = (sentence)

static const Key rows[] = {
    {KEY("enabled", KEY_BOOL, ReliabilitySpec, enabled),
     .help =
         "Whether failures and checkpoints count towards time and cost; true once this section is there."},
    {SECONDS("gpu_mtbf", gpu_mtbf_s, 1, 1e13,
             "Mean time between interruptions, of any cause, for one GPU; a job on N is stopped N times as "
             "often.")},
    {SECONDS("restart", restart_s, 0, 1e7,
             "From a failure until training goes on from the last checkpoint.")},
    {SECONDS("checkpoint_interval", checkpoint_interval_s, 1e-3, 1e9,
             "Training time between checkpoints, rounded to whole steps; by default the best.")},
    {SECONDS("checkpoint_write", checkpoint_write_s, 1e-3, 1e7,
             "How long training pauses for a checkpoint; by default its size over the bandwidth.")},
    {KEY("checkpoint_size", KEY_NUMBER, ReliabilitySpec, checkpoint_bytes), .unit = UNIT_BYTES, .minimum = 1,
     .maximum = 1e18, .help = "By default the trained weights and their optimizer state."},
    {KEY("checkpoint_bandwidth", KEY_NUMBER, ReliabilitySpec, checkpoint_bytes_per_s),
     .unit = UNIT_BYTES_PER_S, .minimum = 1e5, .maximum = 1e16,
     .help = "How fast the whole cluster writes; by default each node writes its part to its own storage."},
};
const KeyTable reliability_keys = KEY_TABLE(ReliabilitySpec, rows);

bool reliability_read(Arena *arena, const Node *node, ReliabilitySpec *reliability, Notes *notes,
                      Error *error) {
    *reliability = (ReliabilitySpec){.enabled = node != NULL};
    if (!operation_load(arena, "reliability", &reliability_keys, reliability, error) ||
        !keys_read(arena, &reliability_keys, node, "reliability", reliability, error)) {
        return false;
    }
    if (node && !reliability->enabled && node->children.count > 1) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "reliability",
                  "The other keys of reliability have no effect while enabled is false.");
    } else if (GIVEN(reliability, checkpoint_write_s) &&
               (GIVEN(reliability, checkpoint_bytes) || GIVEN(reliability, checkpoint_bytes_per_s))) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "reliability.checkpoint_size",
                  "reliability.checkpoint_size and checkpoint_bandwidth have no effect: checkpoint_write "
                  "replaces them.");
    }
    return true;
}

static bool read_reliability(Arena *arena, const Node *node, Scenario *scenario, Error *error) {
    return reliability_read(arena, node, &scenario->reliability, &scenario->notes, error);
}

static const Node *write_reliability(Arena *arena, const Scenario *scenario) {
    return scenario->reliability.enabled ? keys_write(arena, &reliability_keys, &scenario->reliability)
                                         : NULL;
}

const Section reliability_section = {"reliability",
                                     "Failures, checkpoints and restarts over the whole job.",
                                     &reliability_keys,
                                     offsetof(Scenario, reliability),
                                     .per_entry = true,
                                     .read = read_reliability,
                                     .write = write_reliability};
