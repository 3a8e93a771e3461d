/* Simulated time is whole picoseconds, converted only at the edges. */
#ifndef SIM_ENGINE_CLOCK_H
#define SIM_ENGINE_CLOCK_H

#include <stdint.h>

typedef int64_t Picoseconds;

#define PS_PER_S 1e12
#define PS_PER_NS 1000
/* 26 days. Conversions saturate here, so that a sum of three times cannot overflow. */
#define CLOCK_LIMIT_PS ((Picoseconds)1 << 61)

static inline Picoseconds clock_round(double ps) {
    return ps < (double)CLOCK_LIMIT_PS ? (Picoseconds)(ps + 0.5) : CLOCK_LIMIT_PS;
}

static inline Picoseconds clock_from_s(double seconds) {
    return clock_round(seconds * PS_PER_S);
}

static inline double clock_to_s(Picoseconds time_ps) {
    return (double)time_ps / PS_PER_S;
}

static inline long long clock_to_ns(Picoseconds time_ps) {
    return (time_ps + PS_PER_NS / 2) / PS_PER_NS;
}

static inline Picoseconds clock_add(Picoseconds a_ps, Picoseconds b_ps) {
    return a_ps + b_ps < CLOCK_LIMIT_PS ? a_ps + b_ps : CLOCK_LIMIT_PS;
}

static inline Picoseconds clock_later(Picoseconds a_ps, Picoseconds b_ps) {
    return a_ps > b_ps ? a_ps : b_ps;
}

static inline Picoseconds clock_earlier(Picoseconds a_ps, Picoseconds b_ps) {
    return a_ps < b_ps ? a_ps : b_ps;
}

#endif
