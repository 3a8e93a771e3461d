/* What all kernel models share: the rates that a device sustains, and how arithmetic and memory
 * traffic join into one time. */
#ifndef MODELS_KERNELS_ROOFLINE_H
#define MODELS_KERNELS_ROOFLINE_H

#include "models/kernels/cost.h"

typedef struct {
    double clock;       /* multiplies every arithmetic rate */
    double bytes_per_s; /* achieved */
} SustainedRates;

/* Under the device's power limit. */
SustainedRates sustained_rates(const Device *device);

/* `precision`, or the type that stands in for it on a device without it. */
Precision executed_precision(const Device *device, Precision precision);
/* Without the scales that the short types keep for each block. */
double element_bytes(Precision precision);

/* The product's work as roofline_join takes it. */
KernelCost matmul_arithmetic(const Device *device, SustainedRates rates, MatmulShape shape);

/* `work` holds the flops, bytes and occupancy, and in `seconds` the time of the arithmetic alone. */
KernelCost roofline_join(const Device *device, SustainedRates rates, KernelCost work);

#endif
