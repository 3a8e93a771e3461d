/* Arithmetic on whole numbers that C lacks. */
#ifndef SIM_BASE_INTEGERS_H
#define SIM_BASE_INTEGERS_H

#include <stdint.h>

/* `a` when `b` is 0. */
static inline int64_t greatest_common_divisor(int64_t a, int64_t b) {
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static inline int64_t least_common_multiple(int64_t a, int64_t b) {
    return a / greatest_common_divisor(a, b) * b;
}

#endif
