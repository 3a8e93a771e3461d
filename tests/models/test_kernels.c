#include <gsl/gsl_rng.h>
#include <math.h>

#include "models/kernels/cost.h"
#include "tests/support/check.h"

#define FLOOR_S 1e-6

/* 100 units of 1 TFLOP/s each, with memory so fast that only arithmetic counts and nothing lost. */
static Device ideal_device(void) {
    FlashEfficiency flash = {.forward = 0.5, .backward = 0.25};
    return (Device){
        .compute_units = 100,
        .memory_bytes_per_s = 1e30,
        .flops.per_s = {[PRECISION_FP32] = 1e13, [PRECISION_BF16] = 1e14, [PRECISION_FP8] = 2e14},
        .efficiency = {.sustained_clock = 1,
                       .kernel_floor_s = FLOOR_S,
                       .memory = 1,
                       .knee = 2,
                       .matmul_fp32 = 1,
                       .matmul_16bit = 1,
                       .matmul_fp8 = 1,
                       .wave_rounding = 1,
                       .smallest_tile = 128,
                       .misaligned_rate = 0.25,
                       .odd_rate = 0.1,
                       .attention_generation = 2,
                       .flash1 = flash,
                       .flash2 = flash,
                       .power_half_rate = 0.5,
                       .power_steepness = 2,
                       .power_memory_share = 0.2},
    };
}

static double product_s(const Device *device, double m, double n, double k, Precision precision) {
    return matmul_cost(device, (MatmulShape){.batch = 1, .m = m, .n = n, .k = k, .precision = precision})
               .seconds -
           FLOOR_S;
}

/* One unit does a 128 × 128 tile of depth 256 in 2 × 128 × 128 × 256 / 1e12 s. */
#define TILE_S 8.388608e-6

static void one_more_tile_costs_a_whole_wave(void **state) {
    (void)state;
    Device device = ideal_device();
    assert_near(product_s(&device, 1280, 1280, 256, PRECISION_BF16), TILE_S, 1e-9);
    assert_near(product_s(&device, 1281, 1280, 256, PRECISION_BF16), 2 * TILE_S, 1e-9);
    KernelCost batched = matmul_cost(
        &device, (MatmulShape){.batch = 150, .m = 128, .n = 128, .k = 256, .precision = PRECISION_BF16});
    assert_near(batched.seconds - FLOOR_S, 2 * TILE_S, 1e-9);
    assert_near(batched.occupancy, 0.75, 1e-9);
    device.efficiency.wave_rounding = 0.5; /* 1.1 waves and half of the idle 0.9 */
    assert_near(product_s(&device, 1281, 1280, 256, PRECISION_BF16), 1.55 * TILE_S, 1e-9);
}

static void a_short_inner_dimension_pays_for_setting_up(void **state) {
    (void)state;
    Device device = ideal_device();
    device.efficiency.setup_depth = 64;
    assert_near(product_s(&device, 1280, 1280, 64, PRECISION_BF16), TILE_S * 128 / 256, 1e-9);
}

static void a_deep_product_is_split_over_idle_units(void **state) {
    (void)state;
    Device device = ideal_device();
    /* 25 tiles of depth 1024 become 100 of depth 256, and a second kernel adds them up. */
    assert_near(product_s(&device, 640, 640, 1024, PRECISION_BF16), TILE_S + FLOOR_S, 1e-9);
}

static void misaligned_rows_slow_tensor_cores(void **state) {
    (void)state;
    Device device = ideal_device();
    assert_near(product_s(&device, 1279, 1280, 256, PRECISION_BF16), TILE_S, 1e-9);
    assert_near(product_s(&device, 1280, 1276, 256, PRECISION_BF16), TILE_S / 0.5, 1e-9);
    assert_near(product_s(&device, 1280, 1280, 254, PRECISION_BF16), TILE_S / 0.25, 1e-9);
    assert_near(product_s(&device, 1280, 1279, 256, PRECISION_BF16), TILE_S / 0.1, 1e-9);
    assert_near(product_s(&device, 1280, 1279, 256, PRECISION_FP32), TILE_S * 10,
                1e-9); /* a tenth the rate */
    MatmulShape gradient = {1, 1280, 1280, 255, PRECISION_BF16, .transposed = true};
    assert_near(matmul_cost(&device, gradient).seconds - FLOOR_S, TILE_S, 1e-9);
    gradient.m = 1279;
    assert_near(matmul_cost(&device, gradient).seconds - FLOOR_S, TILE_S / 0.1, 1e-9);
}

static void memory_and_arithmetic_join_at_a_knee(void **state) {
    (void)state;
    Device device = ideal_device();
    /* Operands 2 × 1280 × 256 × 2 bytes, result 1280² × 2. Times of 3 and 4 join to 5. */
    double bytes = 1310720 + 3276800;
    device.memory_bytes_per_s = bytes / (TILE_S * 4 / 3);
    MatmulShape shape = {.batch = 1, .m = 1280, .n = 1280, .k = 256, .precision = PRECISION_BF16};
    KernelCost cost = matmul_cost(&device, shape);
    assert_near(cost.bytes, bytes, 1e-12);
    assert_near(cost.seconds - FLOOR_S, TILE_S * 5 / 3, 1e-9);
    assert_near(cost.memory_bound * cost.seconds, TILE_S * 5 / 3 * 16 / 25, 1e-9);
    shape.output_bytes = 8;
    assert_near(matmul_cost(&device, shape).bytes, 1310720 + 4 * 3276800, 1e-12);
}

static void a_missing_type_runs_as_its_stand_in(void **state) {
    (void)state;
    Device device = ideal_device();
    assert_near(datasheet_flops_per_s(&device, PRECISION_TF32), 1e13, 1e-12);
    assert_near(datasheet_flops_per_s(&device, PRECISION_FP16), 1e14, 1e-12);
    device.flops.per_s[PRECISION_FP32] = device.flops.per_s[PRECISION_FP8] = 0;
    assert_near(datasheet_flops_per_s(&device, PRECISION_FP8), 1e14, 1e-12);
    assert_near(datasheet_flops_per_s(&device, PRECISION_FP32), 1e14 / 6, 1e-12);
}

static void clock_and_power_limit_hit_arithmetic_hardest(void **state) {
    (void)state;
    Device device = ideal_device();
    Device streaming = device;
    streaming.memory_bytes_per_s = 1e12;
    device.efficiency.sustained_clock = streaming.efficiency.sustained_clock = 0.8;
    assert_near(product_s(&device, 1280, 1280, 256, PRECISION_BF16), TILE_S / 0.8, 1e-9);
    assert_near(memory_cost(&streaming, 1e9).seconds, 1e-3 + FLOOR_S, 1e-9);
    device.rated_power_w = streaming.rated_power_w = 400;
    device.power_limit_w = streaming.power_limit_w = 200;
    assert_near(product_s(&device, 1280, 1280, 256, PRECISION_BF16), 2 * TILE_S / 0.8, 1e-9);
    assert_near(memory_cost(&streaming, 1e9).seconds, 1.2e-3 + FLOOR_S, 1e-9);
}

static void power_curves_follow_the_measured_ones(void **state) {
    /* Training throughput from the Zeus traces (mean of BERT and ResNet) and MLPerf's capped H200. */
    static const struct {
        const char *name;
        double power, throughput;
    } points[] = {{"a40", 250.0 / 300, 0.985},
                  {"a40", 150.0 / 300, 0.575},
                  {"v100-sxm-32gb", 0.6, 0.80},
                  {"rtx-3090", 0.8, 0.95},
                  {"h200-sxm", 450.0 / 700, 0.76}};
    for (int i = 0; i < COUNT_OF(points); i++) {
        Device device;
        Error error = {0};
        assert_ok(device_load(*state, points[i].name, &device, &error), &error);
        /* Three quarters of a step is arithmetic. */
        double arithmetic_s = product_s(&device, 8192, 8192, 8192, PRECISION_FP16);
        double memory_s = memory_cost(&device, 1e10).seconds;
        device.power_limit_w = points[i].power * device.rated_power_w;
        double step = 0.75 * product_s(&device, 8192, 8192, 8192, PRECISION_FP16) / arithmetic_s +
                      0.25 * memory_cost(&device, 1e10).seconds / memory_s;
        assert_near(1 / step, points[i].throughput, 0.1);
    }
}

static AttentionShape hundred_heads(void) {
    return (AttentionShape){ATTENTION_FLASH2, PRECISION_BF16,  .batch = 1,
                            .heads = 100,     .kv_heads = 100, .queries = 1024,
                            .keys = 1024,     .head_dim = 128, .value_dim = 128};
}

/* 4 × 100 × 1024² × 128 operations, at half of 1e14 a second. */
#define HEADS_FLOPS 53687091200.0
#define HEADS_S (HEADS_FLOPS / 5e13)

static void attention_counts_the_scores_that_masks_leave(void **state) {
    (void)state;
    Device device = ideal_device();
    AttentionShape shape = hundred_heads();
    assert_near(attention_cost(&device, shape).flops, HEADS_FLOPS, 1e-12);
    assert_near(attention_cost(&device, shape).seconds - FLOOR_S, HEADS_S, 1e-9);
    shape.causal = true; /* 36 of the 8 × 8 blocks touch the triangle */
    assert_near(attention_cost(&device, shape).flops, HEADS_FLOPS / 2, 1e-12);
    assert_near(attention_cost(&device, shape).seconds - FLOOR_S, HEADS_S * 36 / 64, 1e-9);
    shape.window = 512; /* the triangle less one of half its edge */
    assert_near(attention_cost(&device, shape).flops, HEADS_FLOPS * (0.5 - 0.125), 1e-12);
    shape.window = 0;
    shape.queries = 512; /* the last half of the queries has three quarters of the triangle */
    assert_near(attention_cost(&device, shape).flops, HEADS_FLOPS * 0.5 * 0.75, 1e-12);
}

static void attention_backward_does_five_products_in_three_kernels(void **state) {
    (void)state;
    Device device = ideal_device();
    AttentionShape shape = hundred_heads();
    shape.backward = true;
    assert_near(attention_cost(&device, shape).flops, 2.5 * HEADS_FLOPS, 1e-12);
    assert_near(attention_cost(&device, shape).seconds, 2.5 * 2 * HEADS_S + 3 * FLOOR_S, 1e-9);
    shape.head_dim = 192; /* 3 × 192 + 2 × 128 against 2 × 128 forward */
    assert_near(attention_cost(&device, shape).flops, HEADS_FLOPS * 832 / 256, 1e-12);
}

static void attention_depends_on_heads_dropout_and_generation(void **state) {
    (void)state;
    Device device = ideal_device();
    device.efficiency.flash2.softmax_share = 0.2;
    device.efficiency.flash2.dropout_cost = 0.1;
    AttentionShape shape = hundred_heads();
    shape.head_dim = shape.value_dim = 80; /* runs as 96: 0.2 + 0.8 × 0.75 */
    assert_near(attention_cost(&device, shape).seconds - FLOOR_S, 0.8 * HEADS_S, 1e-9);
    shape.dropout = true;
    shape.kernel = ATTENTION_FLASH3; /* which this device lacks */
    assert_near(attention_cost(&device, shape).seconds - FLOOR_S, 0.9 * HEADS_S, 1e-9);
    shape.kernel = ATTENTION_FLASH1; /* runs as 128 */
    assert_near(attention_cost(&device, shape).seconds - FLOOR_S, HEADS_S, 1e-9);
    shape = hundred_heads();
    shape.heads = shape.kv_heads = 1; /* 8 blocks on 100 units take as long as one of the 8 waves */
    assert_near(attention_cost(&device, shape).seconds - FLOOR_S, HEADS_S / 8, 1e-9);
    assert_near(attention_cost(&device, shape).occupancy, 0.08, 1e-9);
}

static double random_size(gsl_rng *random, double largest) {
    return floor(pow(largest, gsl_rng_uniform(random)));
}

static void check_physical(const Device *device, KernelCost cost, Precision precision) {
    /* GeForce cards boost beyond the datasheet's clock, by a tenth at most. */
    double peak =
        1.1 * datasheet_flops_per_s(device, precision) * fmax(1, device->efficiency.sustained_clock);
    assert_true(isfinite(cost.seconds) && cost.seconds >= device->efficiency.kernel_floor_s);
    assert_true(cost.flops >= 0 && cost.flops <= cost.seconds * peak);
    assert_true(cost.bytes >= 0 && cost.bytes <= cost.seconds * device->memory_bytes_per_s);
    assert_true(cost.memory_bound >= 0 && cost.memory_bound <= 1);
    assert_true(cost.occupancy > 0 && cost.occupancy <= 1 + 1e-12);
}

static void no_kernel_beats_the_datasheet(void **state) {
    static const char *const names[] = {"v100-sxm-32gb", "t4",        "a100-sxm-80gb", "a40",
                                        "rtx-3090",      "rtx-4090",  "l40s",          "h100-sxm",
                                        "b200",          "h100-pcie", "mi300x",        "gaudi2",
                                        "xeon-8480",     "tpu-v6e",   "rtx-pro-6000"};
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    gsl_rng_set(random, 7);
    for (int d = 0; d < COUNT_OF(names); d++) {
        Device device;
        Error error = {0};
        assert_ok(device_load(*state, names[d], &device, &error), &error);
        for (int i = 0; i < 2000; i++) {
            double largest = i % 2 ? 1e5 : 1e18;
            double size[7];
            for (int j = 0; j < COUNT_OF(size); j++) {
                size[j] = random_size(random, largest) - (i % 50 == 1);
            }
            Precision precision = (Precision)(i % PRECISION_COUNT);
            MatmulShape product = {size[0], size[1], size[2], size[3], precision, .transposed = i % 3 == 0};
            check_physical(&device, matmul_cost(&device, product), precision);
            unsigned long bits = gsl_rng_get(random);
            AttentionShape attention = {(AttentionKernel)(bits & 3),
                                        precision,
                                        .batch = size[0],
                                        .heads = size[1],
                                        .kv_heads = 1,
                                        .queries = size[2],
                                        .keys = size[3],
                                        .head_dim = size[4],
                                        .value_dim = size[5],
                                        .window = bits & 4 ? size[6] : 0,
                                        .causal = bits & 8,
                                        .dropout = bits & 16,
                                        .backward = bits & 32};
            check_physical(&device, attention_cost(&device, attention), precision);
            check_physical(&device, memory_cost(&device, size[0]), precision);
        }
    }
    gsl_rng_free(random);
}

static void short_types_run_at_their_own_rate_or_else_in_16_bits(void **state) {
    (void)state;
    Device device = ideal_device();
    double half_s = product_s(&device, 12800, 1280, 4096, PRECISION_BF16);
    assert_near(product_s(&device, 12800, 1280, 4096, PRECISION_FP4), half_s, 1e-9);
    device.flops.per_s[PRECISION_FP4] = 8e14;
    device.efficiency.matmul_fp4 = 0.5;
    assert_near(product_s(&device, 12800, 1280, 4096, PRECISION_FP4), half_s / 4, 1e-9);

    AttentionShape half = {ATTENTION_FLASH3, PRECISION_BF16, 100, 1, 1, 8192, 8192, .head_dim = 128};
    AttentionShape fp8 = half;
    fp8.precision = PRECISION_FP8;
    device.efficiency.fp8_attention_forward = 1.5;
    half_s = attention_cost(&device, half).seconds - FLOOR_S;
    assert_near(attention_cost(&device, fp8).seconds - FLOOR_S, half_s, 1e-9);
    device.efficiency.attention_generation = 3;
    device.efficiency.flash3 = device.efficiency.flash2;
    assert_near(attention_cost(&device, fp8).seconds - FLOOR_S, half_s / 1.5, 1e-9);
}

static void eager_kernels_are_also_bound_by_the_units(void **state) {
    (void)state;
    Device device = ideal_device();
    device.efficiency.eager_unit_bytes_per_s = 1e10;
    assert_near(eager_memory_cost(&device, 3e12).seconds, FLOOR_S + 3, 1e-9);
    device.memory_bytes_per_s = 0.75e12;
    assert_near(eager_memory_cost(&device, 3e12).seconds, FLOOR_S + 5, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eager_kernels_are_also_bound_by_the_units),
        cmocka_unit_test(short_types_run_at_their_own_rate_or_else_in_16_bits),
        cmocka_unit_test(one_more_tile_costs_a_whole_wave),
        cmocka_unit_test(a_short_inner_dimension_pays_for_setting_up),
        cmocka_unit_test(a_deep_product_is_split_over_idle_units),
        cmocka_unit_test(misaligned_rows_slow_tensor_cores),
        cmocka_unit_test(memory_and_arithmetic_join_at_a_knee),
        cmocka_unit_test(a_missing_type_runs_as_its_stand_in),
        cmocka_unit_test(clock_and_power_limit_hit_arithmetic_hardest),
        arena_test(power_curves_follow_the_measured_ones),
        cmocka_unit_test(attention_counts_the_scores_that_masks_leave),
        cmocka_unit_test(attention_backward_does_five_products_in_three_kernels),
        cmocka_unit_test(attention_depends_on_heads_dropout_and_generation),
        arena_test(no_kernel_beats_the_datasheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
