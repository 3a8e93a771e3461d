/* Timings of single kernels, and what each benchmark's method adds to the kernel's own time. */
#ifndef ANALYSIS_FIT_KERNEL_SAMPLES_H
#define ANALYSIS_FIT_KERNEL_SAMPLES_H

#include "models/kernels/cost.h"

typedef enum {
    SAMPLE_MATMUL,
    SAMPLE_ATTENTION,
    SAMPLE_MEMORY
} SampleKind;

typedef enum {
    CLOCK_STEADY, /* at the power limit, as in training */
    CLOCK_BURST,  /* a fixed number of calls: short kernels finish before the power limit acts */
    CLOCK_RESTED, /* single calls with pauses between them */
} BenchmarkClock;

typedef struct {
    const char *source;
    SampleKind kind;
    BenchmarkClock clock;
    bool launch;  /* the time includes the host or small helper kernels */
    bool traffic; /* it includes a pass over memory: casting the left operand, or writing a KV cache */
    bool padded;  /* the benchmark's rows are aligned whatever the shape says */
} BenchmarkMethod;

/* The timings of one kind from one source on one device. */
typedef struct {
    const char *label; /* of the kind: "matmul bf16" */
    const char *source;
    Device *device;
    BenchmarkMethod method;
    const char *profile; /* that was fitted to it, or NULL */
    /* Fitted along with the device's constants, then dropped. */
    double launch_s;
    double extra_bytes_per_element;
    double clock_gain, burst_s;
} KernelSeries;

typedef struct {
    const char *id;
    KernelSeries *series;
    MatmulShape matmul;
    AttentionShape attention;
    double bytes;
    double seconds;
    bool training; /* a shape of the size that training uses */
} KernelSample;

/* The best 16-bit product that anyone found on a device, averaged over those who looked. */
typedef struct {
    Device *device;
    double flops_per_s;
    int reports;
} BestRate;

typedef struct {
    ARRAY(Device *) devices;
    ARRAY(KernelSeries *) series;
    ARRAY(KernelSample) samples;
    ARRAY(BestRate) best_rates;
    Strings left_out;
} KernelData;

/* Reads kernels/gemm.csv, attention.csv and peaks.csv under `reference_dir`. */
bool kernel_data_load(Arena *arena, const char *reference_dir, KernelData *data, Error *error);

/* What the sample's benchmark would measure on a device with these constants. */
double kernel_sample_predict(const KernelSample *sample, const Efficiency *efficiency);

#endif
