/* A matrix product as a library runs it: the result is cut into tiles, each compute unit works on
 * one tile at a time, and the library picks the tile and the split of k that finish first. */
#include <math.h>

#include "models/kernels/roofline.h"

#define ALIGNED_BYTES 16   /* the widest load of one thread */
#define STEP_BYTES 32      /* tensor cores consume k in steps of this size */
#define SHORTEST_SPLIT 256 /* of k */
#define MOST_SPLITS 64
#define PARTIAL_SUM_BYTES 8 /* an fp32 value written, and read again to be added up */

typedef struct {
    double rows, columns;
} Tile;

static const Tile tiles[] = {{256, 128}, {128, 256}, {128, 128}, {128, 64}, {64, 128},
                             {64, 64},   {128, 32},  {32, 128},  {32, 32}};

typedef struct {
    const Efficiency *efficiency;
    double units;
    double unit_flops_per_s;
    double setup_depth;
    double step;         /* of k */
    double split_cost_s; /* for each set of partial sums */
} Machine;

/* The largest power of two, up to ALIGNED_BYTES, that divides the length of a row. A fractional
 * length is an average over rows that are taken to be padded. */
static double row_alignment_bytes(double elements, double bytes_each) {
    if (elements != floor(elements) || elements > 1e15) {
        return ALIGNED_BYTES;
    }
    uint64_t bytes = (uint64_t)(elements * bytes_each) | ALIGNED_BYTES;
    return (double)(bytes & (~bytes + 1));
}

/* Rows that do not start on 16 bytes force narrow loads and an older kernel. Plain fp32 arithmetic
 * is too slow to notice. */
static double alignment_rate(const Efficiency *efficiency, const MatmulShape *shape, Precision executed) {
    if (executed == PRECISION_FP32) {
        return 1;
    }
    double bytes_each = element_bytes(executed);
    double alignment = fmin(row_alignment_bytes(shape->n, bytes_each),
                            row_alignment_bytes(shape->transposed ? shape->m : shape->k, bytes_each));
    if (alignment >= ALIGNED_BYTES) {
        return 1;
    }
    if (alignment >= 8) {
        return sqrt(efficiency->misaligned_rate);
    }
    return alignment >= 4 ? efficiency->misaligned_rate : efficiency->odd_rate;
}

static double achieved_share(const Efficiency *efficiency, Precision executed) {
    switch (executed) {
    case PRECISION_FP32:
        return efficiency->matmul_fp32;
    case PRECISION_TF32:
        return efficiency->matmul_tf32;
    case PRECISION_FP8:
    case PRECISION_INT8:
        return efficiency->matmul_fp8;
    case PRECISION_FP4:
        return efficiency->matmul_fp4;
    default:
        return efficiency->matmul_16bit;
    }
}

static Machine machine_for(const Device *device, SustainedRates rates, const MatmulShape *shape) {
    const Efficiency *efficiency = &device->efficiency;
    Precision executed = executed_precision(device, shape->precision);
    double units = fmax(1, device->compute_units);
    double flops_per_s = datasheet_flops_per_s(device, shape->precision) * rates.clock *
                         achieved_share(efficiency, executed) * alignment_rate(efficiency, shape, executed);
    /* Setting up takes the same time for all tensor types, so more steps of a faster one. */
    double tensor_depth = efficiency->setup_depth * 2 / element_bytes(executed);
    return (Machine){
        .efficiency = efficiency,
        .units = units,
        .unit_flops_per_s = flops_per_s / units,
        .setup_depth = executed == PRECISION_FP32 ? efficiency->fp32_setup_depth : tensor_depth,
        .step = STEP_BYTES / element_bytes(executed),
        .split_cost_s = shape->batch * shape->m * shape->n * PARTIAL_SUM_BYTES / rates.bytes_per_s,
    };
}

/* Operand elements loaded for each multiply-add. */
static double loads(Tile tile) {
    return 1 / tile.rows + 1 / tile.columns;
}

/* Lowers best->seconds if some split of k with this tile is faster. */
static void try_tile(const Machine *machine, const MatmulShape *shape, Tile tile, KernelCost *best) {
    const Efficiency *efficiency = machine->efficiency;
    tile.rows = fmax(tile.rows, efficiency->smallest_tile);
    tile.columns = fmax(tile.columns, efficiency->smallest_tile);
    double slowdown = 1 + efficiency->small_tile_cost * fmax(0, loads(tile) / loads(tiles[0]) - 1);
    if (best->flops * slowdown > best->seconds * machine->units * machine->unit_flops_per_s) {
        return; /* not even in full waves */
    }
    double count = shape->batch * ceil(shape->m / tile.rows) * ceil(shape->n / tile.columns);
    double step_s = 2 * tile.rows * tile.columns / machine->unit_flops_per_s;
    double depth = ceil(shape->k / machine->step) * machine->step;

    double most_splits = fmin(MOST_SPLITS, fmax(1, depth / SHORTEST_SPLIT));
    for (int splits = 1; splits <= most_splits; splits += splits < 4 ? 1 : splits) {
        double filled = count * splits / machine->units;
        double waves = filled <= 1 ? 1 : filled + efficiency->wave_rounding * (ceil(filled) - filled);
        double seconds = waves * step_s * (depth / splits * slowdown + machine->setup_depth);
        if (splits > 1) {
            seconds += splits * machine->split_cost_s + efficiency->kernel_floor_s;
        }
        if (seconds < best->seconds) {
            best->seconds = seconds;
            best->occupancy = filled / waves;
        }
        if (filled > 4) { /* enough waves that rounding costs less than splitting */
            break;
        }
    }
}

KernelCost matmul_arithmetic(const Device *device, SustainedRates rates, MatmulShape shape) {
    Machine machine = machine_for(device, rates, &shape);
    double input_bytes = element_bytes(shape.precision);
    double output_bytes = shape.output_bytes > 0 ? shape.output_bytes : fmax(2, input_bytes);
    KernelCost work = {
        .seconds = INFINITY,
        .flops = 2 * shape.batch * shape.m * shape.n * shape.k,
        .bytes =
            shape.batch * ((shape.m + shape.n) * shape.k * input_bytes + shape.m * shape.n * output_bytes),
    };
    for (int i = 0; i < COUNT_OF(tiles); i++) {
        try_tile(&machine, &shape, tiles[i], &work);
    }
    return work;
}

KernelCost matmul_cost(const Device *device, MatmulShape shape) {
    if (shape.batch <= 0 || shape.m <= 0 || shape.n <= 0 || shape.k <= 0) {
        return memory_cost(device, 0);
    }
    SustainedRates rates = sustained_rates(device);
    return roofline_join(device, rates, matmul_arithmetic(device, rates, shape));
}
