#include "topologies/efficiency.h"

#include <string.h>

#include "sim/base/names.h"

extern const EmbeddedFiles topologies_files;

#define NUMBER(name, field, low, high, sentence)                                                             \
    { KEY(name, KEY_NUMBER, Efficiency, field), .minimum = (low), .maximum = (high), .help = (sentence) }
/* Cards that boost beyond their rated clock can exceed the datasheet. */
#define RATE(name, field, what) NUMBER(name, field, 0.01, 1.2, "Share of the datasheet rate reached by " what)
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FLASH(generation)                                                                                    \
    RATE(#generation "_forward", generation.forward, #generation " attention going forward."),               \
        RATE(#generation "_backward", generation.backward, #generation " attention going backward."),        \
        NUMBER(#generation "_setup_keys", generation.setup_keys, 1, 4096,                                    \
               "Time to start and finish a block of queries, counted in keys."),                             \
        NUMBER(#generation "_softmax_share", generation.softmax_share, 0.01, 0.9,                            \
               "Share of the time for one score that does not grow with the head size."),                    \
        NUMBER(#generation "_dropout_cost", generation.dropout_cost, 0.001, 3,                               \
               "Time that dropout adds to one score, as a share of that score's time.")
/* NOLINTEND(bugprone-macro-parentheses) */

static const Key rows[] = {
    {KEY("source", KEY_TEXT, Efficiency, source), .help = "The measurements behind these constants."},
    NUMBER("sustained_clock", sustained_clock, 0.3, 1.3,
           "Arithmetic rate in hours of training, over that in a kernel benchmark."),
    NUMBER(
        "clock_headroom", clock_headroom, 0, 1,
        "Arithmetic rate gained, under the same power, as memory-bound kernels take over all of the time."),
    NUMBER("speed_spread", speed_spread, 0, 0.1,
           "Standard deviation of the speeds of GPUs of this kind, over their mean."),
    {KEY("kernel_floor", KEY_NUMBER, Efficiency, kernel_floor_s), .unit = UNIT_SECONDS, .minimum = 1e-7,
     .maximum = 1e-3, .help = "Device time of a kernel that does nothing."},
    NUMBER("memory", memory, 0.05, 1, "Share of the datasheet bandwidth that a streaming kernel reaches."),
    NUMBER("narrow_clock", narrow_clock, 0.5, 1.5,
           "A further factor on sustained_clock for FP8 and FP4 products in training."),
    {KEY("eager_unit_bandwidth", KEY_NUMBER, Efficiency, eager_unit_bytes_per_s), .unit = UNIT_BYTES_PER_S,
     .minimum = 1e8, .maximum = 1e14,
     .help = "What one compute unit streams in a framework's generic elementwise kernels."},
    NUMBER("knee", knee, 1, 8,
           "How well arithmetic hides memory traffic: at 1 their times add, at 8 the longer one counts."),
    RATE("matmul_fp32", matmul_fp32, "a large fp32 product without tensor cores."),
    RATE("matmul_tf32", matmul_tf32, "a large tf32 product."),
    RATE("matmul_16bit", matmul_16bit, "a large fp16 or bf16 product."),
    RATE("matmul_fp8", matmul_fp8, "a large fp8 or int8 product."),
    RATE("matmul_fp4", matmul_fp4, "a large fp4 product."),
    NUMBER("setup_depth", setup_depth, 1, 2048,
           "Time to start and finish a tile of a 16-bit product, in steps of the inner dimension."),
    NUMBER("fp32_setup_depth", fp32_setup_depth, 1, 2048, "The same for fp32 without tensor cores."),
    NUMBER("small_tile_cost", small_tile_cost, 0.01, 2,
           "Slowdown of a tile that loads twice as much for each result as the largest tile."),
    NUMBER("wave_rounding", wave_rounding, 0.01, 1,
           "Share of the idle places in the last wave of tiles that is lost."),
    {KEY("smallest_tile", KEY_INT, Efficiency, smallest_tile), .minimum = 1, .maximum = 1024,
     .help = "Shortest edge of a tile, in elements."},
    NUMBER("misaligned_rate", misaligned_rate, 0.01, 1,
           "Rate of a product whose rows are only multiples of 4 bytes, over that with multiples of 16."),
    NUMBER("odd_rate", odd_rate, 0.01, 1, "The same for rows that are not even multiples of 4 bytes."),
    {KEY("attention_generation", KEY_INT, Efficiency, attention_generation), .minimum = 0, .maximum = 3,
     .help = "Newest generation of fused attention that the device runs; 0 for none."},
    FLASH(flash1),
    FLASH(flash2),
    FLASH(flash3),
    NUMBER("attention_tail", attention_tail, 0.01, 2,
           "Time for which units idle at the end of an attention kernel, in longest blocks."),
    NUMBER("fp8_attention_forward", fp8_attention_forward, 0.3, 2,
           "Rate of flash3 attention going forward in fp8, over that in 16 bits."),
    NUMBER("fp8_attention_backward", fp8_attention_backward, 0.3, 2, "The same going backward."),
    NUMBER("power_half_rate", power_half_rate, 0.05, 0.9,
           "Share of the rated power at which arithmetic runs at half its rate."),
    NUMBER("power_steepness", power_steepness, 0.3, 6, "How sharply the rate falls around that power."),
    NUMBER("power_memory_share", power_memory_share, 0, 1,
           "Slowdown of memory under a power limit, over that of arithmetic."),
};
const KeyTable efficiency_keys = KEY_TABLE(Efficiency, rows);

static bool unknown_profile(Arena *arena, const Node *profiles, const char *name, Error *error) {
    int count = profiles->children.count;
    const char **names = ARENA_NEW(arena, const char *, count);
    for (int i = 0; i < count; i++) {
        names[i] = profiles->children.items[i]->key;
    }
    return error_unknown(error, "unknown efficiency profile '%s'; %s", name,
                         names_suggest(arena, name, names, count));
}

/* Among the first `limit`; -1 when it is not there. */
static int find_profile(const Node *profiles, int limit, const char *name) {
    for (int i = 0; i < limit; i++) {
        if (names_equal(profiles->children.items[i]->key, name)) {
            return i;
        }
    }
    return -1;
}

/* A profile inherits only from one above it, so there can be no cycle. */
static bool read_profile(Arena *arena, const Node *profiles, int index, Efficiency *efficiency,
                         Error *error) {
    const Node *profile = profiles->children.items[index];
    const char *name = profile->key;
    const Node *parent = tree_get(profile, "inherits");
    if (parent) {
        int above = parent->kind == NODE_SCALAR ? find_profile(profiles, index, parent->text) : -1;
        if (above < 0) {
            return tree_error(error, parent, "inherits", "expected the name of a profile above this one");
        }
        if (!read_profile(arena, profiles, above, efficiency, error)) {
            return false;
        }
        profile = tree_set(arena, profile, "inherits", NULL);
    }
    return keys_read(arena, &efficiency_keys, profile, name, efficiency, error);
}

bool efficiency_read(Arena *arena, const Node *profiles, const char *profile, Efficiency *efficiency,
                     Error *error) {
    memset(efficiency, 0, sizeof *efficiency);
    if (!profiles || profiles->kind != NODE_MAP) {
        return tree_error(error, profiles, NULL, "expected a mapping of efficiency profiles");
    }
    int index = find_profile(profiles, profiles->children.count, profile);
    if (index < 0) {
        return unknown_profile(arena, profiles, profile, error);
    }
    if (!read_profile(arena, profiles, index, efficiency, error)) {
        return false;
    }
    efficiency->origin = (Origin){0}; /* only what the user overrides counts as given */
    return true;
}

bool efficiency_load(Arena *arena, const char *profile, Efficiency *efficiency, Error *error) {
    const Node *profiles = NULL;
    return tree_load_embedded(arena, &topologies_files, EFFICIENCY_FILE, &profiles, error) &&
           efficiency_read(arena, profiles, profile, efficiency, error);
}
