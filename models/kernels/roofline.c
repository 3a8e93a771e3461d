#include "models/kernels/roofline.h"

#include <math.h>

/* A matrix unit that only multiplies bf16 builds an fp32 product from this many passes. */
#define EMULATED_FP32_PASSES 6

/* Time added to arithmetic by the power limit, as a share: 0 at the rating, 1 at power_half_rate. */
static double power_slowdown(const Device *device) {
    if (device->power_limit_w <= 0 || device->power_limit_w >= device->rated_power_w) {
        return 0;
    }
    double half = device->efficiency.power_half_rate;
    double withheld = device->rated_power_w / device->power_limit_w - 1;
    return pow(withheld * half / (1 - half), device->efficiency.power_steepness);
}

SustainedRates sustained_rates(const Device *device) {
    const Efficiency *efficiency = &device->efficiency;
    double slowdown = power_slowdown(device);
    return (SustainedRates){
        .clock = efficiency->sustained_clock / (1 + slowdown),
        .bytes_per_s =
            device->memory_bytes_per_s * efficiency->memory / (1 + efficiency->power_memory_share * slowdown),
    };
}

Precision executed_precision(const Device *device, Precision precision) {
    static const Precision stand_ins[PRECISION_COUNT][5] = {
        [PRECISION_FP32] = {PRECISION_TF32, PRECISION_BF16, PRECISION_FP16, PRECISION_FP8},
        [PRECISION_TF32] = {PRECISION_FP32, PRECISION_BF16, PRECISION_FP16, PRECISION_FP8},
        [PRECISION_FP16] = {PRECISION_BF16, PRECISION_FP32, PRECISION_TF32, PRECISION_FP8},
        [PRECISION_BF16] = {PRECISION_FP32, PRECISION_FP16, PRECISION_TF32, PRECISION_FP8},
        [PRECISION_FP8] = {PRECISION_BF16, PRECISION_FP16, PRECISION_FP32, PRECISION_TF32},
        [PRECISION_FP4] = {PRECISION_BF16, PRECISION_FP16, PRECISION_FP32, PRECISION_TF32, PRECISION_FP8},
        [PRECISION_INT8] = {PRECISION_BF16, PRECISION_FP16, PRECISION_FP32, PRECISION_TF32, PRECISION_FP8},
    };
    Precision executed = precision;
    for (int i = 0; i < COUNT_OF(stand_ins[0]) && device->flops.per_s[executed] <= 0; i++) {
        executed = stand_ins[precision][i];
    }
    return executed;
}

double element_bytes(Precision precision) {
    static const double bytes[PRECISION_COUNT] = {
        [PRECISION_FP32] = 4, [PRECISION_TF32] = 4,  [PRECISION_FP16] = 2, [PRECISION_BF16] = 2,
        [PRECISION_FP8] = 1,  [PRECISION_FP4] = 0.5, [PRECISION_INT8] = 1};
    return bytes[precision];
}

double datasheet_flops_per_s(const Device *device, Precision precision) {
    Precision executed = executed_precision(device, precision);
    bool emulated = precision == PRECISION_FP32 && element_bytes(executed) < 4;
    return device->flops.per_s[executed] / (emulated ? EMULATED_FP32_PASSES : 1);
}

KernelCost roofline_join(const Device *device, SustainedRates rates, KernelCost work) {
    double arithmetic_s = work.seconds;
    double memory_s = work.bytes / rates.bytes_per_s;
    double longer_s = fmax(arithmetic_s, memory_s);
    work.seconds = device->efficiency.kernel_floor_s;
    if (longer_s > 0) {
        double knee = device->efficiency.knee;
        double shorter = pow(fmin(arithmetic_s, memory_s) / longer_s, knee);
        double joined_s = longer_s * pow(1 + shorter, 1 / knee);
        work.seconds += joined_s;
        /* The share by which the time would grow for each share of bandwidth lost. */
        work.memory_bound = (memory_s > arithmetic_s ? 1 : shorter) / (1 + shorter) * joined_s / work.seconds;
    }
    return work;
}

KernelCost memory_cost(const Device *device, double bytes) {
    /* Each unit needs about this much in flight to be kept busy. */
    const double unit_bytes = 32 * KIB;
    double memory_s = bytes / sustained_rates(device).bytes_per_s;
    double seconds = device->efficiency.kernel_floor_s + memory_s;
    return (KernelCost){
        .seconds = seconds,
        .bytes = bytes,
        .memory_bound = memory_s / seconds,
        .occupancy = fmin(1, fmax(1, bytes / unit_bytes) / fmax(1, device->compute_units)),
    };
}

KernelCost eager_memory_cost(const Device *device, double bytes) {
    SustainedRates rates = sustained_rates(device);
    double units_bytes_per_s = fmax(1, device->compute_units) * device->efficiency.eager_unit_bytes_per_s /
                               (1 + power_slowdown(device));
    KernelCost work = memory_cost(device, bytes);
    work.seconds = bytes / units_bytes_per_s;
    return roofline_join(device, rates, work);
}
