/* Quantities with units, read from and written as text. Values are in seconds, bytes and watts. */
#ifndef SIM_BASE_UNITS_H
#define SIM_BASE_UNITS_H

#include "sim/base/arena.h"

#define KIB 1024.0
#define MIB (1024.0 * KIB)
#define GIB (1024.0 * MIB)

typedef enum {
    UNIT_NONE,        /* a plain number: 1e9, 1_000, 100B, 4k, 80% */
    UNIT_BYTES,       /* 80 GiB, 24GB */
    UNIT_BYTES_PER_S, /* 400 Gb/s, 400Gbps, 2 TB/s */
    UNIT_FLOPS_PER_S, /* 312 TFLOP/s */
    UNIT_SECONDS,     /* 520 us, 30 days */
    UNIT_WATTS,       /* 700 W */
} Unit;

/* The message says what is wrong and how to write it; the caller adds where. */
bool units_parse(const char *text, Unit unit, double *value, Error *error);
/* Three figures for people: "24.4 GB/s", "1.32 ms". */
const char *units_format(Arena *arena, double value, Unit unit);
/* The same in powers of 1,024, as GPU memory is quoted: "79.6 GiB". */
const char *units_format_memory(Arena *arena, double bytes);
/* Text that units_parse reads back as exactly `value`, as short as that allows. */
const char *units_format_exact(Arena *arena, double value, Unit unit);

#endif
