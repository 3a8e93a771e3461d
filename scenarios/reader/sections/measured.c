#include "scenarios/reader/sections/section.h"

const char *const memory_kind_names[] = {"total", "allocated", NULL};

static const Key measured_rows[] = {
    {KEY("step_time", KEY_NUMBER, MeasuredSpec, step_time_s), .unit = UNIT_SECONDS, .minimum = 1e-6,
     .maximum = 1e7, .help = "The time that one optimizer step really took."},
    {KEY("peak_memory", KEY_NUMBER, MeasuredSpec, peak_memory_bytes), .unit = UNIT_BYTES, .minimum = MIB,
     .maximum = 1e15, .help = "The most memory that one GPU really held."},
    {KEY("memory_kind", KEY_CHOICE, MeasuredSpec, memory_kind), .choices = memory_kind_names,
     .help = "What peak_memory counts: all that nvidia-smi shows (total, the default), or live tensors."},
    {KEY("source", KEY_TEXT, MeasuredSpec, source), .help = "Where the measurement comes from."},
};
static const KeyTable measured_keys = KEY_TABLE(MeasuredSpec, measured_rows);

static bool resolve_measured(Arena *arena, Scenario *scenario, Error *error) {
    (void)error;
    if (GIVEN(&scenario->measured, memory_kind) && !GIVEN(&scenario->measured, peak_memory_bytes)) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "measured.memory_kind",
                  "measured.memory_kind has no effect without measured.peak_memory.");
    }
    return true;
}

static const Node *write_measured(Arena *arena, const Scenario *scenario) {
    const Node *written = keys_write(arena, &measured_keys, &scenario->measured);
    return scenario->measured.peak_memory_bytes > 0 ? written : tree_set(arena, written, "memory_kind", NULL);
}

const Section measured_section = {"measured",
                                  "What a real run gave. It never changes a prediction.",
                                  &measured_keys,
                                  .offset = offsetof(Scenario, measured),
                                  .resolve = resolve_measured,
                                  .write = write_measured};
