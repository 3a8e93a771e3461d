/* The efficiencies of a GPU that is known only by its datasheet. */
#include <math.h>
#include <stdlib.h>

#include "topologies/device.h"

/* The achieved rate grows at least as this power of the rated one, and at most in proportion to it. */
#define LEAST_GROWTH 0.1

typedef struct {
    size_t offset;       /* in Efficiency */
    Precision precision; /* of the rate that it is a share of; PRECISION_COUNT for the memory's bandwidth */
} Share;

typedef struct {
    double rated, share;
} Point;

#define SHARE(field, precision)                                                                              \
    { offsetof(Efficiency, field), precision }
static const Share shares[] = {
    SHARE(memory, PRECISION_COUNT),        SHARE(matmul_fp32, PRECISION_FP32),
    SHARE(matmul_tf32, PRECISION_TF32),    SHARE(matmul_16bit, PRECISION_BF16),
    SHARE(matmul_fp8, PRECISION_FP8),      SHARE(matmul_fp4, PRECISION_FP4),
    SHARE(flash1.forward, PRECISION_BF16), SHARE(flash1.backward, PRECISION_BF16),
    SHARE(flash2.forward, PRECISION_BF16), SHARE(flash2.backward, PRECISION_BF16),
    SHARE(flash3.forward, PRECISION_BF16), SHARE(flash3.backward, PRECISION_BF16),
};

static double *field_of(Efficiency *efficiency, Share share) {
    return (double *)((char *)efficiency + share.offset);
}

static double rated(const Device *device, Share share) {
    if (share.precision == PRECISION_COUNT) {
        return device->memory_bytes_per_s;
    }
    double rate = device->flops.per_s[share.precision];
    return rate <= 0 && share.precision == PRECISION_BF16 ? device_training_flops(device) : rate;
}

/* As if the yardstick ran at `clock`. Without the newest attention, it reaches what the one before does. */
static double reached(const Device *yardstick, Share share, double clock) {
    Efficiency efficiency = yardstick->efficiency;
    if (efficiency.attention_generation < 3) {
        efficiency.flash3 = efficiency.flash2;
    }
    double clocks = share.precision == PRECISION_COUNT ? 1 : efficiency.sustained_clock / clock;
    return *field_of(&efficiency, share) * clocks;
}

static int by_rate(const void *a, const void *b) {
    double difference = ((const Point *)a)->rated - ((const Point *)b)->rated;
    return (difference > 0) - (difference < 0);
}

/* Straight lines between the points on logarithmic axes, and level beyond them. */
static double share_at(Point *points, int count, double rate) {
    qsort(points, (size_t)count, sizeof *points, by_rate);
    double share = points[0].share;
    for (int i = 1; i < count && rate > points[i - 1].rated; i++) {
        double slope = log(points[i].share / share) / log(points[i].rated / points[i - 1].rated);
        share *=
            pow(fmin(rate, points[i].rated) / points[i - 1].rated, fmin(0, fmax(LEAST_GROWTH - 1, slope)));
    }
    return share;
}

void device_blend_shares(Arena *arena, const Device *yardsticks, int count, Device *device) {
    Point *points = ARENA_NEW(arena, Point, count);
    for (int s = 0; s < COUNT_OF(shares); s++) {
        int known = 0;
        for (int i = 0; i < count; i++) {
            Point point = {rated(&yardsticks[i], shares[s]),
                           reached(&yardsticks[i], shares[s], device->efficiency.sustained_clock)};
            if (point.rated > 0) {
                points[known++] = point;
            }
        }
        if (known > 0) {
            *field_of(&device->efficiency, shares[s]) = share_at(points, known, rated(device, shares[s]));
        }
    }
}
